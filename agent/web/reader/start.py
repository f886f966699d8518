"""The first run. Its first two steps are the settings pages for feeds and categories, in plainer dress."""

from aiohttp import web

from agent.service import overview
from agent.web.guard import signed_in
from agent.web.reader.frame import Frame, framed
from agent.web.site import own_path

routes = web.RouteTableDef()


def area(frame: Frame) -> str:
    """start or settings."""
    return "start" if own_path(frame.request).startswith("/start/") else "settings"


@routes.get("/start/news")
@signed_in
@framed
async def news(frame: Frame) -> web.Response:
    template = "parts/progress.html" if frame.wants_parts else "start/news.html"
    return frame.render(template, progress=await overview.progress(frame.account))
