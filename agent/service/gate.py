"""Per-host limits that hold across workers."""

import asyncio
import time
import weakref
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from agent.crawl.source import HostPaused
from agent.store import hosts
from agent.store.database import Database
from agent.store.jobs import LEASE_SECONDS
from agent.store.presence import Presence

LONGEST_WAIT = LEASE_SECONDS / 3


class SharedGate:
    """Requests queue in this process first, so that only a few at a time ask Redis for a slot."""

    def __init__(self, db: Database, me: Presence, limit: int) -> None:
        self.db, self.me, self.limit = db, me, limit
        self._queues: weakref.WeakValueDictionary[str, asyncio.Semaphore] = weakref.WeakValueDictionary()

    @asynccontextmanager
    async def slot(self, host: str) -> AsyncIterator[None]:
        deadline = time.monotonic() + LONGEST_WAIT
        async with self._queues.setdefault(host, asyncio.Semaphore(self.limit)):
            while True:
                if time.monotonic() > deadline:
                    raise HostPaused(time.time() + LONGEST_WAIT)
                slot, paused_until = await hosts.enter(self.db, self.me, host, self.limit)
                if paused_until:
                    raise HostPaused(paused_until)
                if slot:
                    break
                await asyncio.sleep(0.05)
            try:
                yield
            finally:
                await hosts.leave(self.db, host, slot)

    async def pause(self, host: str, until: float) -> None:
        await hosts.pause(self.db, host, until)
