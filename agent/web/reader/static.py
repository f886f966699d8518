"""Serving the assets. They are public because the sign-in page needs them."""

from pathlib import PurePath

from aiohttp import web

from agent.web import assets
from agent.web.guard import public

routes = web.RouteTableDef()


@routes.get("/static/{version}/{name}")
@public
async def asset(request: web.Request) -> web.Response:
    if (body := assets.files().get(name := request.match_info["name"])) is None:
        raise web.HTTPNotFound
    current = request.match_info["version"] == assets.version()
    headers = {"Cache-Control": "public, max-age=31536000, immutable"} if current else {}
    return web.Response(body=body, content_type=assets.TYPES[PurePath(name).suffix], charset="utf-8", headers=headers)
