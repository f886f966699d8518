"""The review queue: one article at a time, those that teach the most first."""

from dataclasses import dataclass, replace
from urllib.parse import urlencode

from aiohttp import web

from agent.service import insight, reading
from agent.web.forms import Form
from agent.web.guard import signed_in
from agent.web.reader.frame import Frame, framed, posted
from agent.web.reader.navigation import go
from agent.web.reader.teaching import moved, undone

routes = web.RouteTableDef()

ASKED_TOGETHER, MOST_SKIPPED = 5, 150


@dataclass(frozen=True)
class Sitting:
    """The state of a review, which lives in its address."""

    queue: list[int]
    skipped: list[int]
    answered: int

    @classmethod
    def of(cls, request: web.Request) -> "Sitting":
        def numbers(name: str) -> list[int]:
            return [reading.number(each) for each in request.query.get(name, "").split()[-MOST_SKIPPED:]]

        return cls(numbers("queue"), numbers("skipped"), next(iter(numbers("answered")), 0))

    @property
    def query(self) -> str:
        parts = {"queue": self.queue, "skipped": self.skipped[-MOST_SKIPPED:], "answered": [self.answered]}
        return "?" + urlencode({name: " ".join(map(str, ids)) for name, ids in parts.items() if any(ids)})


@routes.get("/review")
@signed_in
@framed
async def ask(frame: Frame) -> web.Response:
    sitting = Sitting.of(frame.request)
    waiting = [each for each in await reading.load(frame.account, sitting.queue) if not each.placed]
    if not waiting:
        asked = await insight.questions(frame.account, ASKED_TOGETHER + len(sitting.skipped))
        waiting = [each for each in asked if int(each.id) not in sitting.skipped][:ASKED_TOGETHER]
    ids = [int(each.id) for each in waiting]
    skipping = Sitting(ids[1:], sitting.skipped + ids[:1], sitting.answered)
    article = waiting[0] if waiting else None
    return frame.render("review.html", article=article, sitting=replace(sitting, queue=ids), skipping=skipping)


@routes.post("/review/{article}/move")
@signed_in
@posted()
async def answer(frame: Frame, form: Form) -> web.Response:
    sitting, (_, notice) = Sitting.of(frame.request), await moved(frame, form)
    onward = replace(sitting, queue=sitting.queue[1:], answered=sitting.answered + 1)
    return go(frame.request, f"/review{onward.query}", notice, undoable=True)


@routes.post("/review/undo")
@signed_in
@posted()
async def undo(frame: Frame, form: Form) -> web.Response:
    """The article is asked about again."""
    sitting, (article, notice) = Sitting.of(frame.request), await undone(frame)
    if article and not article.placed:
        queue = list(dict.fromkeys([int(article.id), *sitting.queue]))
        sitting = replace(sitting, queue=queue, answered=max(0, sitting.answered - 1))
    return go(frame.request, f"/review{sitting.query}", notice)
