"""From whatever address a person gave to a source that can be polled."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace

from agent.crawl.client import Client
from agent.crawl.failures import BadStatus, Busy
from agent.crawl.feed import Feed
from agent.crawl.fetch import Response, host_of, shares_secrets, target
from agent.crawl.identity import distinct
from agent.crawl.limits import NotAFeed, Unreadable
from agent.crawl.source import Source
from agent.entry import Entry

_SEARCH_SECONDS = 40


@dataclass
class Resolved:
    """A source that has just been read, and what it held."""

    source: Source
    title: str
    site_url: str
    entries: list[Entry]


async def resolve(client: Client, source: Source, as_page: bool) -> Resolved:
    """Take the address as a feed, else find its site's feed, else read its links. Raises `Unreadable`."""
    as_page = as_page or source.kind == "page" or bool(source.selector)
    source, response = await _first_answer(client, replace(source, kind="page" if as_page else "feed"))
    try:
        as_feed = replace(source, kind="feed", selector="")
        feed = await client.read(as_feed, response)
    except NotAFeed:
        if not await client.compute(_is_page, response):
            raise
    else:
        if source.selector:
            raise Unreadable("That address is a feed, and a CSS selector applies only to a web page.")
        return _resolved(as_feed, response, feed)
    if not as_page:
        with suppress(TimeoutError):
            async with asyncio.timeout(_SEARCH_SECONDS):
                if found := await _find_feed(client, source, response):
                    return found
        await client.robots.vet(target(response.url))
    source = replace(source, kind="page")
    return _resolved(source, response, await client.read(source, response))


async def _first_answer(client: Client, source: Source) -> tuple[Source, Response]:
    """With no scheme given, try http after https, unless that would send a secret in the clear."""
    guessed, source = source.scheme_guessed, replace(source, scheme_guessed=False)
    try:
        return source, await _whole(client, source)
    except Unreadable as error:
        if not guessed or source.private or isinstance(error, BadStatus) or not source.url.startswith("https:"):
            raise
    source = replace(source, url="http:" + source.url.removeprefix("https:"))
    return source, await _whole(client, source)


async def _whole(client: Client, source: Source) -> Response:
    response = await client.get(source)
    if response.status == 304:
        raise BadStatus(host_of(response.url), 304)
    return response


async def _find_feed(client: Client, source: Source, page: Response) -> Resolved | None:
    """The first candidate that is a feed with entries or, failing that, an empty one."""
    empty, outage = None, None
    for address, advertised in (await client.compute(_candidates, page)).items():
        try:
            trusted = shares_secrets(target(source.url), target(address))
            candidate = replace(source, url=address) if trusted else Source(address, full_text=source.full_text)
            response = await _whole(client, candidate)
            found = _resolved(candidate, response, await client.read(candidate, response))
        except Unreadable as error:
            passing = isinstance(error, Busy) or (isinstance(error, BadStatus) and error.passing)
            outage = outage or (error if advertised and passing else None)
            continue
        if found.entries:
            return found
        empty = empty or found
    if outage and not empty:  # rather than settle for the page's links for good
        raise Unreadable(f"The site has a feed, but it cannot be read just now. {outage}")
    return empty


def _resolved(source: Source, response: Response, feed: Feed) -> Resolved:
    return Resolved(
        replace(source, url=new_address(source, response) or source.url),
        feed.title,
        feed.site_url,
        distinct(feed.entries),
    )


def new_address(source: Source, response: Response) -> str:
    """The address to save instead. A page cannot prove itself as a feed does, and secrets stay with their host."""
    if not response.moved_to or source.kind == "page":
        return ""
    old, new = target(source.url), target(response.moved_to)
    downgrade = (old.scheme, new.scheme) == ("https", "http")
    return "" if new == old or downgrade or (source.private and not shares_secrets(old, new)) else response.moved_to


def _is_page(response: Response) -> bool:
    from agent.crawl.pages import is_page

    return is_page(response.body.read(), response.content_type)


def _candidates(page: Response) -> dict[str, bool]:
    from agent.crawl.advertised import feed_candidates
    from agent.crawl.markup import page_tree

    return feed_candidates(page_tree(page.body.read(), page.content_type), page.url)
