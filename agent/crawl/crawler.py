"""One poll of one source, from the request to what the store must write."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from agent.crawl.client import THREADS, Client
from agent.crawl.discovery import Resolved, new_address, resolve
from agent.crawl.failures import BadStatus, Busy
from agent.crawl.feed import Feed
from agent.crawl.fetch import Response, host_of
from agent.crawl.follow import follow_links
from agent.crawl.gate import HostGate, LocalGate
from agent.crawl.identity import Changes, identify
from agent.crawl.limits import Unreadable
from agent.crawl.schedule import DAY, Schedule, freshness, usual_gap
from agent.crawl.source import PollState, Source

if TYPE_CHECKING:
    from agent.settings import Settings

__all__ = ["Crawler", "HostGate", "Outcome", "Resolved"]

Recall = Callable[[], Awaitable[bytes]]

_MOST_UNMODIFIED = 10


@dataclass
class Outcome:
    """Save `state` together with `changes`, or neither. `title` and `site_url` are empty unless a body was parsed."""

    state: PollState
    title: str = ""
    site_url: str = ""
    moved_to: str = ""
    changes: Changes | None = None


class Crawler:
    """An async context manager. One serves a whole process, with hundreds of polls at once."""

    def __init__(self, settings: "Settings", gate: HostGate | None = None) -> None:
        self._settings = settings
        self._gate = gate or LocalGate(settings.requests_per_host)
        self._schedule = Schedule(settings.min_poll_minutes * 60, settings.max_poll_minutes * 60)
        self._reading = asyncio.Semaphore(4 * THREADS)  # bounds how many parsed documents wait in memory

    async def __aenter__(self) -> Self:
        self._client = Client(self._settings.allowed_networks, self._gate)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._client.close()

    async def resolve(self, source: Source, as_page: bool = False) -> Resolved:
        """Find what an address offers: a feed, the feed that its site advertises, or its links."""
        return await resolve(self._client, source, as_page)

    async def preview(self, source: Source, as_page: bool = False) -> Resolved:
        """Resolve, and fetch the articles' pages as a first poll would."""
        found = await self.resolve(source, as_page)
        changes = identify(found.entries, b"", time.time(), self._settings.retention_days)
        await follow_links(self._client, found.source, changes)
        return replace(found, entries=[change.entry for change in changes.items])

    async def poll(self, source: Source, state: PollState, recall: Recall) -> Outcome:
        """Poll once. Whatever the publisher does ends up in the outcome's state, never in an exception."""
        try:
            return await self._poll(source, state, recall)
        except Busy as busy:
            return Outcome(self._schedule.postponed(state, time.time(), str(busy), busy.retry_at))
        except BadStatus as error:
            failed = self._schedule.after_failure(state, time.time(), str(error), error.retry_at)
            return Outcome(replace(failed, gone=error.status == 410))
        except Unreadable as error:
            return Outcome(self._schedule.after_failure(state, time.time(), str(error)))

    async def _poll(self, source: Source, state: PollState, recall: Recall) -> Outcome:
        response = await self._request(source, state)
        now, outcome = time.time(), Outcome(state)
        if response.status == 304:
            outcome.state = replace(state, unmodified=state.unmodified + 1)
        else:
            if response.body.digest != state.digest:
                outcome = await self._take_in(source, state, response, recall)
            outcome.state = _with_validators(outcome.state, state, response, now, outcome.changes)
            outcome.moved_to = new_address(source, response)
        outcome.state = self._schedule.after_success(outcome.state, now, freshness(response.headers, now))
        return outcome

    async def _request(self, source: Source, state: PollState) -> Response:
        """Ask conditionally, but now and then in full, since some servers answer 304 for ever."""
        lately = time.time() - state.read < DAY and state.unmodified < _MOST_UNMODIFIED
        trusted = state.digest and lately and not state.stale_validators
        validators = {"If-None-Match": state.etag, "If-Modified-Since": state.last_modified} if trusted else {}
        conditions = {name: value for name, value in validators.items() if value}
        response = await self._client.get(source, conditions)
        if response.status == 304 and (not conditions or new_address(source, response)):
            response = await self._client.get(source, {"Cache-Control": "no-cache"})
            if response.status == 304:
                raise BadStatus(host_of(response.url), 304)
        return response

    async def _take_in(self, source: Source, state: PollState, response: Response, recall: Recall) -> Outcome:
        async with self._reading:
            feed = await self._client.read(source, response)
            memory, now = await recall(), time.time()
            days = self._settings.retention_days
            changes = await self._client.compute(identify, feed.entries, memory, now, days, feed.cut)
        finished = await follow_links(self._client, source, changes)
        fresh = [each.entry for each in changes.sightings if not each.known]
        state = _with_pace(state, feed, len(fresh), now)
        state = replace(state, digest=response.body.digest if finished and response.body.complete else "")
        idle = not any(each.changed for each in changes.sightings) and changes.memory([]) == memory
        return Outcome(state, feed.title, feed.site_url, changes=None if idle else changes)


def _with_pace(state: PollState, feed: Feed, new: int, now: float) -> PollState:
    """Learn how often the feed posts: from its dates or, where it has none, from when new entries appear."""
    dates = [entry.published for entry in feed.entries]
    seen = (now - state.posted) / new if new and state.posted else 0
    gap = usual_gap(dates, now) or ((state.gap + seen) / 2 if state.gap and seen else seen or state.gap)
    latest = max((date for date in dates if date and date <= now), default=now)
    return replace(state, gap=gap, ttl=feed.ttl, posted=(now if new else state.posted) if state.posted else latest)


def _with_validators(
    state: PollState, before: PollState, response: Response, now: float, changes: Changes | None
) -> PollState:
    """Keep each validator exactly as it was sent, and notice when they hide new entries."""
    sent = (response.headers.get(name, "") for name in ("ETag", "Last-Modified"))
    etag, modified = (value if value.isprintable() and len(value) < 1000 else "" for value in sent)
    same = (etag or modified) == (before.etag or before.last_modified)
    hidden = bool(before.digest and changes and any(not each.known for each in changes.sightings))
    stale = same and (before.stale_validators or hidden)
    return replace(state, etag=etag, last_modified=modified, read=now, unmodified=0, stale_validators=stale)
