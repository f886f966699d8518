"""The web reader."""

from aiohttp import web

routes = web.RouteTableDef()
