"""Health and counts."""

from dataclasses import dataclass

from agent.service.context import Account, Service
from agent.service.views import View
from agent.store import feeds, health, jobs, models, shelves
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
class StoreStatus(View):
    place: str
    articles: int
    feeds: int
    failing_feeds: int
    users: int
    due_polls: int
    redis_bytes: int
    problems: list[str]


async def of_store(service: Service) -> StoreStatus:
    """Counts over all users, for whoever runs the machine."""
    db, totals = service.db, await health.totals(service.db)
    place = str(service.settings.data_dir) if db.server else "your own Redis"
    due, _ = (await jobs.backlog(db))[jobs.POLL]
    return StoreStatus(
        place, totals.articles, totals.feeds, totals.failing_feeds, totals.users, due, totals.redis_bytes, []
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
        workers=await jobs.workers(db),
        url=await service.base_url(),
        problems=problems,
    )
