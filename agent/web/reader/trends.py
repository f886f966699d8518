"""The page of plots."""

from aiohttp import web

from agent.service import trends
from agent.web.guard import signed_in
from agent.web.reader.frame import Frame, framed

routes = web.RouteTableDef()


@routes.get("/trends")
@signed_in
@framed
async def page(frame: Frame) -> web.Response:
    return frame.render("trends.html", trends=await trends.of(frame.account))
