"""Health and counts."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from agent.service import processes
from agent.service.context import Account, Service
from agent.service.processes import Process
from agent.service.views import View
from agent.store import feeds, health, jobs, models, presence, profiles, shelves
from agent.store.records import ALL, MUTED


@dataclass(frozen=True, slots=True)
class Status(View):
    """`backlog` counts articles that are waiting to be sorted; `problems` are sentences."""

    TIMES = ("last_retrain",)

    user: str
    articles: int
    feeds: int
    failing_feeds: int
    unread: int
    categories: int
    feedback: int
    backlog: int
    last_retrain: float | None
    retrain_error: str | None
    encoder: str
    encoder_error: str | None
    workers: int
    url: str
    problems: list[str]


@dataclass(frozen=True, slots=True)
class Queue:
    """Of one kind of job. `late_seconds` is how long the first in line has been due."""

    due: int
    running: int
    late_seconds: float
    failing: int


@dataclass(frozen=True, slots=True)
class StoreStatus(View):
    place: str
    articles: int
    unprepared_articles: int
    received_articles: int
    feeds: int
    failing_feeds: int
    users: int
    has_encoder: bool
    jobs: dict[str, Queue]
    redis_bytes: int
    redis_resident_bytes: int
    processes: list[Process]
    problems: list[str]
    advice: list[str]

    def row(self, whole: bool = False) -> dict[str, Any]:
        return View.row(self) | {"processes": [process.row() for process in self.processes]}


async def may_see_store(account: Account) -> bool:
    """Counts over all users show when others subscribe and teach, so the operator says who may have them."""
    return account.id == await profiles.find(account.db, account.service.settings.metrics_user)


async def of_store(service: Service) -> StoreStatus:
    """Counts over all users, for whoever runs the machine."""
    db = service.db
    totals, server, late = await health.totals(db), await health.server(db), await health.lateness(db)
    failing = Counter(kind for kind, _ in await jobs.problems(db))
    return StoreStatus(
        place=str(service.settings.data_dir) if db.server else "your own Redis",
        articles=totals.articles,
        unprepared_articles=totals.unprepared,
        received_articles=totals.received,
        feeds=totals.feeds,
        failing_feeds=totals.failing_feeds,
        users=totals.users,
        has_encoder=not await db.setting("encoder_error"),
        jobs={kind: Queue(*counts, late[kind], failing[kind]) for kind, counts in (await jobs.backlog(db)).items()},
        redis_bytes=server.used_bytes,
        redis_resident_bytes=server.resident_bytes,
        processes=await processes.every(service),
        problems=server.problems,
        advice=server.advice,
    )


async def of(account: Account) -> Status:
    """Counts of the user's own feeds and articles."""
    db, service, profile = account.db, account.service, await account.profile()
    (listed, unread), (muted, _) = await shelves.counts(db, account.id, [ALL, MUTED])
    mine, failed = await feeds.subscriptions(db, account.id), await jobs.problems(db)
    relevant = {kind: text for (kind, subject), (_, text) in failed.items() if subject in (jobs.EVERYTHING, account.id)}
    encoder_error = await db.setting("encoder_error")
    problems = [f"The last {kind} job failed, and will be tried again: {text}" for kind, text in relevant.items()]
    problems += [f"Sorting by words alone. {encoder_error}"] if encoder_error else []
    return Status(
        user=profile.fields.get("name", ""),
        articles=listed + muted,
        feeds=len(mine),
        failing_feeds=len(mine.keys() & await health.failing_feeds(db)),
        unread=unread,
        categories=len(profile.categories),
        feedback=await health.feedback_count(db, account.id),
        backlog=profile.pending + min(await models.fresh_count(db), listed),
        last_retrain=profile.number("trained") or None,
        retrain_error=relevant.get(jobs.RETRAIN),
        encoder=service.settings.encoder,
        encoder_error=encoder_error or None,
        workers=await presence.workers(db),
        url=await service.base_url(),
        problems=problems,
    )
