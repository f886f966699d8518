"""Moving, liking, disliking and undoing, and the pages that confirm a link in a feed app."""

from aiohttp import web

from agent.errors import InvalidInput, NotFound
from agent.service import reading, teaching
from agent.service.views import Article, shorten
from agent.web.forms import Form
from agent.web.guard import signed_in
from agent.web.reader.frame import Frame, framed, posted
from agent.web.reader.outcome import outcome

routes = web.RouteTableDef()

RATED = {"like": "You will see more like this.", "dislike": "You will see less like this.", "unrate": "Rating removed."}
UNDONE = {"move": "the move", "reject": "the removal", "like": "the like", "dislike": "the dislike"}


@routes.get("/teach/{article}/{lesson:wrong|more|less}")
@signed_in
@framed
async def confirm(frame: Frame) -> web.Response:
    """Apps prefetch links, so this only asks."""
    place = frame.request.match_info
    article = await reading.get(frame.account, place["article"])
    return frame.render("teach.html", article=article, lesson=place["lesson"])


@routes.post("/articles/{article}/move")
@signed_in
@posted()
async def move(frame: Frame, form: Form) -> web.Response:
    article, notice = await moved(frame, form)
    return await outcome(frame, [article], notice, undoable=True)


@routes.post("/articles/{article}/reject")
@signed_in
@posted()
async def reject(frame: Frame, form: Form) -> web.Response:
    name = frame.shelf(form["from"]).name
    article = await teaching.reject(frame.account, frame.request.match_info["article"], name)
    return await outcome(frame, [article], f"Taken out of {name}.", undoable=True)


@routes.post("/articles/{article}/{opinion:like|dislike|unrate}")
@signed_in
@posted()
async def rate(frame: Frame, form: Form) -> web.Response:
    opinion, article_id = frame.request.match_info["opinion"], frame.request.match_info["article"]
    article = await teaching.rate(frame.account, article_id, "" if opinion == "unrate" else opinion)
    return await outcome(frame, [article], RATED[opinion], undoable=True)


@routes.post("/undo")
@signed_in
@posted()
async def undo(frame: Frame, form: Form) -> web.Response:
    article, notice = await undone(frame)
    return await outcome(frame, [article] if article else [], notice)


async def moved(frame: Frame, form: Form) -> tuple[Article, str]:
    """Move an article to the shelves in `to`, and say so."""
    if not (names := [frame.shelf(each).name for value in form.every("to") for each in value.split()]):
        raise InvalidInput("Choose at least one category, or “None of these”.")
    article = await teaching.move(frame.account, frame.request.match_info["article"], names)
    return article, f"Filed in {' and '.join(article.categories) or 'none of your categories'}."


async def undone(frame: Frame) -> tuple[Article | None, str]:
    """Undo, and say what: it may have been done in another window or app."""
    try:
        last = await teaching.undo(frame.account)
    except NotFound as error:
        return None, str(error)
    subject = f" of “{shorten(last.article.headline, 60)}”" if last.article else ""
    return last.article, f"Undid {UNDONE.get(last.action, 'the change of rating')}{subject}."
