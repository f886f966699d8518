"""Does the jobs that reach this worker, for as long as it holds their leases."""

import asyncio
import contextlib
import logging
import time
from collections import Counter

from redis.exceptions import RedisError

from agent.service import work
from agent.service.context import Service
from agent.store import jobs, trouble
from agent.store.jobs import Lease
from agent.store.presence import Presence, new_token

log = logging.getLogger(__name__)

RENEW_SECONDS = jobs.LEASE_SECONDS / 4
FAULT_SECONDS = 60  # before a job is tried again after a fault of our own


class JobRunner:
    def __init__(self, service: Service, me: Presence) -> None:
        self.service, self.db, self.me = service, service.db, me
        self.done: Counter[str] = Counter()
        self.stopping = False
        self._running: set[asyncio.Task[None]] = set()
        self._interrupted: list[tuple[Lease, float]] = []

    async def job(self, kind: str, subjects: list[int], token: str) -> None:
        """The one docket task."""
        if self.stopping:
            return
        lease = Lease(kind, subjects, new_token())
        task = asyncio.create_task(self._perform(Lease(kind, subjects, token), lease))
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        while not (await asyncio.wait([task], timeout=RENEW_SECONDS))[0]:
            with contextlib.suppress(RedisError, OSError):
                await jobs.adopt(self.db, self.me, lease, lease.token)

    async def give_back(self) -> None:
        """Make the jobs that were cut short due again."""
        while self._interrupted:
            await jobs.give_back(self.db, *self._interrupted[0])
            del self._interrupted[0]

    def on_loss(self) -> None:
        """The leases have ended with the connection, and the data that comes back may be older than our caches."""
        log.warning("The connection to Redis was lost. Work in hand will be done again.")
        self._drop_work()
        self.service.forget_models()

    def stop(self) -> None:
        """Take no more work. What was in hand goes to others when this process leaves."""
        self.stopping = True
        self._drop_work()

    def _drop_work(self) -> None:
        self.me.woken.set()
        for task in self._running:
            task.cancel()

    async def _perform(self, offered: Lease, lease: Lease) -> None:
        try:
            await self.me.connected.wait()
            adopted = await jobs.adopt(self.db, self.me, offered, lease.token)
            await work.perform(self.service, adopted)
            self.done[lease.kind] += len(adopted.subjects)
        except Exception as error:
            if not (outage := trouble.is_outage(error)):
                log.exception("A %s job failed", lease.kind)
            again = time.time() + (0 if outage else FAULT_SECONDS)
            self._interrupted += [(offered, again), (lease, again)]
        if lease.kind == jobs.RETRAIN:
            self.me.woken.set()
