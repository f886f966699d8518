"""Kill the daemon, two workers, Redis and its keeper at random while articles and feedback flow, then audit.

    python -m tests.benchmarks.faults --kills 200 --seed 1

The seed fixes who is killed and the pauses between, not what each process is doing at that moment. The articles
are made from the demo's sample newspaper. The exit status is 1 if anything is missing or doubled.
"""

import argparse
import asyncio
import contextlib
import random
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from redis.exceptions import RedisError

from agent.demo import newspaper
from agent.service import reading, search
from agent.service.context import open_service
from agent.settings import Settings
from agent.store import feedback, health, jobs, profiles, shelves
from agent.store.records import ALL
from tests.support.fleet import Fleet, Reader
from tests.support.newsroom import Newsroom
from tests.support.processes import eventually
from tests.support.publisher import Publisher

FEEDS, ARTICLES_A_SECOND = 12, 5
BUSY = {"min_poll_minutes": 0.03, "max_poll_minutes": 0.05, "retrain_after": 10}


@dataclass
class Report:
    kills: Counter
    articles: int
    polls: int
    acknowledged: int
    doubtful: int
    faults: list[str]


async def run(data_dir, kills, seed, pause=2.0, workers=2):
    """`pause` is the mean time between kills."""
    chance, texts = random.Random(seed), [(each.title, each.text) for each in newspaper.articles()]
    fleet, killed = Fleet(data_dir, workers, **BUSY), Counter()
    async with Publisher() as site, open_service(Settings(**fleet.settings), stop_after=True) as service:
        newsroom = Newsroom(site, texts, FEEDS, delay=0.4, seed=seed)
        readers = [await Reader.join(service, name, newsroom, fleet.url, seed) for name in ("ann", "bo")]
        async with fleet:
            async with asyncio.TaskGroup() as group:
                flow = [newsroom.keep_publishing(ARTICLES_A_SECOND), *(each.keep_reading(0.3) for each in readers)]
                tasks = list(map(group.create_task, flow))
                victims = [*fleet.roles, "redis", "redis", "keeper"]
                while killed.total() < kills:
                    await news_and_feedback(readers)
                    for victim in chance.sample(victims, len(victims))[: kills - killed.total()]:
                        await asyncio.sleep(chance.expovariate(1 / pause))
                        await eventually(partial(fleet.kill, victim))
                        killed[victim] += 1
                for task in tasks:
                    task.cancel()
            with contextlib.suppress(AssertionError):  # the audit says what is amiss
                await eventually(lambda: is_settled(service.db, readers, len(newsroom.titles)), 120)
        faults = [fault for reader in readers for fault in await audit(reader, newsroom.titles)]
        stored = await health.totals(service.db)
        faults += [f"the job {job} is failing: {why}" for job, (_, why) in (await jobs.problems(service.db)).items()]
    faults += [f"{stored.articles} articles are stored"] * (stored.articles != len(newsroom.titles))
    faults += [f"{stored.failing_feeds} feeds are failing"] * bool(stored.failing_feeds)
    faults += [f"a feed was polled twice at once, {newsroom.overlaps} times"] * bool(newsroom.overlaps)
    faults += [f"the {name} ended by itself with status {status}" for name, status in fleet.crashes]
    acts = sum(each.acknowledged for each in readers), sum(len(each.doubtful) for each in readers)
    return Report(killed, len(newsroom.titles), newsroom.polls, *acts, faults)


async def news_and_feedback(readers):
    """Wait for both to flow, or on a busy machine every kill would hit a process that is still starting."""
    before = [(len(reader.ids), reader.acknowledged) for reader in readers]
    for reader, (listed, acknowledged) in zip(readers, before, strict=True):
        await eventually(lambda r=reader, a=listed, b=acknowledged: len(r.ids) > a and r.acknowledged > b, 180)


async def is_settled(db, readers, published):
    with contextlib.suppress(RedisError):
        totals, ids = await health.totals(db), [each.account.id for each in readers]
        stored = totals.articles >= published and not totals.unprepared
        return stored and not await jobs.outstanding(db, jobs.SORT, ids)


async def audit(reader, published):
    account, db = reader.account, reader.account.db
    ids, _ = await shelves.page(db, account.id, ALL, limit=10**6)
    found = {article.id: article for article in await reading.load(account, ids)}
    copies, logged = Counter(a.title for a in found.values()), Counter()
    logged.update(str(entry.article) for entry in await feedback.latest(db, account.id, 10**6))
    faults = [f"{title!r} is stored {copies[title]} times" for title in published if copies[title] != 1]
    faults += [f"article {article.id} was never sorted" for article in found.values() if not article.shelves]
    faults += ["articles are still waiting to be sorted"] * bool((await profiles.load(db, account.id)).pending)
    for article in found.values():
        if reader.ids[article.title] - {article.id}:
            faults.append(f"article {article.id} was listed before as {reader.ids[article.title]}")
        if [hit.id for hit in (await search.by_words(account, article.title.split()[-1])).articles] != [article.id]:
            faults.append(f"a search does not find article {article.id} exactly once")
        action = reader.done.get(article.id, ("nothing",))
        if article.id in reader.doubtful:
            faults += [f"feedback on article {article.id} is doubled"] * (logged[article.id] > 1)
        elif (state := _state(article, logged[article.id])) != _expected(*action):
            faults.append(f"after {action}, article {article.id} is {state}")
    return faults + [f"article {each} is gone" for each in reader.done.keys() - found.keys()]


def _state(article, logged):
    return article.categories if article.placed else None, article.opinion, article.starred, article.read, logged


def _expected(verb, *category):
    return list(category) or None, "like" * (verb == "like"), verb == "star", verb == "read", verb in ("move", "like")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--pause", type=float, default=2.0, help="mean seconds between kills")
    parser.add_argument("--data-dir", type=Path, help="an empty folder, to keep the store and fleet.log")
    given, started = parser.parse_args(), time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        report = asyncio.run(run((given.data_dir or Path(folder)).resolve(), given.kills, given.seed, given.pause))
    print(f"{report.kills.total()} kills in {time.monotonic() - started:.0f} s: {dict(sorted(report.kills.items()))}")
    print(f"{report.articles:,} articles, {report.polls:,} polls, {report.acknowledged:,} acknowledged actions")
    print(f"{report.doubtful} actions got no answer")
    print("\n".join(report.faults) or "Nothing is missing or doubled.")
    sys.exit(bool(report.faults))


if __name__ == "__main__":
    main()
