"""The feeds that a user follows."""

from dataclasses import dataclass, fields
from typing import Annotated

from pydantic import Field

from agent.entry import Enclosure
from agent.service import fetching, reading, subscriptions
from agent.service.context import Account
from agent.service.subscriptions import Imported, Options
from agent.service.views import Feed, Page, View
from agent.web.api.parameters import Cursor, Limit, Number
from agent.web.api.table import operation

Address = Annotated[str, Field(description="A feed, a site that advertises one, or a page with none.", min_length=1)]
AsPage = Annotated[bool, Field(description="Read the page's links even if it advertises a feed.")]
Selector = Annotated[str | None, Field(description="Read it as a page, taking the links at this CSS selector.")]
FullText = Annotated[bool | None, Field(description="Fetch each article's own page.")]
Secret = Annotated[str | None, Field(description="For basic authentication. It is never shown again.")]
Headers = Annotated[dict[str, str] | None, Field(description="Sent with each request, and never shown again.")]
Folders = Annotated[bool, Field(description="Also make a category of each folder.")]


@dataclass(frozen=True, slots=True)
class Starter(View):
    name: str
    about: str


@dataclass(frozen=True, slots=True)
class Previewed(View):
    """An entry as it would be stored."""

    TIMES = ("published",)

    title: str
    url: str
    text: str
    html: str
    author: str
    published: float | None
    guid: str
    image: str
    enclosures: tuple[Enclosure, ...]


@operation("GET", "/feeds")
async def list_feeds(account: Account, failing: bool = False) -> list[Feed]:
    """List feeds, with what is wrong with any."""
    return [feed for feed in await subscriptions.every(account) if feed.error or not failing]


@operation("POST", "/feeds", 201)
async def add_feed(
    account: Account,
    url: Address,
    title: str = "",
    as_page: AsPage = False,
    selector: Selector = None,
    full_text: FullText = None,
    username: Secret = None,
    password: Secret = None,
    headers: Headers = None,
) -> Feed:
    """Check what is at an address, and subscribe to it. Adding a feed again applies the options given."""
    options = Options(selector, full_text, username, password, _pairs(headers))
    return (await subscriptions.add(account, url, options, title=title, as_page=as_page))[0]


@operation("GET", "/feeds/{id}")
async def show_feed(account: Account, id: Number) -> Feed:
    """One feed."""
    return await subscriptions.by_id(account, id)


@operation("GET", "/feeds/{id}/articles")
async def list_feed_articles(
    account: Account, id: Number, unread: bool = False, limit: Limit = 50, cursor: Cursor = ""
) -> Page:
    """A feed's articles, newest first. A page may be short, and only a null cursor is the end."""
    return await reading.feed_page(account, id, unread=unread, limit=limit, cursor=cursor)


@operation("PATCH", "/feeds/{id}")
async def change_feed(
    account: Account,
    id: Number,
    title: str | None = None,
    selector: Selector = None,
    full_text: FullText = None,
    username: Secret = None,
    password: Secret = None,
    headers: Headers = None,
) -> Feed:
    """Change a feed's title or how it is fetched.

    An empty value clears a setting. Changing how it is fetched gives the feed a new id.
    """
    options = Options(selector, full_text, username, password, _pairs(headers))
    return await subscriptions.change(account, await _own(account, id), options, title)


@operation("DELETE", "/feeds/{id}")
async def remove_feed(account: Account, id: Number) -> Feed:
    """Unsubscribe. What you starred or taught stays."""
    return await subscriptions.remove(account, await _own(account, id))


@operation("POST", "/feed-preview")
async def preview_feed(
    account: Account, url: Address, as_page: AsPage = False, selector: Selector = None, full_text: FullText = None
) -> list[Previewed]:
    """What would be stored from an address, in the document's order, without subscribing."""
    entries = await subscriptions.preview(account, url, Options(selector, full_text), as_page)
    return [Previewed(**{each.name: getattr(entry, each.name) for each in fields(Previewed)}) for entry in entries]


@operation("GET", "/feeds.opml")
async def export_feeds(account: Account) -> bytes:
    """Your feeds, without their passwords and headers."""
    return await subscriptions.export_opml(account)


@operation("POST", "/feeds.opml")
async def import_feeds(account: Account, upload: bytes, categories: Folders = False) -> Imported:
    """Subscribe to every feed in the OPML that is the body. This waits for none of them."""
    return await subscriptions.import_opml(account, upload, categories)


@operation("GET", "/starters")
async def list_starters(account: Account) -> list[Starter]:
    """The bundled lists of well-known feeds."""
    return [Starter(*each) for each in subscriptions.starters().items()]


@operation("POST", "/starters/{name}")
async def import_starter(account: Account, name: str, categories: Folders = False) -> Imported:
    """Subscribe to a bundled list."""
    return await subscriptions.import_starter(account, name, categories)


@operation("POST", "/fetch")
async def fetch(account: Account, sort: bool = True) -> fetching.Fetched:
    """Poll all your feeds now, and answer when all is stored and sorted. A failing feed is reported, not fatal."""
    return await fetching.fetch(account.service, account, sort)


async def _own(account: Account, feed: int) -> str:
    """The service also finds feeds by title, and a title can be a number."""
    return str((await subscriptions.by_id(account, feed)).id)


def _pairs(headers: dict[str, str] | None) -> tuple[tuple[str, str], ...] | None:
    return None if headers is None else tuple(headers.items())
