"""Replacing the store. The new keys are built beside it and swapped in by one script, so it is never half replaced."""

import contextlib
from collections.abc import Iterable
from typing import Any

from redis.exceptions import RedisError

from agent.errors import Conflict, StoreError
from agent.store import jobs
from agent.store.database import Database
from agent.store.presence import Presence, workers
from agent.store.snapshots import BYTES_AT_ONCE, Part

LEASE_SECONDS = 86400
_COMMANDS = {"string": "SET", "hash": "HSET", "set": "SADD", "list": "RPUSH", "zset": "ZADD"}
_OBSTACLES = {
    b"workers": "A daemon, worker or fetch is running on this store. Stop them all first. Nothing was changed.",
    b"in use": "This store is not empty, and nothing was changed. To replace all that it holds, add --force.",
    b"interrupted": "The restore was interrupted, and nothing was changed. Run it again.",
}


async def restore(db: Database, me: Presence, parts: Iterable[Part], default_user: str, replace: bool) -> None:
    """A store that holds more than an untouched default user is kept, unless `replace`."""
    if not replace and await db.run("in_use", default=default_user):
        raise Conflict(_OBSTACLES[b"in use"])
    if await workers(db):
        raise Conflict(_OBSTACLES[b"workers"])
    if not (lease := await _take(db, me)).subjects:
        raise Conflict("Another restore is running on this store. Nothing was changed.")
    try:
        await _clear(db)
        await _stage(db, parts)
        outcome = await db.run("swap_in", token=lease.token, kinds=jobs.KINDS, default=default_user, replace=replace)
        if outcome != b"done":
            raise (StoreError if outcome == b"interrupted" else Conflict)(_OBSTACLES[outcome])
    except BaseException:
        with contextlib.suppress(RedisError):  # then `clear_abandoned` does it later
            if (await jobs.adopt(db, me, lease, lease.token)).subjects:
                await _clear(db, lease)
        raise


async def was_begun(db: Database) -> bool:
    """Whether a restore is running, or was cut short."""
    return bool(await db.redis.exists(db.key.running(jobs.RESTORE), db.key.due(jobs.RESTORE)))


async def clear_abandoned(db: Database, me: Presence) -> None:
    if (lease := await _take(db, me)).subjects:
        await _clear(db, lease)


async def _take(db: Database, me: Presence) -> jobs.Lease:
    return await jobs.take(db, me, jobs.RESTORE, subjects=[jobs.EVERYTHING], seconds=LEASE_SECONDS)


async def _clear(db: Database, ending: jobs.Lease | None = None) -> None:
    cursor = None
    while cursor != 0:
        cursor, keys = await db.redis.scan(cursor or 0, db.key.staged("*"), count=10_000)
        if keys:
            await db.redis.unlink(*keys)
    if ending:
        await jobs.finish(db, ending, ending.subjects)


async def _stage(db: Database, parts: Iterable[Part]) -> None:
    writes, size = db.pipeline(), 0
    for part in parts:
        _write(writes, db.key.staged(part.key), part)
        if (size := size + sum(map(len, part.items)) + 100) > BYTES_AT_ONCE:
            await writes.execute()
            size = 0
    await writes.execute()


def _write(writes: Any, key: str, part: Part) -> None:
    writes.execute_command(_COMMANDS[part.type], key, *(part.items[::-1] if part.type == "zset" else part.items))
    if part.expires:
        writes.pexpireat(key, part.expires)
