"""Time polling in the running daemon, with its durable private Redis. The publishers share its cores.

    python -m tests.benchmarks.polling CORPUS.jsonl.gz [--only unchanged|hanging|latency]

unchanged  10,000 feeds on 1,000 hosts, all due at once and all answering 304
hanging    until 800 feeds of 10 articles are stored: alone, then with 200 feeds that hang
latency    from a poll's answer to its article being in the category's Atom feed, with 4,000 already sorted
"""

import argparse
import asyncio
import time
from pathlib import Path
from subprocess import DEVNULL

import aiohttp

from agent.service import categories, fetching, rules, subscriptions
from agent.store import health, jobs
from tests.benchmarks.filling import read_corpus
from tests.benchmarks.harness import EIGHT, hosts, private_store, seconds, spread, subscribe
from tests.support.news import story
from tests.support.processes import eventually
from tests.support.publisher import hang, rss


def feed_of(rows, first):
    return rss(*(story(first + number, *row) for number, row in enumerate(rows)))


async def unchanged(rows):
    async with hosts(1000) as sites, private_store(log_level="error") as store, store.newsieve.daemon(DEVNULL):
        urls = [site.serve(f"/{n}", rss(), headers={"ETag": '"1"'}) for n in range(10) for site in sites]

        async def idle():
            return (await jobs.backlog(store.account.db))[jobs.POLL] == (0, 0)

        await subscribe(store.account, urls)
        await eventually(idle, 600)
        for _ in range(3):
            before = sum(len(site.requests) for site in sites)
            taken = await seconds(subscriptions.refresh(store.account)) + await seconds(eventually(idle, 600))
            print(f"unchanged: {(sum(len(site.requests) for site in sites) - before) / taken:,.0f} polls a second")


async def hanging(rows):
    for stalling in False, True:
        async with hosts(1000) as sites, private_store(log_level="error") as store, store.newsieve.daemon(DEVNULL):
            urls = [
                site.serve("/feed", feed_of(rows[n : n + 10], 10 * n)) if n % 5 else site.route("/feed", hang)
                for n, site in enumerate(sites)
                if n % 5 or stalling
            ]

            async def stored(db=store.account.db):
                totals = await health.totals(db)
                return (await jobs.backlog(db))[jobs.POLL] <= (0, totals.feeds - 800)

            taken = await seconds(subscribe(store.account, urls)) + await seconds(eventually(stored, 600))
            count = (await health.totals(store.account.db)).articles
            print(f"{count:,} articles of 800 feeds stored in {taken:.1f} s, with {len(urls) - 800} feeds hanging")


async def latency(rows):
    async with (
        hosts(2) as (big, small),
        private_store(EIGHT, log_level="error") as store,
        store.newsieve.daemon(DEVNULL),
    ):
        account, times = store.account, []
        await subscribe(account, [big.serve("/feed", feed_of(rows[:4000], 0)), url := small.serve("/feed", rss())])
        await rules.add(account, "feed", url, EIGHT[0])  # so that it is known which feed to watch
        await fetching.fetch(account.service)
        address = (await categories.describe(account, EIGHT[0])).feed_url
        async with aiohttp.ClientSession() as client:
            for number in range(4000, 4020):
                small.serve("/feed", feed_of([rows[number]], number))
                asked = len(small.requests)
                await subscriptions.refresh(account, url)
                while len(small.requests) == asked:
                    await asyncio.sleep(0.001)
                started = time.perf_counter()
                while f"news.example/{number}" not in await (await client.get(address)).text():
                    await asyncio.sleep(0.01)
                times.append(time.perf_counter() - started)
        print(f"from a poll's answer to the category feed: {spread(times)}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (unchanged, hanging, latency)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", choices=parts)
    given = parser.parse_args()
    for name in [given.only] if given.only else parts:
        asyncio.run(parts[name](read_corpus(given.corpus)))
