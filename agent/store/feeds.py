"""Feeds, subscriptions, and storing what a poll found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import orjson

from agent.store.database import Database
from agent.store.records import Feed, Subscription


@dataclass(frozen=True)
class Wanted:
    """A feed to subscribe to. Subscribers whose `identity` is the same share one feed."""

    identity: str
    source: dict[str, Any]
    subscription: Subscription
    title: str = ""


@dataclass(frozen=True)
class Harvest:
    """New and edited articles, ready to write. Each item has an `id`, a `time` and `new`."""

    items: list[dict[str, Any]]
    bodies: list[bytes]
    postings: Mapping[tuple[int, int], bytes]
    memory: bytes


async def subscribe(db: Database, user: int, feeds: Sequence[Wanted]) -> list[tuple[int, bool]]:
    """Return each feed's id, and whether the subscription is new."""
    wanted = [
        {"identity": f.identity, "source": _json(f.source), "subscription": _json(f.subscription), "title": f.title}
        for f in feeds
    ]
    return [(feed, bool(new)) for feed, new in await db.run("subscribe", user=user, feeds=wanted) or []]


async def unsubscribe(db: Database, user: int, feed: int) -> None:
    await db.run("unsubscribe", user=user, feed=feed)


async def resubscribe(db: Database, user: int, feed: int, identity: str, source: dict[str, Any]) -> int:
    """Return the id of the feed that takes the old one's place for this user."""
    return int(await db.run("resubscribe", user=user, feed=feed, identity=identity, source=_json(source)) or feed)


async def retitle(db: Database, user: int, feed: int, subscription: Subscription) -> None:
    await db.run("retitle", user=user, feed=feed, subscription=_json(subscription))


async def subscriptions(db: Database, user: int) -> dict[int, Subscription]:
    stored = await db.redis.hgetall(db.key.subscriptions(user))
    return {int(feed): Subscription(**orjson.loads(value)) for feed, value in stored.items()}


async def titles(db: Database, user: int, feeds: Sequence[int]) -> dict[int, str]:
    """What the user calls those of the feeds that they subscribe to."""
    return {feed: title.decode() for feed, title in await db.run("titles", user=user, feeds=feeds)}


async def every_id(db: Database) -> list[int]:
    return sorted(map(int, await db.redis.hvals(db.key.feeds())))


async def load(db: Database, feeds: Sequence[int]) -> list[Feed]:
    """Those of the feeds that still exist."""
    return [
        Feed(feed, orjson.loads(source), orjson.loads(state or "{}"), (title or b"").decode(), (site or b"").decode())
        for feed, source, state, title, site in await db.run("feeds", feeds=feeds)
    ]


async def usage(db: Database, user: int, feeds: Sequence[int]) -> list[tuple[int, int]]:
    """For each feed, how many articles it has, and how many the user has ever read one by one."""
    return [(articles, int(reads or 0)) for articles, reads in await db.run("usage", user=user, feeds=feeds)]


async def memory(db: Database, feed: int) -> bytes:
    return await db.redis.hget(db.key.feed(feed), "memory") or b""


async def claim(db: Database, feed: int, token: str, twins: Sequence[Sequence[bytes]]) -> list[int] | None:
    """Ids for new items, given their cross-feed fingerprints. None if the lease is lost."""
    spelled = [[twin.hex() for twin in each] for each in twins]
    return await db.run("claim", feed=feed, token=token, twins=spelled) if twins else []


async def record_poll(
    db: Database,
    feed: int,
    token: str,
    fields: Mapping[str, Any],
    *,
    failing: bool,
    again: float | None,
    harvest: Harvest | None = None,
) -> int:
    """Store a poll's whole result in one step and end its lease. Return how many articles are new."""
    texts = {name: value if isinstance(value, str) else _json(value) for name, value in fields.items()}
    terms = {"feed": feed, "token": token, "fields": texts, "failing": failing, "again": again}
    if not harvest:
        return await db.run("polled", **terms) or 0
    blobs = [*harvest.bodies, *harvest.postings.values(), harvest.memory]
    return await db.run("polled", blobs, **terms, items=harvest.items, postings=list(harvest.postings)) or 0


def _json(value: object) -> str:
    return orjson.dumps(value).decode()
