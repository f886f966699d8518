"""Counts that say how the store is doing."""

from dataclasses import dataclass

from agent.store.database import Database


@dataclass(frozen=True)
class Totals:
    articles: int
    feeds: int
    failing_feeds: int
    users: int
    redis_bytes: int


async def totals(db: Database) -> Totals:
    key = db.key
    reads = db.pipeline().zcard(key.arrivals()).hlen(key.feeds()).scard(key.failing()).hlen(key.users()).info("memory")
    articles, feeds, failing, users, memory = await reads.execute()
    return Totals(articles, feeds, failing, users, memory["used_memory"])


async def failing_feeds(db: Database) -> set[int]:
    return set(map(int, await db.redis.smembers(db.key.failing())))


async def feedback_count(db: Database, user: int) -> int:
    return int(await db.redis.llen(db.key.log(user)))
