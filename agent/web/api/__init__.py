"""The JSON API."""

from aiohttp import web

routes = web.RouteTableDef()
