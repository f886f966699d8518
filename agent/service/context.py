"""What every service function starts from: an open store, and usually the user that it acts for."""

import asyncio
import importlib
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from agent.settings import Settings
from agent.store import profiles
from agent.store.database import Database, connect
from agent.store.presence import Presence, present, workers

if TYPE_CHECKING:
    from agent.crawl.crawler import Crawler
    from agent.sorting.engine import Engine


class Service:
    """One for each process. The crawler and the models are imported and started only when first asked for."""

    def __init__(self, db: Database, settings: Settings, stack: AsyncExitStack) -> None:
        self.db, self.settings = db, settings
        self._stack = stack
        self._starting = asyncio.Lock()
        self._presence: Presence | None = None
        self._crawler: Crawler | None = None
        self._engine: Engine | None = None

    async def presence(self) -> Presence:
        async with self._starting:
            self._presence = self._presence or await self._stack.enter_async_context(present(self.db))
        return self._presence

    async def crawler(self) -> "Crawler":
        if not self._crawler:
            from agent.crawl.crawler import Crawler
            from agent.service.gate import SharedGate

            gate = SharedGate(self.db, await self.presence(), self.settings.requests_per_host)
            async with self._starting:
                self._crawler = self._crawler or await self._stack.enter_async_context(Crawler(self.settings, gate))
        return self._crawler

    async def engine(self) -> "Engine":
        if not self._engine:
            await asyncio.to_thread(importlib.import_module, "agent.sorting.engine")  # too slow for the event loop
            from agent.sorting.engine import Engine

            self._engine = self._engine or Engine(self.db, self.settings)
        return self._engine

    def forget_models(self) -> None:
        if self._engine:
            self._engine.forget()

    async def has_workers(self) -> bool:
        """Whether a daemon or a worker is running on this store."""
        return await workers(self.db) > 0

    async def base_url(self) -> str:
        """The public address if one is set, else where the daemon last listened. It has no trailing slash."""
        known = self.settings.public_url or await self.db.setting("address")
        return known.rstrip("/") or local_url(*self.settings.address)


@dataclass(frozen=True)
class Account:
    """A user. Nothing reached through an account belongs to anybody else."""

    service: Service
    id: int

    @property
    def db(self) -> Database:
        return self.service.db

    async def profile(self) -> profiles.Profile:
        return await profiles.load(self.db, self.id)


@asynccontextmanager
async def open_service(settings: Settings, stop_after: bool = False) -> AsyncIterator[Service]:
    async with connect(settings, stop_after) as db, AsyncExitStack() as stack:
        yield Service(db, settings, stack)


def local_url(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"
