"""A model-written sample newspaper, served on loopback as RSS, Atom and JSON Feed. None of its news is real."""

import json
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from html import escape
from importlib.resources import files

from aiohttp import web

CATEGORIES = {
    "Sport": "matches, races, teams and athletes",
    "Business": "companies, markets, banks and the economy",
    "Technology": "software, computers, gadgets and the internet",
    "Health": "medicine, illness, hospitals and patients",
    "Food": "recipes, cooking, restaurants and drink",
    "Politics": "elections, parliament, parties and government",
}
NOTICE = "A model-written sample for the newsieve demo. Its places, organisations and events are invented."

_GAP = timedelta(minutes=17)


@dataclass(frozen=True)
class Article:
    """One item. `category` is None where it fits none of CATEGORIES; items that cover one event share a `story`."""

    id: str
    title: str
    text: str
    category: str | None
    story: str


def articles() -> list[Article]:
    """Return every item, newest first."""
    lines = files(__package__).joinpath("newspaper.jsonl").read_text(encoding="utf-8").splitlines()
    desks = {name.lower(): name for name in CATEGORIES}
    return [
        Article(str(number), row["title"], row["text"], desks.get(row["desk"]), row.get("story", str(number)))
        for number, row in enumerate(map(json.loads, lines), 1)
    ]


@asynccontextmanager
async def serve_newspaper() -> AsyncIterator[list[str]]:
    """Serve the newspaper on a free port of 127.0.0.1, and yield the addresses of its three feeds."""
    opened = datetime.now(UTC).replace(microsecond=0)
    app = web.Application()
    for (path, (title, media_type, write)), items in zip(_FEEDS.items(), _share_out(len(_FEEDS)), strict=True):
        app.router.add_get(path, _feed_handler(title, media_type, write, items, opened))
    pages = {article.id: _page(article) for article in articles()}
    pages[""] = _html("Sample newspaper", "".join(f'<p><a href="{p}">{feed[0]}</a></p>' for p, feed in _FEEDS.items()))

    async def page(request: web.Request) -> web.Response:
        if (html := pages.get(request.match_info.get("id", ""))) is None:
            raise web.HTTPNotFound
        return web.Response(text=html, content_type="text/html")

    app.add_routes([web.get("/", page), web.get("/articles/{id}", page)])
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        yield [f"http://127.0.0.1:{runner.addresses[0][1]}{path}" for path in _FEEDS]
    finally:
        await runner.cleanup()


def _share_out(count: int) -> list[list[Article]]:
    """Deal the items among the feeds, so that no feed covers a story twice."""
    shares: list[list[Article]] = [[] for _ in range(count)]
    first: dict[str, int] = {}
    told = Counter[str]()
    for article in articles():
        shares[(first.setdefault(article.story, len(first)) + told[article.story]) % count].append(article)
        told[article.story] += 1
    return shares


@dataclass(frozen=True)
class _Edition:
    title: str
    site: str
    url: str
    updated: datetime
    items: list[tuple[Article, str, datetime]]


def _feed_handler(
    title: str, media_type: str, write: Callable[[_Edition], str], items: list[Article], opened: datetime
) -> Callable[[web.Request], Awaitable[web.Response]]:
    async def feed(request: web.Request) -> web.Response:
        site = f"http://127.0.0.1:{request.url.port}"
        dated = [(item, f"{site}/articles/{item.id}", opened - int(item.id) * _GAP) for item in items]
        edition = _Edition(title, site, site + request.path, opened, dated)
        return web.Response(text=write(edition), content_type=media_type)

    return feed


def _rss(edition: _Edition) -> str:
    items = "".join(
        f"<item><title>{escape(item.title)}</title><link>{url}</link><guid>{url}</guid>"
        f"<pubDate>{format_datetime(published)}</pubDate><description>{escape(item.text)}</description></item>"
        for item, url, published in edition.items
    )
    return (
        f'<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel><title>{edition.title}</title>'
        f"<link>{edition.site}/</link><description>{NOTICE}</description>{items}</channel></rss>"
    )


def _atom(edition: _Edition) -> str:
    entries = "".join(
        f'<entry><title>{escape(item.title)}</title><link href="{url}"/><id>{url}</id>'
        f"<updated>{published.isoformat()}</updated><summary>{escape(item.text)}</summary></entry>"
        for item, url, published in edition.items
    )
    return (
        f'<?xml version="1.0" encoding="utf-8"?><feed xmlns="http://www.w3.org/2005/Atom"><id>{edition.url}</id>'
        f"<title>{edition.title}</title><subtitle>{NOTICE}</subtitle><author><name>{edition.title}</name></author>"
        f'<link href="{edition.site}/"/><link rel="self" href="{edition.url}"/>'
        f"<updated>{edition.updated.isoformat()}</updated>{entries}</feed>"
    )


def _json_feed(edition: _Edition) -> str:
    items = [
        {"id": url, "url": url, "title": item.title, "content_text": item.text, "date_published": published.isoformat()}
        for item, url, published in edition.items
    ]
    about = {"title": edition.title, "description": NOTICE, "home_page_url": f"{edition.site}/"}
    return json.dumps({"version": "https://jsonfeed.org/version/1.1", **about, "feed_url": edition.url, "items": items})


def _page(article: Article) -> str:
    return _html(article.title, f"<p>{escape(article.text)}</p>")


def _html(title: str, body: str) -> str:
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f"<title>{escape(title)}</title><article><h1>{escape(title)}</h1>{body}</article><footer>{NOTICE}</footer></html>"
    )


_FEEDS = {
    "/courier.rss": ("Velmora Courier (sample)", "application/rss+xml", _rss),
    "/herald.atom": ("Port Averil Herald (sample)", "application/atom+xml", _atom),
    "/wire.json": ("Eastmarch Wire (sample)", "application/feed+json", _json_feed),
}
