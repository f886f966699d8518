"""Counts over time."""

from collections.abc import Sequence
from itertools import pairwise

import orjson

from agent.store.articles import AT_ONCE
from agent.store.database import Database
from agent.store.records import Feedback


async def volumes(db: Database, user: int, shelf: str, edges: Sequence[float]) -> list[int]:
    """How many of a shelf's articles fall between each edge and the next."""
    counting = db.pipeline()
    for start, end in pairwise(edges):
        counting.zcount(db.key.shelf(user, shelf), start, f"({end}")
    return list(await counting.execute())


async def feedback_since(db: Database, user: int, since: float) -> list[Feedback]:
    """Newest first."""
    found: list[Feedback] = []
    while stored := await db.redis.lrange(db.key.log(user), -len(found) - AT_ONCE, -len(found) - 1):
        found += [Feedback(**orjson.loads(entry)) for entry in reversed(stored)]
        if found[-1].time < since or len(stored) < AT_ONCE:
            break
    return [entry for entry in found if entry.time >= since]
