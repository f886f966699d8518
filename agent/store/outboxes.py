"""What the Atom and JSON feeds hold. `lua/outboxes.lua` has the rules."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from agent.store.database import Database


@dataclass(frozen=True, slots=True)
class Listing:
    """A feed's articles. `stamp` changes whenever they do, or a publisher edits one. `entered` may be 0."""

    articles: list[int]
    stamp: str
    entered: float


async def listing(db: Database, user: int, shelf: str, send: bool) -> Listing | None:
    """A category's or `unsorted`'s feed, latest first, or None if there is no such shelf. `send` records it as sent."""
    found = await db.run("outbox", user=user, shelf=shelf, send=send)
    return _listing(found[0], float(found[1])) if found else None


async def listing_of(db: Database, ids: Sequence[int]) -> Listing:
    """For a feed that keeps no record."""
    return _listing(await db.run("editions", articles=ids))


async def among_sorted(db: Database, user: int, ids: Sequence[int]) -> list[int]:
    """Until an article is sorted, a rule may yet mute it."""
    filings = await db.redis.hmget(db.key.filed(user), ids) if ids else []
    return [article for article, filing in zip(ids, filings, strict=True) if filing]


def _listing(lines: bytes, entered: float = 0) -> Listing:
    ids = [int(line.partition(b" ")[0]) for line in lines.splitlines()]
    return Listing(ids, hashlib.sha256(lines).hexdigest(), entered)
