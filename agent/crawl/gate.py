"""Per-host politeness: a few requests at a time, and none while the host has asked for a pause."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Protocol
from weakref import WeakValueDictionary

from agent.crawl.source import HostPaused


class HostGate(Protocol):
    """A host is written "name:port"."""

    def slot(self, host: str) -> AbstractAsyncContextManager[None]:
        """Wait for a free slot and hold it. Raises `HostPaused` while the host is paused."""

    async def pause(self, host: str, until: float) -> None:
        """Let no request through before that time."""


class LocalGate:
    """A gate for one process, where there is no store to share one through."""

    def __init__(self, slots: int) -> None:
        self._slots = slots
        self._queues: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._paused: dict[str, float] = {}

    @asynccontextmanager
    async def slot(self, host: str) -> AsyncIterator[None]:
        async with self._queues.setdefault(host, asyncio.Semaphore(self._slots)):
            if self._paused.get(host, 0) > time.time():
                raise HostPaused(self._paused[host])
            yield

    async def pause(self, host: str, until: float) -> None:
        self._paused[host] = until
