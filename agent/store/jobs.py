"""Which jobs are due, and leases that give each to one process at a time.

A job is asked for in the same atomic step as the change that calls for it, so a crash cannot lose it.
A process proves that it is alive by staying subscribed to a channel, which needs no heartbeat writes.
"""

import asyncio
import contextlib
import secrets
import time
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import Any

from redis.exceptions import RedisError

from agent.store.database import Database

POLL, PREPARE, SORT, RETRAIN, TIDY = KINDS = ("poll", "prepare", "sort", "retrain", "tidy")
EVERYTHING = 0  # the subject of jobs that are about the whole store
LEASE_SECONDS = 600


@dataclass(frozen=True)
class Lease:
    kind: str
    subjects: list[int]
    token: str


class Presence:
    """This process, as others see it. `woken` is set when a job falls due, if it listens for work."""

    def __init__(self) -> None:
        self.name = secrets.token_hex(6)
        self.woken = asyncio.Event()


@contextlib.asynccontextmanager
async def present(db: Database, worker: bool = False) -> AsyncIterator[Presence]:
    me = Presence()
    channels = [db.key.alive(me.name), *([db.key.wake()] if worker else [])]
    async with db.redis.pubsub() as subscription:
        await subscription.subscribe(*channels)
        for _ in channels:
            await subscription.get_message(timeout=30)
        listener = asyncio.create_task(_listen(subscription, me))
        try:
            yield me
        finally:
            while not listener.done():  # a read of a subscription can swallow one cancellation
                listener.cancel()
                await asyncio.wait([listener], timeout=0.1)


async def _listen(subscription: Any, me: Presence) -> None:
    while True:
        try:
            if await subscription.get_message(timeout=30):  # reconnects, and subscribes again
                me.woken.set()
        except (RedisError, OSError):
            await asyncio.sleep(0.1)


def new_token() -> str:
    return secrets.token_hex(6)


async def workers(db: Database) -> int:
    """How many daemons and workers are running."""
    return int((await db.redis.pubsub_numsub(db.key.wake()))[0][1])


async def request(db: Database, kind: str, subjects: Sequence[int], at: float | None = None) -> None:
    """Make jobs due now, or at `at`, unless they are due sooner."""
    await db.run("request", kind=kind, subjects=subjects, at=at)


async def take(
    db: Database,
    me: Presence,
    kind: str,
    *,
    limit: int = 1,
    subjects: Sequence[int] | None = None,
    seconds: float = LEASE_SECONDS,
) -> Lease:
    """Lease due jobs, or the given ones whether due or not. Those that somebody is doing are left out."""
    token = new_token()
    taken = await db.run("take", kind=kind, limit=limit, subjects=subjects, token=token, owner=me.name, seconds=seconds)
    return Lease(kind, [int(subject) for subject in taken], token)


async def adopt(db: Database, me: Presence, lease: Lease, token: str) -> Lease:
    """Take over, under a new token, what is left of a lease that a dispatcher took."""
    terms = {"old": lease.token, "token": token, "owner": me.name, "seconds": LEASE_SECONDS}
    return Lease(lease.kind, await db.run("adopt", kind=lease.kind, subjects=lease.subjects, **terms), token)


async def finish(
    db: Database, lease: Lease, subjects: Sequence[int], again: float | None = None, problem: str = ""
) -> None:
    """End jobs. `problem` says why they failed, and is kept until they next succeed."""
    await db.run("finish", kind=lease.kind, subjects=subjects, token=lease.token, again=again, problem=problem)


async def give_back(db: Database, lease: Lease) -> None:
    """Make whatever is left of a lease due again."""
    await db.run("finish", kind=lease.kind, subjects=lease.subjects, token=lease.token, again=time.time(), problem="")


async def outstanding(db: Database, kind: str, subjects: Sequence[int]) -> list[int]:
    """Those whose job is due or running."""
    return await db.run("outstanding", kind=kind, subjects=subjects)


async def problems(db: Database) -> dict[tuple[str, int], tuple[float, str]]:
    """By kind and subject, when and why a job last failed."""
    found = {}
    for job, problem in (await db.redis.hgetall(db.key.problems())).items():
        (kind, subject), (when, text) = job.decode().split(), problem.decode().split(" ", 1)
        found[kind, int(subject)] = float(when), text
    return found


async def backlog(db: Database) -> dict[str, tuple[int, int]]:
    """For each kind of job, how many are due and how many are running."""
    return {
        kind: (due, running) for kind, (due, running) in zip(KINDS, await db.run("backlog", kinds=KINDS), strict=True)
    }
