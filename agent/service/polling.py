"""Polls a feed and stores what the crawler found."""

import asyncio
import logging
import time
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from redis.exceptions import RedisError

from agent.crawl.source import PollState
from agent.service.context import Service
from agent.service.subscriptions import source_from
from agent.store import bodies, feeds
from agent.store.jobs import Lease
from agent.store.records import Feed
from agent.words import distinct_words, searchable

if TYPE_CHECKING:
    from agent.crawl.identity import Changes

log = logging.getLogger(__name__)

RETRY_SECONDS = 3600  # after a fault of our own


@dataclass(frozen=True)
class Polled:
    name: str
    new: int = 0
    error: str = ""


async def poll(service: Service, feed: Feed, lease: Lease) -> Polled:
    """Poll a leased feed and end its lease. Whatever goes wrong with it, other feeds carry on."""
    name = feed.title or urlsplit(feed.source["url"]).netloc
    try:
        new, error = await _poll(service, feed, lease)
    except RedisError:
        raise
    except Exception as fault:
        log.exception("Polling %s failed", name)
        new, error = 0, f"newsieve failed on this feed ({type(fault).__name__}). The log has the details."
        again = time.time() + RETRY_SECONDS
        state = feed.state | {"error": error, "checked": time.time(), "next_poll": again}
        await feeds.record_poll(service.db, feed.id, lease.token, {"state": state}, failing=True, again=again)
    return Polled(name, new, error)


async def _poll(service: Service, feed: Feed, lease: Lease) -> tuple[int, str]:
    db, source = service.db, source_from(feed.source)
    outcome = await (await service.crawler()).poll(source, PollState(**feed.state), partial(feeds.memory, db, feed.id))
    state, harvest = outcome.state, None
    fields: dict[str, Any] = {"state": state}
    fields |= {name: value for name, value in [("title", outcome.title), ("site_url", outcome.site_url)] if value}
    if outcome.moved_to:
        fields["source"] = feed.source | {"url": outcome.moved_to}
    if (changes := outcome.changes) is not None:
        # What was fetched with somebody's secrets is never joined to another feed's article.
        twins = [() if source.private else change.twins for change in changes.items if change.article is None]
        if (new_ids := await feeds.claim(db, feed.id, lease.token, twins)) is None:
            return 0, ""
        harvest = await asyncio.to_thread(_harvest, changes, new_ids)
    again = None if state.gone else state.next_poll
    new = await feeds.record_poll(
        db, feed.id, lease.token, fields, failing=bool(state.error), again=again, harvest=harvest
    )
    return new, state.error


def _harvest(changes: "Changes", new_ids: list[int]) -> feeds.Harvest:
    from agent.store import index

    now, unused = time.time(), iter(new_ids)
    items, words = [], {}
    for place, change in enumerate(changes.items):
        article, published = change.article or next(unused), change.entry.published
        # An item with no date, or one in the future, is listed from now, in the document's order.
        listed = published if published is not None and published <= now else now - place / 1000
        items.append({"id": article, "time": round(listed, 3), "new": change.article is None})
        words[article] = index.checksums(distinct_words(searchable(change.entry)))
    packed = [bodies.pack(change.entry) for change in changes.items]
    return feeds.Harvest(items, packed, index.postings(words), changes.memory(new_ids))
