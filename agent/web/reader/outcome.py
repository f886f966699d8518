"""The answer to a button on an article: the parts that changed for the script, else the way back."""

from aiohttp import web

from agent.service import overview
from agent.service.views import Article
from agent.web.reader.frame import Frame
from agent.web.reader.navigation import Notice, go


async def outcome(frame: Frame, changed: list[Article], notice: str = "", undoable: bool = False) -> web.Response:
    if not frame.wants_parts:
        back = frame.here.partition("#")[0]
        anchor = f"#a{changed[0].id}" if changed and not back.startswith("/articles/") else ""
        return go(frame.request, back + anchor, notice, undoable)
    frame.me = await overview.of(frame.account)
    said = Notice(notice, undoable) if notice else None
    return frame.render("parts/changed.html", changed=changed, notice=said)
