"""Reading articles, and removing old ones."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import orjson

from agent.store import bodies
from agent.store.database import Database
from agent.store.records import Held, Sample, Verdict

Item = TypeVar("Item")
AT_ONCE = 500  # a script holds up every other client while it runs


def batches(items: Sequence[Item], size: int = AT_ONCE) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


async def held(db: Database, user: int, ids: Sequence[int]) -> list[Held]:
    """Those of the articles that the user has, in the order given."""
    return [_held(*row) for some in batches(ids) for row in await db.run("held", user=user, articles=some)]


async def among_held(db: Database, user: int, ids: Sequence[int]) -> list[int]:
    feeds = await db.redis.hmget(db.key.held(user), ids) if ids else []
    return [article for article, feed in zip(ids, feeds, strict=True) if feed]


async def among_seen(db: Database, ids: Sequence[int], by: float) -> list[int]:
    """Those that had arrived by a time."""
    times = [seen for some in batches(ids) for seen in await db.run("field", articles=some, name="seen")]
    return [article for article, seen in zip(ids, times, strict=True) if seen and float(seen) <= by]


async def samples(db: Database, ids: Sequence[int]) -> list[Sample]:
    """Those of the articles that still exist, in the order given."""
    return [_sample(*row) for row in await db.run("samples", articles=ids)]


async def vectors(db: Database, ids: Sequence[int]) -> list[bytes]:
    return [vector or b"" for vector in await db.run("field", articles=ids, name="vector")]


async def stories(db: Database, ids: Sequence[int]) -> list[int]:
    """Each article's story, which is the id of the story's first article; 0 if it is not grouped yet."""
    return [int(story or 0) for story in await db.run("field", articles=ids, name="story")]


async def expire(db: Database, before: float) -> int:
    """Remove the articles first seen before a time, except for users who starred or taught them."""
    total = 0
    while True:
        examined, removed = await db.run("expire", before=before, limit=AT_ONCE)
        total += removed
        if not examined:
            return total


async def index_is_thinned(db: Database) -> bool:
    """Whether the search index still lists removed articles."""
    return bool(await db.redis.exists(db.key.thinned()))


def _held(article: int, body: bytes, feed: bytes, feeds: bytes, *rest: Any) -> Held:
    time, seen, story, filing, unread, starred, opinion, verdict, score = rest
    return Held(
        id=article,
        entry=bodies.unpack(body),
        feed=int(feed),
        feeds=[int(each) for each in feeds.split(b",")],
        time=float(time),
        seen=float(seen),
        story=int(story or article),
        shelves=filing.decode().split(",") if filing else [],
        read=not unread,
        starred=bool(starred),
        opinion=(opinion or b"").decode(),
        verdict=Verdict(**orjson.loads(verdict)) if verdict else None,
        score=float(score) if score else None,
    )


def _sample(article: int, feed: bytes, body: bytes, vector: bytes | None) -> Sample:
    entry = bodies.unpack(body)
    return Sample(article, entry.title, entry.text, int(feed), entry.published, vector or b"")
