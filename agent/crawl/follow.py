"""Fetch the articles' own pages: for a page read as a feed, and for a feed with full text switched on."""

import asyncio
from contextlib import suppress

from agent.crawl import limits
from agent.crawl.client import Client
from agent.crawl.failures import BadStatus, Busy
from agent.crawl.identity import Changes, Sighting, twins_of
from agent.crawl.limits import Unreadable
from agent.crawl.robots import Disallowed
from agent.crawl.source import Source

TRIES = 3
_AT_ONCE = 4
_MOST_SHRINKAGE = 3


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
    wanted = sorted(filter(_wants_page, changes.sightings), key=lambda each: each.record.tries)
    queue, settled = iter(wanted), set()

    async def work() -> None:
        for sighting in queue:
            if await _complete(client, source, sighting):
                settled.add(id(sighting))

    with suppress(TimeoutError):
        async with asyncio.timeout(limits.PAGES_SECONDS):
            await asyncio.gather(*(work() for _ in range(_AT_ONCE)))
    for sighting in changes.sightings:
        if sighting.record.fetched and id(sighting) not in settled:
            sighting.hold_back()
    return len(settled) == len(wanted)


def _wants_page(sighting: Sighting) -> bool:
    record = sighting.record
    return bool(sighting.entry.url) and (sighting.changed or (not record.fetched and record.tries < TRIES))


async def _complete(client: Client, source: Source, sighting: Sighting) -> bool:
    """Try one page, and return whether that settles it."""
    record, teaser = sighting.record, sighting.entry
    try:
        entry = await client.with_page(source, teaser)
    except Busy:
        return False
    except Unreadable as error:
        refused = isinstance(error, Disallowed) or (isinstance(error, BadStatus) and error.status in (401, 403, 410))
        return _failed(sighting, refused)
    length = 0 if entry.text == teaser.text else min(len(entry.text), 65_535)
    if length * _MOST_SHRINKAGE < record.fetched:  # a paywall or a maintenance notice has taken its place
        return _failed(sighting, False)
    record.fetched, record.tries = length, 0 if length else TRIES
    sighting.entry, sighting.changed = entry, sighting.changed or entry != teaser
    if source.kind == "page":
        sighting.twins = twins_of(entry)
    return True


def _failed(sighting: Sighting, for_good: bool) -> bool:
    record = sighting.record
    record.tries = TRIES if for_good else min(record.tries + 1, TRIES)
    if record.fetched:
        sighting.changed = False
    return record.tries == TRIES
