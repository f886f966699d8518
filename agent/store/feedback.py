"""The feedback log, from which every model can be rebuilt."""

from collections.abc import Sequence

import orjson

from agent.store.database import Database
from agent.store.records import Feedback, Verdict


def spell(verdict: Verdict | None) -> str:
    return orjson.dumps(verdict).decode() if verdict else ""


async def append(db: Database, user: int, entry: Feedback, shelves: Sequence[str] | None) -> bool:
    """Log feedback and refile its article. Return False if `entry.before` is out of date."""
    return await _apply(db, "teach", user, entry, entry.after, shelves)


async def retract(db: Database, user: int, entry: Feedback) -> bool:
    """Take back an entry. Return False if it is no longer the last."""
    return await _apply(db, "undo", user, entry, entry.before, None if entry.is_opinion else entry.filed_before)


async def latest(db: Database, user: int, count: int) -> list[Feedback]:
    """The end of the log, oldest first."""
    return [Feedback(**orjson.loads(entry)) for entry in await db.redis.lrange(db.key.log(user), -count, -1)]


async def verdicts(db: Database, user: int) -> dict[int, Verdict]:
    """By article, oldest first."""
    stored = await db.redis.hgetall(db.key.verdicts(user))
    pairs = [(int(article), Verdict(**orjson.loads(value))) for article, value in stored.items()]
    return dict(sorted(pairs, key=lambda pair: pair[1].time))


async def opinions(db: Database, user: int) -> dict[int, str]:
    stored = await db.redis.hgetall(db.key.opinions(user))
    return dict(sorted((int(article), opinion.decode()) for article, opinion in stored.items()))


async def _apply(
    db: Database, script: str, user: int, entry: Feedback, value: str, shelves: Sequence[str] | None
) -> bool:
    subject = {"user": user, "article": entry.article, "opinion": entry.is_opinion, "before": entry.before}
    return bool(await db.run(script, **subject, entry=orjson.dumps(entry).decode(), value=value, shelves=shelves))
