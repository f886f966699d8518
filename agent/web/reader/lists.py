"""The front page, the lists of articles, and search."""

import time
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from aiohttp import web

from agent.errors import InvalidInput, NewsieveError, StoreError
from agent.plurals import counted
from agent.service import overview, reading, search, subscriptions, users
from agent.service.views import Page
from agent.store.records import ALL, MUTED, STARRED, TOP
from agent.web import cookies
from agent.web.forms import Form
from agent.web.guard import signed_in
from agent.web.reader.frame import Frame, framed, posted
from agent.web.reader.navigation import go

routes = web.RouteTableDef()

VIEW_SECONDS = 365 * 86400


@dataclass(frozen=True)
class View:
    """How a list is shown: as its address says, else as this browser last chose."""

    unread: bool
    best: bool

    @classmethod
    def of(cls, request: web.Request) -> "View":
        show, _, order = cookies.read(request, cookies.VIEW).partition("-")
        return cls(request.query.get("show", show) != "all", request.query.get("order", order) == "best")

    @property
    def query(self) -> dict[str, str]:
        return {"show": "unread" if self.unread else "all", "order": "best" if self.best else "newest"}

    def remember(self, request: web.Request, response: web.Response) -> web.Response:
        if self.query.keys() & request.query.keys():
            cookies.write(request, response, cookies.VIEW, "-".join(self.query.values()), VIEW_SECONDS)
        return response


@routes.get("/")
@signed_in
@framed
async def front(frame: Frame) -> web.Response:
    if not frame.me.shelves[ALL].total and not frame.me.shelves[MUTED].total:
        return go(frame.request, "/start/news" if (await users.describe(frame.account)).feeds else "/start/feeds")
    return frame.render_articles("front.html", front=await overview.front(frame.account, frame.me), now=time.time())


@routes.get("/list/{shelf}")
@signed_in
@framed
async def shelf(frame: Frame) -> web.Response:
    request, account, now = frame.request, frame.account, time.time()
    shown, view, cursor = frame.shelf(request.match_info["shelf"]), View.of(request), request.query.get("after", "")
    filtered = shown.id not in (STARRED, MUTED)
    if shown.id == TOP:
        stories, onward = await overview.top(account, view.unread), ""
    else:
        unread, profile = view.unread and filtered, frame.me.profile
        page = await reading.page(account, shown.name, unread=unread, best=view.best, cursor=cursor, profile=profile)
        stories, onward = page.stories(), _onward(page, view.query)
    values: dict[str, Any] = {"shelf": shown, "view": view, "filtered": filtered, "now": now, "onward": onward}
    return view.remember(request, frame.render_articles("list.html", stories=stories, **values))


@routes.get("/list/feed/{feed:[0-9]{1,13}}")
@signed_in
@framed
async def feed(frame: Frame) -> web.Response:
    shown = await subscriptions.by_id(frame.account, int(frame.request.match_info["feed"]))
    page = await reading.feed_page(frame.account, shown.id, cursor=frame.request.query.get("after", ""))
    stories = [[article] for article in page.articles]
    return frame.render_articles("feed_list.html", feed=shown, stories=stories, onward=_onward(page, {}))


@routes.post("/list/{shelf}/read")
@signed_in
@posted()
async def mark_all(frame: Frame, form: Form) -> web.Response:
    """What arrived after the page was shown stays unread."""
    shown = frame.shelf(frame.request.match_info["shelf"])
    try:
        seen_by = float(form["seen_by"])
    except ValueError:
        raise InvalidInput("The form does not say when its page was shown. Reload the page.") from None
    changed = await reading.mark_all(frame.account, shown.name, seen_by)
    return go(frame.request, f"/list/{shown.id}", f"Marked {counted(changed, 'article')} read.")


@routes.get("/search")
@signed_in
@framed
async def find(frame: Frame) -> web.Response:
    query = frame.request.query
    words, by, page = query.get("q", "").strip(), "meaning" if query.get("by") == "meaning" else "words", Page([])
    try:
        if words and by == "meaning":
            page = await search.by_meaning(frame.account, words)
        elif words:
            page = await search.by_words(frame.account, words, cursor=query.get("after", ""))
    except StoreError:
        raise
    except NewsieveError as error:
        frame.problem = error
    onward = _onward(page, {"q": words})
    return frame.render_articles("search.html", words=words, by=by, stories=page.stories(), onward=onward)


def _onward(page: Page, query: dict[str, str]) -> str:
    """The query of the next page, if there is one."""
    return page.cursor and f"?{urlencode(query | {'after': page.cursor})}"
