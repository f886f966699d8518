"""Counts that say how the store is doing."""

import time
from dataclasses import dataclass

from agent.store import jobs, trouble
from agent.store.database import Database, server_info


@dataclass(frozen=True)
class Totals:
    """`unprepared` articles are waiting to be encoded. `received` counts every article that there has ever been."""

    articles: int
    feeds: int
    failing_feeds: int
    users: int
    unprepared: int
    received: int


@dataclass(frozen=True)
class Server:
    """Sizes are 0 where Redis does not tell. `problems` and `advice` are sentences."""

    used_bytes: int
    resident_bytes: int
    problems: list[str]
    advice: list[str]


async def totals(db: Database) -> Totals:
    key = db.key
    reads = db.pipeline().zcard(key.arrivals()).hlen(key.feeds()).scard(key.failing()).hlen(key.users())
    return Totals(*(int(count or 0) for count in await reads.zcard(key.fresh()).hget(key.meta(), "articles").execute()))


async def server(db: Database) -> Server:
    info = await server_info(db)
    risks, disk = trouble.risks_of(info), db.server.disk_trouble() if db.server else ""
    problems = [*filter(None, [disk]), *trouble.ailments(info), *risks.refusals, *risks.warnings]
    return Server(info.get("used_memory", 0), info.get("used_memory_rss", 0), problems, risks.advice)


async def lateness(db: Database) -> dict[str, float]:
    """For each kind of job, for how many seconds the first in line has been due."""
    reads, now = db.pipeline(), time.time()
    for kind in jobs.KINDS:
        reads.zrangebyscore(db.key.due(kind), "-inf", now, 0, 1, withscores=True)
    firsts = zip(jobs.KINDS, await reads.execute(), strict=True)
    return {kind: round(now - first[0][1], 1) if first else 0 for kind, first in firsts}


async def failing_feeds(db: Database) -> set[int]:
    return set(map(int, await db.redis.smembers(db.key.failing())))


async def feedback_count(db: Database, user: int) -> int:
    return int(await db.redis.llen(db.key.log(user)))
