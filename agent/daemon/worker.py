"""Runs jobs as pydocket tasks. This is the only module that knows pydocket.

The store says what is due. Every worker's dispatcher leases due jobs and puts them on the docket; whichever
worker receives a task adopts its lease. So a task that is lost falls due again, and one that is delivered
twice runs once.
"""

import asyncio
import contextlib
import logging
import time
from collections.abc import AsyncIterator
from datetime import timedelta

from docket import Docket, Worker
from redis.exceptions import NoPermissionError, RedisError

from agent.daemon.runner import JobRunner
from agent.errors import StoreError
from agent.service import processes
from agent.service.context import Service
from agent.service.fetching import POLLS_AT_ONCE
from agent.store import database, jobs, presence, trouble
from agent.store.articles import batches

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
QUEUED_SECONDS = 10  # a job that no worker has adopted by then is dispatched again
IDLE_SECONDS, BUSY_SECONDS, OUTAGE_SECONDS, CHECK_SECONDS = 2, 0.05, 0.5, 600


class Dispatcher:
    def __init__(self, runner: JobRunner, docket: Docket) -> None:
        self.runner, self.docket, self.db, self.me = runner, docket, runner.service.db, runner.me
        self._connection = ""  # the one on which the store was last checked
        self._next_check = 0.0
        self._trouble, self._troubled_at = "", 0.0

    async def run(self) -> None:
        while not self.runner.stopping:
            self.me.woken.clear()
            cause, pause = "", OUTAGE_SECONDS
            if server := self.db.server:
                server.ensure_kept()
                cause = server.disk_trouble()
            try:
                if not cause:
                    await self._check_store()
                    pause = await self._dispatch()
            except (RedisError, OSError) as error:
                cause = trouble.explain(error, server)
            self._note(cause)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await self.me.woken.wait()

    def _note(self, cause: str) -> None:
        """Log each kind of trouble once. A round with nothing to write also succeeds, so wait to call it over."""
        kind, now = cause.partition(":")[0], time.monotonic()
        if cause:
            if kind != self._trouble:
                log.warning("Work is on hold. %s", cause)
            self._trouble, self._troubled_at = kind, now
        elif self._trouble and now - self._troubled_at > QUEUED_SECONDS + IDLE_SECONDS:
            log.info("Work is going on again")
            self._trouble = ""

    async def _check_store(self) -> None:
        """The server that answers after a restart may have other settings, or other data."""
        if (connection := self.me.name) == self._connection and time.monotonic() < self._next_check:
            return
        if refusals := (await database.risks(self.db)).refusals:
            raise StoreError(" ".join(refusals))
        if await database.check_format(self.db):
            log.error("Redis has lost the whole store. To get it back from a backup, see: newsieve restore --help")
        if connection != self._connection:
            await jobs.request(self.db, jobs.TIDY, [jobs.EVERYTHING])
        await self._drop_old_consumers()
        self._connection, self._next_check = connection, time.monotonic() + CHECK_SECONDS

    async def _drop_old_consumers(self) -> None:
        """pydocket leaves one for each process that ever ran. Redis makes a live one again when it next reads."""
        redis, group = self.db.redis, (self.docket.stream_key, self.docket.worker_group_name)
        if await redis.exists(self.docket.stream_key) and await redis.xinfo_groups(self.docket.stream_key):
            for consumer in await redis.xinfo_consumers(*group):
                if not consumer["pending"]:
                    await redis.xgroup_delconsumer(*group, consumer["name"])

    async def _dispatch(self) -> float:
        """Returns how long to wait for, unless woken."""
        await self.runner.give_back()
        backlog, pause = await jobs.backlog(self.db), float(IDLE_SECONDS)
        for kind, (limit, together) in LIMITS.items():
            if backlog[kind].due or backlog[kind].running:
                lease = await jobs.take(self.db, self.me, kind, limit=limit, seconds=QUEUED_SECONDS)
                for some in batches(lease.subjects, together):
                    await self.docket.add(self.runner.job)(kind, list(some), lease.token)
                if backlog[kind].due > len(lease.subjects) and kind in (jobs.POLL, jobs.SORT):
                    pause = BUSY_SECONDS
        return pause


async def _check_rights(db: database.Database, pattern: str) -> None:
    """pydocket would wait in silence for ever. An ACL allows a pattern only if it names that very one."""
    try:
        async with db.redis.pubsub() as subscription:
            await subscription.psubscribe(pattern)
            await subscription.get_message(timeout=30)
    except NoPermissionError:
        raise StoreError(f"The Redis user may not subscribe to {pattern}. Add &{pattern} to its ACL.") from None


def _is_not_an_outage(record: logging.LogRecord) -> bool:
    """The dispatcher reports those, once and without a traceback."""
    return not (record.exc_info and record.exc_info[1] and trouble.is_outage(record.exc_info[1]))


logging.getLogger("docket.worker").addFilter(_is_not_an_outage)


@contextlib.asynccontextmanager
async def working(service: Service, role: str = "worker") -> AsyncIterator[list[asyncio.Task[None]]]:
    """Do jobs while this context is open. The tasks that it yields end early only if they fail."""
    db = service.db
    url = f"{db.url}{'&' if '?' in db.url else '?'}max_connections={2 * TASKS_AT_ONCE}"
    rarely = timedelta(minutes=5)  # a heartbeat is a write to disk, and presence already shows who is alive
    async with (
        presence.present(db, worker=True) as me,
        Docket(db.key.docket(), url, heartbeat_interval=rarely, execution_ttl=timedelta(0)) as docket,
    ):
        await _check_rights(db, docket.key("cancel:*"))
        runner = JobRunner(service, me)
        me.on_loss, me.report = runner.on_loss, lambda: processes.this_one(role, runner.done)
        docket.register(runner.job)
        async with Worker(
            docket,
            name=me.name,
            concurrency=TASKS_AT_ONCE,
            reconnection_delay=timedelta(seconds=OUTAGE_SECONDS),
            minimum_check_interval=timedelta(seconds=1),
            scheduling_resolution=timedelta(minutes=1),  # no task is put on the docket before it is due
            schedule_automatic_tasks=False,
        ) as worker:
            tasks = [asyncio.create_task(worker.run_forever()), asyncio.create_task(Dispatcher(runner, docket).run())]
            try:
                await asyncio.sleep(0)  # a worker that has not begun would miss the request to stop
                yield tasks
            finally:
                runner.stop()
                await asyncio.wait(tasks[1:], timeout=IDLE_SECONDS)
                tasks[1].cancel()
