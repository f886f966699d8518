"""Fetch the articles' own pages: for a page read as a feed, and for a feed with full text switched on."""

import asyncio
from contextlib import suppress

from agent.crawl import limits
from agent.crawl.client import Client
from agent.crawl.failures import BadStatus, Busy
from agent.crawl.fetch import Response
from agent.crawl.identity import Changes, Sighting, twins_of
from agent.crawl.limits import Unreadable
from agent.crawl.memory import FULL
from agent.crawl.robots import Disallowed
from agent.crawl.source import Source
from agent.entry import Entry

TRIES = 3
_AT_ONCE = 4


async def follow_links(client: Client, source: Source, changes: Changes) -> bool:
    """Put each page's text into its entry, for as long as one poll may take. Returns whether none is left to try.

    An entry whose page fails is stored as the feed gave it and completed by a later poll. A stored full text is
    only ever replaced by another.
    """
    if source.kind != "page" and not source.full_text:
        return True
    for sighting in changes.sightings:
        if source.kind == "page" and sighting.known:
            sighting.changed = False  # other link text is no edit of the article
    wanted = [each for each in changes.sightings if each.entry.url and (each.changed or each.record.page < TRIES)]
    wanted.sort(key=lambda each: each.record.page % FULL)
    queue, settled = iter(wanted), set()

    async def work() -> None:
        for sighting in queue:
            if await _complete(client, source, sighting):
                settled.add(id(sighting))

    with suppress(TimeoutError):
        async with asyncio.timeout(limits.PAGES_SECONDS):
            await asyncio.gather(*(work() for _ in range(_AT_ONCE)))
    for sighting in changes.sightings:
        if sighting.known and sighting.known.page == FULL and id(sighting) not in settled:
            sighting.hold_back()
    return len(settled) == len(wanted)


async def _complete(client: Client, source: Source, sighting: Sighting) -> bool:
    """Try one page, and return whether that settles it."""
    record = sighting.record
    try:
        response = await client.get_page(sighting.entry.url, source)
        sighting.entry = await client.compute(_merge, sighting.entry, response, source.kind == "page")
    except Busy:
        return False
    except Unreadable as error:
        final = isinstance(error, Disallowed) or (isinstance(error, BadStatus) and error.status in (401, 403, 410))
        if record.page != FULL:
            record.page = TRIES if final else min(record.page + 1, TRIES)
            return record.page == TRIES
        if final:
            sighting.changed = False
        return final
    record.page, sighting.changed = FULL, True
    if source.kind == "page":
        sighting.twins = twins_of(sighting.entry)
    return True


def _merge(entry: Entry, response: Response, from_page: bool) -> Entry:
    from agent.crawl.full_text import with_page

    if not response.body.complete:
        raise Unreadable("The page was cut short.")
    return with_page(entry, response.body.read(), response.url, response.content_type, from_page)
