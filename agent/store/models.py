"""What sorting reads and writes: its queues, vectors, stories, filings and fitted models."""

from collections.abc import Mapping, Sequence
from typing import Any

import orjson

from agent.store.database import Database


async def fresh(db: Database, limit: int) -> list[int]:
    """The articles that have waited longest to be encoded and grouped."""
    return [int(article) for article in await db.redis.zrange(db.key.fresh(), 0, limit - 1)]


async def fresh_count(db: Database) -> int:
    return int(await db.redis.zcard(db.key.fresh()))


async def among_prepared(db: Database, ids: Sequence[int]) -> list[int]:
    waiting = await db.redis.zmscore(db.key.fresh(), ids) if ids else []
    return [article for article, score in zip(ids, waiting, strict=True) if score is None]


async def pending(db: Database, user: int, limit: int) -> list[int]:
    """Articles waiting to be sorted for a user."""
    return [int(article) for article in await db.redis.zrange(db.key.pending(user), 0, limit - 1)]


async def grouped_since(db: Database, serial: int) -> list[int]:
    """The articles that were grouped after a serial number, in order."""
    return [int(article) for article in await db.redis.zrangebyscore(db.key.grouped(), f"({serial}", "+inf")]


async def save_vectors(db: Database, ids: Sequence[int], vectors: Sequence[bytes], signs: Sequence[bytes]) -> None:
    await db.run("save_vectors", [blob for pair in zip(vectors, signs, strict=True) for blob in pair], articles=ids)


async def save_stories(db: Database, stories: Mapping[int, int], remembered: int) -> int:
    """Release fresh articles for sorting. Return the last serial number."""
    return await db.run("prepared", articles=list(stories), stories=list(stories.values()), remembered=remembered)


async def file(
    db: Database, user: int, revision: int, filings: Mapping[int, Sequence[str]], scores: Sequence[float] | None
) -> None:
    """Shelve articles as they were sorted at `revision`."""
    ids, choices = list(map(str, filings)), list(map(",".join, filings.values()))
    await db.run("file", user=user, revision=revision, articles=ids, choices=choices, scores=scores)


async def load(db: Database, user: int) -> tuple[int, bytes, dict[str, Any]]:
    """The stored model's stamp, sorter and notes; the last two are empty if there is none."""
    reads = db.pipeline(atomic=True).hget(db.key.user(user), "model").hmget(db.key.model(user), ["sorter", "notes"])
    stamp, (sorter, notes) = await reads.execute()
    return int(stamp or 0), sorter or b"", orjson.loads(notes or "{}")


async def save(
    db: Database,
    user: int,
    sorter: bytes,
    notes: Mapping[str, Any],
    *,
    depth: str,
    replaces: int | None,
    fields: Mapping[str, str | float],
) -> int | None:
    """Swap in a model and ask for articles to be sorted again. Return its stamp, or None if it came too late."""
    blobs = [sorter, orjson.dumps(notes)]
    return await db.run("save_model", blobs, user=user, depth=depth, replaces=replaces, fields=fields)
