import os

import aiohttp
import pytest
from prometheus_client.parser import text_string_to_metric_families

from agent.daemon.worker import working
from agent.service import access, fetching, subscriptions
from agent.web.server import serving
from tests.support.household import furnish
from tests.support.processes import eventually


@pytest.fixture
async def scrape(service):
    async def get(token):
        async with aiohttp.request("GET", f"{url}/metrics", headers={"Authorization": f"Bearer {token}"}) as response:
            return response.status, await response.text()

    async with serving(service) as url:
        yield get


def samples(text):
    found = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    return {(s.name.removeprefix("newsieve_"), s.labels.get("kind", s.labels.get("role"))): s.value for s in found}


async def test_metrics_count_the_store_and_its_workers_and_name_nobody(service, site, scrape):
    home = await furnish(service, site)
    site.serve("/private", status=500)
    await fetching.fetch(service, sort=False)
    before = samples((await scrape(home.token))[1])
    counts = [before[name, None] for name in ("articles", "unprepared_articles", "feeds", "failing_feeds", "users")]
    assert counts == [5, 5, 2, 1, 2]
    assert (before["jobs_due", "prepare"], before["processes", "worker"]) == (1, 0)

    async def prepared():
        text = (await scrape(home.token))[1]
        found = samples(text)
        return found.get(("process_jobs_total", "prepare")) and not found["unprepared_articles", None] and text

    async with working(service):
        text = await eventually(prepared)
    after = samples(text)
    assert (after["processes", "daemon"], after["processes", "worker"]) == (0, 1)
    assert after["process_resident_bytes", "worker"] > after["redis_bytes", None] > 0
    assert not [word for word in ('"ann"', '"me"', "Sport", "127.0.0.1", "redis://") if word in text]


async def test_only_the_chosen_users_tokens_may_read_metrics(service, site, scrape):
    home = await furnish(service, site)
    assert (await scrape("guess"))[0] == 401
    status, text = await scrape(await access.add_token(home.ann, "curious"))
    assert (status, "newsieve_articles" in text) == (403, False)


async def test_status_shows_backlog_failing_feeds_and_memory(service, site, newsieve):
    home = await furnish(service, site)
    site.serve("/private", status=500)
    await fetching.fetch(service, sort=False)
    await subscriptions.refresh(home.ann)
    text = (await newsieve.run("status")).out
    assert all(part in text for part in ("not running", "2, 1 failing", "1 poll, ", "Last retrain", "MB Redis"))
    async with working(service):
        [row] = await newsieve("status")
    assert [(process["role"], process["pid"]) for process in row["processes"]] == [("worker", os.getpid())]
