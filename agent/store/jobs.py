"""Which jobs are due, and leases that give each to one process at a time.

A job is asked for in the same atomic step as the change that calls for it, so a crash cannot lose it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from agent.store.database import Database
from agent.store.presence import Presence, new_token

POLL, PREPARE, SORT, RETRAIN, TIDY = KINDS = ("poll", "prepare", "sort", "retrain", "tidy")
RESTORE = "restore"  # never due: its lease keeps two restores apart
EVERYTHING = 0  # the subject of jobs that are about the whole store
LEASE_SECONDS = 600


@dataclass(frozen=True)
class Lease:
    kind: str
    subjects: list[int]
    token: str


class Backlog(NamedTuple):
    due: int
    running: int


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
    """Take over what is left of a lease, under a new token. With its own token, this renews it."""
    terms = {"old": lease.token, "token": token, "owner": me.name, "seconds": LEASE_SECONDS}
    return Lease(lease.kind, await db.run("adopt", kind=lease.kind, subjects=lease.subjects, **terms), token)


async def finish(
    db: Database, lease: Lease, subjects: Sequence[int], again: float | None = None, problem: str = ""
) -> None:
    """End jobs. `problem` says why they failed, and is kept until they next succeed."""
    await db.run("finish", kind=lease.kind, subjects=subjects, token=lease.token, again=again, problem=problem)


async def give_back(db: Database, lease: Lease, again: float) -> None:
    """Make whatever is left of a lease due again."""
    await finish(db, lease, lease.subjects, again)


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


async def backlog(db: Database) -> dict[str, Backlog]:
    """By kind of job."""
    return {kind: Backlog(*row) for kind, row in zip(KINDS, await db.run("backlog", kinds=KINDS), strict=True)}
