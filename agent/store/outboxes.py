"""What the Atom and JSON feeds hold. `lua/outboxes.lua` has the rules."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from agent.store.database import Database


@dataclass(frozen=True, slots=True)
class Listing:
    """A feed's articles. `stamp` changes whenever they do, or a publisher edits one."""

    articles: list[int]
    stamp: str


async def listing(db: Database, user: int, shelf: str, send: bool) -> Listing | None:
    """A category's or `unsorted`'s feed, latest first, or None if there is no such shelf. `send` records it as sent."""
    lines = await db.run("outbox", user=user, shelf=shelf, send=send)
    return None if lines is None else _listing(lines)


async def listing_of(db: Database, ids: Sequence[int]) -> Listing:
    """For a feed that keeps no record."""
    return _listing(await db.run("editions", articles=ids))


def _listing(lines: bytes) -> Listing:
    return Listing([int(line.partition(b" ")[0]) for line in lines.splitlines()], hashlib.sha256(lines).hexdigest())
