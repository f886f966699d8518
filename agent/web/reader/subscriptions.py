"""Managing feeds."""

from aiohttp import web

from agent.errors import InvalidInput
from agent.plurals import counted
from agent.service import overview, subscriptions
from agent.service.subscriptions import Imported, Options
from agent.service.views import Feed, shorten
from agent.web.forms import Form
from agent.web.guard import signed_in
from agent.web.reader.frame import Frame, framed, posted
from agent.web.reader.navigation import go
from agent.web.reader.start import area

routes = web.RouteTableDef()

MOST_SHOWN = 500
ONE = "/settings/feeds/{feed:[0-9]{1,13}}"


async def every(frame: Frame, imported: Imported | None = None) -> web.Response:
    """Failing feeds come first."""
    feeds, words = await subscriptions.every(frame.account), frame.request.query.get("q", "").strip()
    found = [feed for feed in feeds if words.casefold() in f"{feed.title} {feed.url}".casefold()]
    shown = sorted(found, key=lambda feed: not feed.error)[:MOST_SHOWN]
    values = {"feeds": feeds, "found": len(found), "shown": shown, "words": words, "imported": imported}
    return frame.render(f"{area(frame)}/feeds.html", area=area(frame), starters=subscriptions.starters(), **values)


async def one(frame: Frame) -> web.Response:
    return frame.render("settings/feed.html", feed=await _feed(frame))


routes.get("/start/feeds")(signed_in(framed(every)))
routes.get("/settings/feeds")(signed_in(framed(every)))
routes.get(ONE)(signed_in(framed(one)))


@routes.post("/start/feeds")
@routes.post("/settings/feeds")
@signed_in
@posted(every)
async def add(frame: Frame, form: Form) -> web.Response:
    """The page has three forms, and `by` says which was sent."""
    account, page = frame.account, f"/{area(frame)}/feeds"
    if form["by"] == "file":
        imported = await subscriptions.import_opml(account, form.file("opml"), bool(form["folders"]))
    elif form["by"] == "starter":
        imported = await subscriptions.import_starter(account, form["starter"])
    else:
        options = Options(form["selector"].strip() or None, bool(form["full_text"]) or None, *_secrets(form))
        feed, new = await subscriptions.add(account, form["address"], options, as_page=bool(form["as_page"]))
        return go(frame.request, page, f"Added {feed.title}." if new else f"You already follow {feed.title}.")
    if imported.skipped:  # too much to say in a notice
        frame.me = await overview.of(account)
        return await every(frame, imported)
    made = f" and {counted(len(imported.categories), 'category', 'categories')}" if imported.categories else ""
    known = f" You already had {imported.feeds - imported.added:,}." if imported.added < imported.feeds else ""
    return go(frame.request, page, f"Added {counted(imported.added, 'feed')}{made}.{known}")


@routes.post(ONE)
@signed_in
@posted(one)
async def change(frame: Frame, form: Form) -> web.Response:
    """Stored secrets are never shown, so empty fields leave them as they are."""
    feed, secrets = await _feed(frame), ("", "", ()) if form["forget"] else _secrets(form)
    options = Options(form["selector"].strip(), bool(form["full_text"]), *secrets)
    title = None if form["title"] == feed.title else form["title"]
    feed = await subscriptions.change(frame.account, str(feed.id), options, title)
    return go(frame.request, f"/settings/feeds/{feed.id}", "Saved.")


@routes.post(f"{ONE}/remove")
@signed_in
@posted()
async def remove(frame: Frame, form: Form) -> web.Response:
    feed = await subscriptions.remove(frame.account, str((await _feed(frame)).id))
    return go(frame.request, "/settings/feeds", f"Unsubscribed from {shorten(feed.title, 100)}.")


@routes.post(f"{ONE}/refresh")
@routes.post("/settings/feeds/refresh")
@signed_in
@posted()
async def refresh(frame: Frame, form: Form) -> web.Response:
    feed = await _feed(frame) if "feed" in frame.request.match_info else None
    await subscriptions.refresh(frame.account, str(feed.id) if feed else None)
    return go(frame.request, frame.here, "Checking now. Reload in a moment to see what is new.")


@routes.get("/subscriptions.opml")
@signed_in
@framed
async def export(frame: Frame) -> web.Response:
    return opml_file("subscriptions", await subscriptions.export_opml(frame.account))


def opml_file(name: str, body: bytes) -> web.Response:
    saved = {"Content-Disposition": f'attachment; filename="newsieve-{name}.opml"'}
    return web.Response(body=body, content_type="text/x-opml", charset="utf-8", headers=saved)


async def _feed(frame: Frame) -> Feed:
    return await subscriptions.by_id(frame.account, int(frame.request.match_info["feed"]))


def _secrets(form: Form) -> tuple[str | None, str | None, tuple[tuple[str, str], ...] | None]:
    lines = [line.partition(":") for line in form["headers"].splitlines() if line.strip()]
    if not all(colon for _, colon, _ in lines):
        raise InvalidInput("Write each header on one line, as 'Name: value'.")
    headers = tuple((name.strip(), value.strip()) for name, _, value in lines)
    return form["login"] or None, form["secret"] or None, headers or None
