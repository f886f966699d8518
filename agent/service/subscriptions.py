"""The feeds that a user follows."""

import asyncio
import contextlib
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import orjson

from agent.crawl.source import Source, parse_address
from agent.entry import Entry
from agent.errors import Conflict, InvalidInput, NotFound
from agent.service import categories, views
from agent.service.context import Account
from agent.service.names import suggestion, tidy
from agent.store import feeds, jobs, profiles
from agent.store.articles import batches
from agent.store.records import Subscription

if TYPE_CHECKING:
    from agent.crawl.opml import Opml

MAX_FEEDS, MAX_TITLE = 100_000, 300


@dataclass(frozen=True, slots=True)
class Options:
    """How a feed is fetched. None leaves a setting as it is."""

    selector: str | None = None
    full_text: bool | None = None
    username: str | None = None
    password: str | None = None
    headers: tuple[tuple[str, str], ...] | None = None

    def applied_to(self, source: Source) -> Source:
        changes = {name: value for name in self.__slots__ if (value := getattr(self, name)) is not None}
        return replace(source, **changes, kind="page" if self.selector else source.kind)


@dataclass(frozen=True, slots=True)
class Imported(views.View):
    feeds: int
    added: int
    categories: list[str]
    skipped: list[str]


async def add(
    account: Account, address: str, options: Options | None = None, *, title: str = "", as_page: bool = False
) -> tuple[views.Feed, bool]:
    """Check what is at an address and subscribe to it. Return the feed, and whether the user lacked it."""
    source, title = (options or Options()).applied_to(parse_address(address)), tidy(title, "A title", MAX_TITLE)
    found = await (await account.service.crawler()).resolve(source, as_page or source.kind == "page")
    if known := [feed for feed in await every(account) if feed.url == found.source.url]:
        given = replace(options or Options(), username=source.username or None, password=source.password or None)
        return await change(account, str(known[0].id), given, title or None), False
    [(feed, new)] = await _subscribe(account, [_wanted(account, found.source, Subscription(title), found.title)])
    return await find(account, str(feed)), new


async def preview(account: Account, address: str, options: Options, as_page: bool = False) -> list[Entry]:
    """What would be stored from an address."""
    source = options.applied_to(parse_address(address))
    return (await (await account.service.crawler()).preview(source, as_page or source.kind == "page")).entries


async def import_opml(account: Account, data: bytes, folders_as_categories: bool = False) -> Imported:
    """Subscribe to every feed in a file, fetching none of them."""
    from agent.crawl.opml import read_opml

    return await _import(account, await asyncio.to_thread(read_opml, data), folders_as_categories)


async def import_starter(account: Account, name: str, folders_as_categories: bool = False) -> Imported:
    from agent.crawl.starters import starter

    return await _import(account, starter(name), folders_as_categories)


def starters() -> dict[str, str]:
    """The names of the bundled lists of feeds, with their descriptions."""
    from agent.crawl.starters import starter_lists

    return starter_lists()


async def export_opml(account: Account) -> bytes:
    """Passwords and headers are left out."""
    from agent.crawl.opml import Outline, write_opml

    outlines = [
        Outline(Source(feed.url, feed.kind, feed.selector, feed.full_text), feed.title, tuple(feed.folders))
        for feed in await every(account)
    ]
    return await asyncio.to_thread(write_opml, "newsieve subscriptions", outlines)


async def every(account: Account) -> list[views.Feed]:
    """By title."""
    mine = await feeds.subscriptions(account.db, account.id)
    found = [feed for some in batches(list(mine)) for feed in await _describe(account, mine, some)]
    return sorted(found, key=lambda feed: (feed.title.casefold(), feed.id))


async def by_id(account: Account, feed: int) -> views.Feed:
    """Unlike `find`, this never takes the number for a title."""
    mine = await feeds.subscriptions(account.db, account.id)
    if not (found := await _describe(account, mine, [feed] if feed in mine else [])):
        raise NotFound("You are not subscribed to that feed.")
    return found[0]


async def find(account: Account, text: str) -> views.Feed:
    """By id, address or title."""
    text, mine = text.strip(), await feeds.subscriptions(account.db, account.id)
    if numbered := await _describe(account, mine, [feed for feed in mine if str(feed) == text]):
        return numbered[0]
    known, address = await every(account), text
    with contextlib.suppress(InvalidInput):
        address = parse_address(text).url
    found = (
        [feed for feed in known if feed.url in (text, address)]
        or [feed for feed in known if feed.title.casefold() == text.casefold()]
        or [feed for feed in known if _bare(address) in (_bare(feed.url), _bare(feed.site_url))]
    )
    if len(found) > 1:
        raise InvalidInput(f"That fits several feeds. Give one's id: {', '.join(str(feed.id) for feed in found)}.")
    if not found or not text:
        close = suggestion(text, (feed.title for feed in known))
        raise NotFound(f"You have no feed with that id, address or title.{close or ' See: newsieve feed list'}")
    return found[0]


async def change(account: Account, text: str, options: Options | None = None, title: str | None = None) -> views.Feed:
    """Change a feed's title, or how it is fetched, for this user alone."""
    db, feed = account.db, await find(account, text)
    feed_id, old = feed.id, source_from((await feeds.load(db, [feed.id]))[0].source)
    if title is not None:
        await feeds.retitle(db, account.id, feed.id, Subscription(tidy(title, "A title", MAX_TITLE), feed.folders))
    if options and (source := options.applied_to(old)) != old:
        feed_id = await feeds.resubscribe(db, account.id, feed.id, _identity(account, source), source_fields(source))
        for rule in (await account.profile()).rules:
            if (rule.field, rule.value) == ("feed", str(feed.id)):
                await profiles.save_rule(db, account.id, replace(rule, value=str(feed_id)))
    return await find(account, str(feed_id))


async def remove(account: Account, text: str) -> views.Feed:
    """Unsubscribe. Articles that the user starred or taught stay."""
    feed = await find(account, text)
    await feeds.unsubscribe(account.db, account.id, feed.id)
    for rule in (await account.profile()).rules:
        if (rule.field, rule.value) == ("feed", str(feed.id)):
            await profiles.remove_rule(account.db, account.id, rule.id)
    return feed


async def refresh(account: Account, text: str | None = None) -> None:
    """Ask the daemon to poll one feed, or all of the user's, now."""
    ids = [(await find(account, text)).id] if text else list(await feeds.subscriptions(account.db, account.id))
    await jobs.request(account.db, jobs.POLL, ids)


def source_fields(source: Source) -> dict[str, Any]:
    names = ("url", "kind", "selector", "full_text", "username", "password", "headers")
    return {name: getattr(source, name) for name in names}


def source_from(fields: dict[str, Any]) -> Source:
    headers = tuple((name, value) for name, value in fields["headers"])
    return Source(**{name: value for name, value in fields.items() if name != "headers"}, headers=headers)


async def _import(account: Account, opml: "Opml", folders_as_categories: bool) -> Imported:
    known = {feed.url for feed in await every(account)}
    wanted = [
        _wanted(account, outline.source, Subscription(outline.title[:MAX_TITLE], list(outline.folders)))
        for outline in opml.outlines
        if outline.source.url not in known
    ]
    added = sum(new for _, new in await _subscribe(account, wanted))
    made, skipped = [], list(opml.skipped)
    taken = {category.name.casefold() for category in (await account.profile()).categories}
    for folder in sorted({folder for outline in opml.outlines for folder in outline.folders if folders_as_categories}):
        try:
            if folder.casefold() not in taken:
                made.append((await categories.add(account, folder)).name)
        except (InvalidInput, Conflict) as error:
            skipped.append(f"The folder {folder!r} did not become a category. {error}")
    return Imported(len(opml.outlines), added, made, skipped)


async def _subscribe(account: Account, wanted: Sequence[feeds.Wanted]) -> list[tuple[int, bool]]:
    if len(await feeds.subscriptions(account.db, account.id)) + len(wanted) > MAX_FEEDS:
        raise Conflict(f"A user can have at most {MAX_FEEDS:,} feeds.")
    return [result for some in batches(wanted, 100) for result in await feeds.subscribe(account.db, account.id, some)]


def _wanted(account: Account, source: Source, subscription: Subscription, title: str = "") -> feeds.Wanted:
    return feeds.Wanted(_identity(account, source), source_fields(source), subscription, title)


def _identity(account: Account, source: Source) -> str:
    """Users share a feed that is fetched in the same way, unless that takes somebody's secrets."""
    parts = [account.id if source.private else 0, *source_fields(source).values()]
    return hashlib.sha256(orjson.dumps(parts)).hexdigest()[:32]


def _bare(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.").rstrip("/") or url


async def _describe(account: Account, mine: dict[int, Subscription], ids: Sequence[int]) -> list[views.Feed]:
    stored = await feeds.load(account.db, ids)
    usage = await feeds.usage(account.db, account.id, [feed.id for feed in stored])
    described = []
    for feed, (articles, reads) in zip(stored, usage, strict=True):
        source, state = source_from(feed.source), feed.state
        described.append(
            views.Feed(
                id=feed.id,
                url=source.url,
                title=mine[feed.id].title or feed.title or urlsplit(source.url).netloc,
                error=state.get("error") or None,
                site_url=feed.site_url,
                folders=mine[feed.id].folders,
                kind=source.kind,
                selector=source.selector,
                full_text=source.full_text,
                private=source.private,
                articles=articles,
                reads=reads,
                failures=state.get("failures", 0),
                checked=state.get("checked") or None,
                next_poll=None if state.get("gone") else state.get("next_poll") or None,
            )
        )
    return described
