"""Reading the whole store as it was at one moment, while others go on writing. `lua/snapshots.lua` says how."""

from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from dataclasses import dataclass
from typing import Any

from agent.errors import StoreError
from agent.store import jobs
from agent.store.database import Database
from agent.store.keys import Keys
from agent.store.presence import new_token, subscribed

KEYS_AT_ONCE, ITEMS_AT_ONCE, BYTES_AT_ONCE = 500, 1000, 2**20

_KEY = Keys("")
# Keys that belong to running processes, not to the data. pydocket's hold pickles.
_PASSING: tuple[str, ...] = (_KEY.docket(), _KEY.slots(""), _KEY.attempts(""), _KEY.snapshots(), _KEY.staged(""))
_PASSING += (_KEY.due(jobs.RESTORE), _KEY.running(jobs.RESTORE))


@dataclass(frozen=True, slots=True)
class Part:
    """Some of one key's items, flat: field and value, member and score, or plain. The key has no prefix."""

    key: str
    type: str
    items: list[bytes]
    expires: int | None = None  # milliseconds since the epoch


class Census:
    """Counts users, feeds and articles as their parts go by."""

    def __init__(self) -> None:
        self._fields: dict[str, set[bytes]] = {_KEY.users(): set(), _KEY.feeds(): set()}
        self._articles = self._articles_passed = 0

    def take(self, parts: Sequence[Part]) -> int:
        """Return roughly how many articles have gone by."""
        for part in parts:
            if (key := _KEY.any(part.key)) in self._fields:
                self._fields[key].update(part.items[::2])
            self._articles += len(part.items) // 2 if key == _KEY.arrivals() else 0
            self._articles_passed += key.startswith(_KEY.article(""))
        return self._articles_passed

    def counts(self) -> dict[str, int]:
        users, feeds = map(len, self._fields.values())
        return {"users": users, "feeds": feeds, "articles": self._articles}


def is_data(key: str) -> bool:
    return not _KEY.any(key).startswith(_PASSING)


async def read(db: Database) -> AsyncGenerator[list[Part], None]:
    """Every key. Items of a hash or a set may come more than once, always with the same values."""
    name, seen, prefix = new_token(), set[str](), db.key.any("")
    async with subscribed(db, db.key.backup(name), db.key.backups()):
        # The second scan finds the keys that were deleted during the first.
        async for found in _scans(db, name):
            keys = [key for key in found if key not in seen and is_data(key.removeprefix(prefix))]
            seen.update(key for key in keys if not key.startswith(db.key.article("")))  # too many to remember
            while keys:
                rows = await _read(db, name, keys[:KEYS_AT_ONCE])
                yield [part for key, row in zip(keys, rows, strict=False) for part in _parts(db, key, row)]
                for key, (_, _, cursor, _, copied) in zip(keys, rows, strict=False):
                    while cursor != b"0":
                        [row] = await _read(db, name, [key], cursor=cursor.decode(), copied=copied)
                        _, _, cursor, _, copied = row
                        yield _parts(db, key, row)
                keys = keys[len(rows) :]
        await _read(db, name, [])


async def clear(db: Database) -> None:
    """Drop the copies that were made for backups which have ended."""
    while await db.run("snapshot_clear", limit=KEYS_AT_ONCE):
        pass


async def _scans(db: Database, name: str) -> AsyncIterator[set[str]]:
    for command, pattern in (["SCAN"], db.key.any("*")), (["SSCAN", db.key.changed(name)], "*"):
        cursor = None
        while cursor != 0:
            cursor, keys = await db.redis.execute_command(*command, cursor or 0, "MATCH", pattern, "COUNT", 2000)
            yield {key.decode() for key in keys}


async def _read(db: Database, name: str, keys: Sequence[str], **resuming: Any) -> list[Any]:
    rows = await db.run("snapshot_read", name=name, keys=keys, part=ITEMS_AT_ONCE, most_bytes=BYTES_AT_ONCE, **resuming)
    if rows is None:
        raise StoreError("The connection to Redis was lost during the backup. Run it again.")
    return list(rows)


def _parts(db: Database, key: str, row: Any) -> list[Part]:
    kind, items, _, expires, _ = row
    if not items and kind not in (b"none", b"hash", b"set", b"zset", b"list"):
        raise StoreError(f"The key {key} is a {kind.decode()}, which newsieve did not write and cannot back up.")
    part = Part(key.removeprefix(db.key.any("")), kind.decode(), items, expires if expires > 0 else None)
    return [part] if items else []
