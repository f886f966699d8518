"""Getting work done now, for somebody who is waiting: polling every feed, and bringing sorting up to date."""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from agent.errors import SortingFailed
from agent.service import polling, work
from agent.service.context import Account, Service
from agent.service.views import View
from agent.store import feeds, jobs, models, profiles
from agent.store.articles import batches
from agent.store.records import Feed

Progress = Callable[[int, int], None]
POLLS_AT_ONCE = 512
NEWEST_AWAITED = 8000
PAUSE_SECONDS = 0.02


def _silent(done: int, total: int) -> None:
    pass


@dataclass(frozen=True, slots=True)
class Fetched(View):
    feeds: int
    failed: int
    new: int
    errors: list[str]


async def fetch(
    service: Service,
    account: Account | None = None,
    sort: bool = True,
    polled: Progress = _silent,
    sorted_: Progress = _silent,
) -> Fetched:
    """Poll every feed, or every one of a user's, due or not. Return when all is stored and sorted."""
    db = service.db
    ids = list(await feeds.subscriptions(db, account.id)) if account else await feeds.every_id(db)
    polls = asyncio.create_task(_poll_all(service, ids, polled))
    try:
        while sort and not polls.done():  # encode what has arrived while slower feeds are awaited
            if not await _help_with(service, jobs.PREPARE):
                await asyncio.wait([polls], timeout=PAUSE_SECONDS)
        results = await polls
    finally:
        polls.cancel()
    await jobs.request(db, jobs.TIDY, [jobs.EVERYTHING])
    await _help_with(service, jobs.TIDY)
    if sort:
        users = [account.id] if account else await profiles.every_id(db)
        await _settle(service, users, True, sorted_)
        while await _help_with(service, jobs.RETRAIN):
            await _settle(service, users, True, sorted_)
    errors = [f"{result.name}: {result.error}" for result in results if result.error]
    return Fetched(len(results), len(errors), sum(result.new for result in results), errors)


async def is_behind(account: Account) -> bool:
    """Whether articles are still waiting to be sorted for the user."""
    return bool(await jobs.outstanding(account.db, jobs.PREPARE, [jobs.EVERYTHING])) or bool(
        await _unsettled(account.service, [account.id], False)
    )


async def settle(account: Account, progress: Progress = _silent, thorough: bool = False) -> None:
    """Return once the user's lists reflect every change. Unless `thorough`, older articles may follow later."""
    await _settle(account.service, [account.id], thorough, progress)


async def _poll_all(service: Service, ids: Sequence[int], progress: Progress) -> list[polling.Polled]:
    me, room, results = await service.presence(), asyncio.Semaphore(POLLS_AT_ONCE), list[polling.Polled]()
    tasks: list[asyncio.Task[None]] = []

    async def poll(feed: Feed, lease: jobs.Lease) -> None:
        try:
            results.append(await polling.poll(service, feed, lease))
            progress(len(results), len(ids))
        finally:
            room.release()

    try:
        waiting = ids
        while waiting:
            busy: list[int] = []  # somebody else is polling these just now
            for some in batches(waiting, 32):
                lease = await jobs.take(service.db, me, jobs.POLL, subjects=some)
                busy += set(some).difference(lease.subjects)
                for feed in await feeds.load(service.db, lease.subjects):
                    await room.acquire()
                    tasks.append(asyncio.create_task(poll(feed, lease)))
            if waiting := busy:
                await asyncio.sleep(5 * PAUSE_SECONDS)
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
    return results


async def _settle(service: Service, users: Sequence[int], thorough: bool, progress: Progress) -> None:
    db, asked, started = service.db, users, time.time()
    total, latest = await models.fresh_count(db), int(await db.setting("articles") or 0)
    while await jobs.outstanding(db, jobs.PREPARE, [jobs.EVERYTHING]):
        if (oldest := await models.fresh(db, 1)) and oldest[0] > latest:
            break  # the rest arrived later
        progress(max(0, total - await models.fresh_count(db)), total)
        if not await _help_with(service, jobs.PREPARE):
            await asyncio.sleep(PAUSE_SECONDS)
    while users := await _unsettled(service, users, thorough):
        if not await _help_with(service, jobs.SORT, users[:16]):
            await asyncio.sleep(PAUSE_SECONDS)
    for (kind, subject), (when, problem) in (await jobs.problems(db)).items():
        if when >= started and (kind == jobs.PREPARE or (kind == jobs.SORT and subject in asked)):
            raise SortingFailed(f"Everything is stored, but sorting failed: {problem}")


async def _unsettled(service: Service, users: Sequence[int], thorough: bool) -> list[int]:
    busy = await jobs.outstanding(service.db, jobs.SORT, users)
    if thorough:
        return busy
    enough = NEWEST_AWAITED if await service.has_workers() else math.inf  # a worker goes on with the rest
    return [
        each.user
        for each in [await profiles.load(service.db, user) for user in busy]
        if each.pending
        or each.number("begun") < each.revision
        or (each.wants("all") and each.number("resorted") < enough)
    ]


async def _help_with(service: Service, kind: str, subjects: Sequence[int] | None = None) -> bool:
    """Do a job here if no worker is running. Return whether one was done."""
    if await service.has_workers():
        return False
    lease = await jobs.take(service.db, await service.presence(), kind, subjects=subjects)
    await work.perform(service, lease)
    return bool(lease.subjects)
