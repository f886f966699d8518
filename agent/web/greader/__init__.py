"""The Google Reader API."""

from aiohttp import web

routes = web.RouteTableDef()
