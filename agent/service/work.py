"""The background jobs. Workers run them as tasks; with no worker running, a command runs the same code itself."""

import asyncio
import logging
import time

from redis.exceptions import RedisError

from agent.service import polling
from agent.service.context import Service
from agent.store import articles, feeds, jobs, models, profiles, restoring, shelves, snapshots
from agent.store.jobs import Lease
from agent.store.records import ALL, MUTED, Feed
from classifiers.errors import ClassifierError

log = logging.getLogger(__name__)

RETRY_SECONDS = {jobs.PREPARE: 60, jobs.SORT: 60, jobs.RETRAIN: 600, jobs.TIDY: 600}


async def perform(service: Service, lease: Lease) -> None:
    """Do every job of a lease and end it. A job that fails is noted for `status` and tried again later."""
    if lease.kind == jobs.POLL:
        tasks = [_poll(service, feed, lease) for feed in await feeds.load(service.db, lease.subjects)]
    else:
        tasks = [_attempt(service, lease, subject) for subject in lease.subjects]
    for result in await asyncio.gather(*tasks, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result


async def _poll(service: Service, feed: Feed, lease: Lease) -> None:
    polled = await polling.poll(service, feed, lease)
    if polled.error and polled.error != feed.state.get("error"):
        log.warning("%s: %s", polled.name, polled.error)
    elif polled.new:
        log.info("%s: %d new", polled.name, polled.new)


async def _attempt(service: Service, lease: Lease, subject: int) -> None:
    job = {jobs.PREPARE: _prepare, jobs.SORT: _sort, jobs.RETRAIN: _retrain, jobs.TIDY: _tidy}[lease.kind]
    problem = ""
    try:
        again = await job(service, subject)
    except RedisError:
        raise
    except Exception as error:
        problem, again = str(error) or type(error).__name__, time.time() + RETRY_SECONDS[lease.kind]
        log.error("The %s job failed: %s", lease.kind, problem, exc_info=not isinstance(error, ClassifierError))
    await jobs.finish(service.db, lease, [subject], again, problem)


async def _prepare(service: Service, _: int) -> None:
    if await models.fresh_count(service.db):
        await (await service.engine()).intake.step()


async def _sort(service: Service, user: int) -> float | None:
    profile = await profiles.load(service.db, user)
    if not profile.pending and not any(total for total, _ in await shelves.counts(service.db, user, [ALL, MUTED])):
        await profiles.note(service.db, user, swept=profile.revision, begun=profile.revision)
        return None
    return time.time() if await (await service.engine()).router.step(profile) else None


async def _retrain(service: Service, user: int) -> None:
    await (await service.engine()).trainer.retrain(user)


async def _retention_days(service: Service) -> float:
    """A process that was started without the setting must not cut short a longer retention that somebody chose."""
    days = service.settings.retention_days
    if "retention_days" in service.settings.model_fields_set:
        await service.db.remember("retention_days", str(days))
    return max(days, float(await service.db.setting("retention_days") or 0))


async def _tidy(service: Service, _: int) -> float:
    retention = await _retention_days(service) * 86400
    if removed := await articles.expire(service.db, time.time() - retention):
        log.info("Retention removed %d articles", removed)
    if await articles.index_is_thinned(service.db):
        from agent.store import index

        await index.compact(service.db)
    await profiles.finish_removals(service.db)
    await snapshots.clear(service.db)
    if await restoring.was_begun(service.db):
        await restoring.clear_abandoned(service.db, await service.presence())
    return time.time() + min(3600, retention / 10)
