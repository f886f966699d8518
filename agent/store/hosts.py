"""Limits on requests to one host, shared by every process."""

import secrets
import time

from agent.store.database import Database
from agent.store.presence import Presence

SLOT_SECONDS = 120


async def enter(db: Database, me: Presence, host: str, limit: int) -> tuple[str, float]:
    """Return a slot, empty if there is none, and the time until which the host is paused, or 0."""
    slot = f"{me.name} {secrets.token_hex(4)}"
    answer = await db.run("enter_host", host=host, slot=slot, limit=limit, seconds=SLOT_SECONDS)
    return slot if answer == 1 else "", float(answer) if isinstance(answer, bytes) else 0


async def leave(db: Database, host: str, slot: str) -> None:
    await db.redis.zrem(db.key.slots(host), slot)


async def pause(db: Database, host: str, until: float) -> None:
    if (seconds := until - time.time()) > 0:
        await db.redis.set(db.key.pause(host), until, px=int(seconds * 1000) + 1)
