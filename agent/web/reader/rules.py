"""Managing rules. A rule is previewed before it is added."""

from aiohttp import web

from agent.errors import InvalidInput, NotFound
from agent.service import rules, subscriptions
from agent.web.forms import Form
from agent.web.guard import signed_in
from agent.web.reader.frame import Frame, framed, posted
from agent.web.reader.navigation import go

routes = web.RouteTableDef()

PREVIEWED = 20


async def every(frame: Frame) -> web.Response:
    account, draft, matches = frame.account, frame.typed or Form(frame.request.query), None
    if draft["field"] and draft["value"] and not frame.problem:
        try:
            matches = await rules.preview(account, draft["field"], draft["value"], PREVIEWED)
        except (InvalidInput, NotFound) as error:
            frame.problem = error
    titles = [feed.title for feed in await subscriptions.every(account)]
    values = {"rules": await rules.every(account), "draft": draft, "matches": matches, "titles": titles}
    return frame.render("settings/rules.html", **values)


routes.get("/settings/rules")(signed_in(framed(every)))


@routes.post("/settings/rules")
@signed_in
@posted(every)
async def add(frame: Frame, form: Form) -> web.Response:
    category = frame.shelf(form["to"]).name if form["to"] else None
    await rules.add(frame.account, form["field"], form["value"], category)
    return go(frame.request, "/settings/rules", "Added the rule. It applies to stored articles too.")


@routes.post("/settings/rules/{rule:[0-9]{1,13}}/remove")
@signed_in
@posted()
async def remove(frame: Frame, form: Form) -> web.Response:
    await rules.remove(frame.account, int(frame.request.match_info["rule"]))
    return go(frame.request, "/settings/rules", "Removed the rule.")
