"""Runs jobs as pydocket tasks. This is the only module that knows pydocket.

The store says what is due. Every worker's dispatcher leases due jobs and puts them on the docket; whichever
worker receives a task adopts its lease. So a task that is lost falls due again, and one that is delivered
twice runs once.
"""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator
from datetime import timedelta

from docket import Docket, Worker
from redis.exceptions import RedisError

from agent.service import work
from agent.service.context import Service
from agent.service.fetching import POLLS_AT_ONCE
from agent.store import jobs
from agent.store.articles import batches
from agent.store.jobs import Lease, Presence

log = logging.getLogger(__name__)

# For each kind of job: how many may run at once for each worker, and how many share a task.
LIMITS = {
    jobs.PREPARE: (1, 1),
    jobs.SORT: (32, 8),
    jobs.POLL: (POLLS_AT_ONCE, 32),
    jobs.RETRAIN: (1, 1),
    jobs.TIDY: (1, 1),
}
TASKS_AT_ONCE = sum(limit for limit, _ in LIMITS.values())
QUEUED_SECONDS = 20  # a job that no worker has adopted by then is dispatched again
IDLE_SECONDS, BUSY_SECONDS, OUTAGE_SECONDS = 2, 0.05, 0.5


class JobRunner:
    def __init__(self, service: Service, me: Presence, docket: Docket) -> None:
        self.service, self.db, self.me, self.docket = service, service.db, me, docket
        self._running: set[asyncio.Task[None]] = set()
        self._interrupted: list[Lease] = []
        self._stopping = False

    async def job(self, kind: str, subjects: list[int], token: str) -> None:
        """The one docket task."""
        if not self._stopping:
            task = asyncio.create_task(self._perform(Lease(kind, subjects, token)))
            self._running.add(task)
            task.add_done_callback(self._running.discard)
            await asyncio.wait([task])

    async def dispatch(self) -> None:
        outage = False
        while not self._stopping:
            self.me.woken.clear()
            try:
                pause = await self._dispatch_once()
                if outage:
                    log.info("Redis is back")
                outage = False
            except (RedisError, OSError) as error:
                cause = self.db.server and self.db.server.failure()
                if not outage:
                    log.warning("Redis is not available, so work is on hold: %s", cause or error)
                if self.db.server:
                    self.db.server.ensure_kept()
                outage, pause = True, OUTAGE_SECONDS
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await self.me.woken.wait()

    def stop(self) -> None:
        """Drop the work in hand. Its leases end with this process, and others take it up."""
        self._stopping = True
        self.me.woken.set()
        for task in self._running:
            task.cancel()

    async def _dispatch_once(self) -> float:
        while self._interrupted:
            await jobs.give_back(self.db, self._interrupted[-1])
            self._interrupted.pop()
        backlog, pause = await jobs.backlog(self.db), float(IDLE_SECONDS)
        for kind, (limit, together) in LIMITS.items():
            due, running = backlog[kind]
            if due or running:
                lease = await jobs.take(self.db, self.me, kind, limit=limit, seconds=QUEUED_SECONDS)
                self._interrupted.append(lease)
                for some in batches(lease.subjects, together):
                    await self.docket.add(self.job)(kind, list(some), lease.token)
                self._interrupted.remove(lease)
                if due > len(lease.subjects) and kind in (jobs.POLL, jobs.SORT):
                    pause = BUSY_SECONDS
        return pause

    async def _perform(self, offered: Lease) -> None:
        lease = Lease(offered.kind, offered.subjects, jobs.new_token())
        try:
            await work.perform(self.service, await jobs.adopt(self.db, self.me, offered, lease.token))
        except Exception as error:
            if not isinstance(error, RedisError | OSError):
                log.exception("A %s job failed", lease.kind)
                await asyncio.sleep(IDLE_SECONDS)
            self._interrupted += [offered, lease]
        if offered.kind == jobs.RETRAIN:
            self.me.woken.set()


@contextlib.asynccontextmanager
async def working(service: Service) -> AsyncIterator[list[asyncio.Task[None]]]:
    """Do jobs while this context is open. The tasks that it yields end early only if they fail."""
    db, me = service.db, await service.presence(worker=True)
    url = f"{db.url}{'&' if '?' in db.url else '?'}max_connections={2 * TASKS_AT_ONCE}"
    rarely = timedelta(minutes=5)  # a heartbeat is a write to disk, and presence already shows who is alive
    async with Docket(db.key.docket(), url, heartbeat_interval=rarely, execution_ttl=timedelta(0)) as docket:
        runner = JobRunner(service, me, docket)
        docket.register(runner.job)
        await jobs.request(db, jobs.TIDY, [jobs.EVERYTHING])
        async with Worker(
            docket,
            name=me.name,
            concurrency=TASKS_AT_ONCE,
            reconnection_delay=timedelta(seconds=OUTAGE_SECONDS),
            minimum_check_interval=timedelta(seconds=1),
            scheduling_resolution=timedelta(minutes=1),  # no task is put on the docket before it is due
            schedule_automatic_tasks=False,
        ) as worker:
            tasks = [asyncio.create_task(worker.run_forever()), asyncio.create_task(runner.dispatch())]
            try:
                yield tasks
            finally:
                runner.stop()
                await asyncio.wait(tasks[1:], timeout=IDLE_SECONDS)
