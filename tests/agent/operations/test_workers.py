"""Workers on one store. Most run in this process, each with connections, caches and leases of its own."""

import asyncio
import contextlib
import logging
import sys
import time

import aiohttp
import pytest
from aiohttp import web

from agent.daemon.worker import working
from agent.service import categories, fetching, subscriptions, teaching, users
from agent.service.context import open_service
from agent.settings import Settings
from agent.store import hosts, jobs, models, presence
from tests.benchmarks import faults
from tests.support.fleet import keeper_of, redis_of
from tests.support.news import follow, listed, story
from tests.support.newsroom import Newsroom
from tests.support.processes import Newsieve, eventually, free_port, keys_under, redis_server
from tests.support.publisher import hang, rss


@contextlib.asynccontextmanager
async def worker(settings):
    async with open_service(settings) as service, working(service):
        yield service


async def subscribe(account, url):
    await subscriptions.import_opml(account, f'<opml><body><outline xmlUrl="{url}"/></body></opml>'.encode())


async def test_a_short_fault_run_loses_and_doubles_nothing(data_dir):
    report = await faults.run(data_dir, kills=10, seed=1, pause=0.8, workers=1)
    assert report.faults == []
    assert set(report.kills) == {"daemon", "worker 1", "redis", "keeper"}
    assert report.acknowledged > 5


async def test_workers_and_a_fetch_keep_to_one_poll_a_feed_and_to_the_host_limit(configured, account, site):
    settings = Settings(**configured, min_poll_minutes=0.001, max_poll_minutes=0.001)
    newsroom = Newsroom(site, [], feeds=8, delay=0.1)
    await subscriptions.import_opml(account, newsroom.opml)
    async with worker(settings), worker(settings):
        for _ in range(3):
            await subscriptions.refresh(account)
            assert (await fetching.fetch(account.service, sort=False)).failed == 0
    assert newsroom.polls > 24
    assert (newsroom.overlaps, site.most_at_once) == (0, settings.requests_per_host)


async def test_each_worker_sees_feedback_that_another_has_handled(service, account, site):
    await categories.add(account, "Folder")
    await follow(account, site, "/paper", story(1, "Otters return to the Wendle"), story(2, "Bank raises rates"))
    ids = {title: article.id for title, article in (await listed(account)).items()}
    async with open_service(service.settings) as second:
        turns = [(second, ids["Bank raises rates"]), (service, ids["Otters return to the Wendle"]), (second, None)]
        for taught, (process, article) in zip([1, 2, 1], turns, strict=True):
            await (teaching.move(account, article, ["Folder"]) if article else teaching.undo(account))
            await fetching.settle(await users.account(process, "me"))
            for each in service, second:
                async with (await each.engine()).trainer.using(await account.profile()) as model:
                    assert len(model.lessons) == taught


async def test_a_worker_that_has_lost_its_lease_cannot_undo_a_move(account, site):
    await categories.add(account, "Folder")
    await follow(account, site, "/paper", story(1, "One"))
    stale, article = await account.profile(), (await listed(account))["One"].id
    await teaching.move(account, article, ["Folder"])
    await fetching.settle(account)
    await models.file(account.db, account.id, stale.revision, {int(article): ["unsorted"]}, None)
    assert list(await listed(account, "Folder")) == ["One"]


async def test_leases_and_host_slots_end_with_their_holder_and_no_sooner(service):
    db, me = service.db, await service.presence()
    await jobs.request(db, jobs.SORT, [7])
    async with presence.present(db) as other:
        first = await jobs.take(db, other, jobs.SORT)
        assert (await hosts.enter(db, other, "host", 1))[0]
        assert (first.subjects, (await jobs.take(db, me, jobs.SORT, subjects=[7])).subjects) == ([7], [])
        assert not (await hosts.enter(db, me, "host", 1))[0]

    async def taken():
        return (await jobs.take(db, me, jobs.SORT)).subjects

    assert await eventually(taken, 5) == [7]
    assert (await hosts.enter(db, me, "host", 1))[0]
    await jobs.finish(db, first, [7])
    assert await jobs.outstanding(db, jobs.SORT, [7]) == [7]


async def test_workers_that_have_gone_leave_nothing_to_pile_up(service):
    async def idle():
        return not await jobs.outstanding(service.db, jobs.TIDY, [jobs.EVERYTHING])

    left = []
    for _ in range(3):
        await jobs.request(service.db, jobs.TIDY, [jobs.EVERYTHING])
        async with worker(service.settings):
            await eventually(idle)
        consumers = await service.db.redis.xinfo_consumers(f"{service.db.key.docket()}:stream", "docket-workers")
        assert len(consumers) <= 1
        left.append(keys_under(service.settings.redis_url, service.settings.key_prefix))
    assert left[0] == left[-1]


@pytest.mark.parametrize("durable", ["yes", "no"])
async def test_a_worker_rides_out_the_restart_of_an_outside_redis(tmp_path, site, durable, caplog):
    async def answer(request):
        return web.Response(text=rss(story(1, "One"))) if restarted else await hang(request)

    url, port, restarted = site.route("/paper", answer), free_port(), False
    async with contextlib.AsyncExitStack() as stack:
        with redis_server(tmp_path, "--appendonly", durable, "--appendfsync", "always", port=port) as address:
            service = await stack.enter_async_context(worker(Settings(redis_url=address, allowed_networks="127.0.0.1")))
            await subscribe(await users.account(service, "me"), url)
            await eventually(lambda: site.requests)
        await eventually(lambda: "Work is on hold" in caplog.text)
        restarted = True
        stack.enter_context(redis_server(tmp_path, "--appendonly", durable, port=port))
        await eventually(lambda: is_back(service))
        if durable == "no":
            await eventually(lambda: "lost the whole store" in caplog.text)
            await subscribe(await users.account(service, "me"), url)
        account = await users.account(service, "me")
        assert list(await eventually(lambda: listed(account), 15)) == ["One"]
    assert not [record for record in caplog.records if record.exc_info and record.levelno >= logging.ERROR]


async def is_back(service):
    with contextlib.suppress(Exception):
        return await service.has_workers() and await service.db.redis.ping()


async def test_sigterm_ends_the_daemon_and_its_redis_at_once_during_hanging_polls(data_dir, site, tmp_path):
    newsieve = Newsieve(data_dir=data_dir, allowed_networks="127.0.0.1")
    with (tmp_path / "log").open("w") as log:
        async with newsieve.daemon(log) as daemon:
            keeper_of(data_dir).kill()
            async with open_service(Settings(data_dir=data_dir)) as service:
                for number in range(10):
                    await subscribe(await users.account(service, "me"), site.route(f"/{number}", hang))
            await eventually(lambda: len(site.requests) == 4 and keeper_of(data_dir))
            async with aiohttp.ClientSession() as idle, idle.get(f"{daemon.url}/healthz"):
                started = time.monotonic()
                daemon.terminate()
                assert await asyncio.wait_for(daemon.wait(), 30) == 0
    assert time.monotonic() - started < 15  # a hanging poll lasts 20 s
    assert redis_of(data_dir) is None
    assert (tmp_path / "log").read_text().splitlines()[-1].endswith("Stopping")


ENDLESS_FIT = """
import time
from agent.cli.app import main
from classifiers.sorter import Sorter
Sorter.fit = lambda *_: print("fitting", flush=True) or time.sleep(3600)
main()
"""


async def test_sigterm_does_not_wait_for_a_retrain_which_is_left_for_the_next_worker(account, newsieve):
    await categories.add(account, "Folder")
    await jobs.request(account.db, jobs.RETRAIN, [account.id])
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", ENDLESS_FIT, "worker", env=newsieve.env, stdout=asyncio.subprocess.PIPE
    )
    try:
        assert await asyncio.wait_for(process.stdout.readline(), 60) == b"fitting\n"
    finally:
        process.terminate()
    assert await asyncio.wait_for(process.wait(), 30) == 0
    assert (await jobs.take(account.db, await account.service.presence(), jobs.RETRAIN)).subjects == [account.id]
