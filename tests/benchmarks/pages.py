"""Time the web reader's pages on a filled store.

    python -m tests.benchmarks.filling CORPUS.jsonl.gz DATA_DIR --articles 100000 --feeds 300
    python -m tests.benchmarks.pages DATA_DIR

The real daemon serves whole pages over loopback to one signed-in client. Each time runs from the request to the
last byte. Searches use words from stored titles. A few articles are liked, so that "best first" has an order.
"""

import argparse
import asyncio
import random
import re
import statistics
import subprocess
import time
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import urlencode

import psutil

from agent.service import categories, fetching, reading, status, teaching
from tests.benchmarks.harness import private_store
from tests.support.reader import visiting


def words_of(article):
    return [word for word in article.title.lower().split() if word.isalpha() and len(word) > 2]


async def addresses(account):
    """For each kind of page, the addresses that are asked for in turn."""
    chance, page = random.Random(0), await reading.page(account, limit=10_000)
    wordy = [article for article in page.articles if len(words_of(article)) > 2]
    sample = chance.sample(wordy, min(200, len(wordy)))
    titles = list(map(words_of, sample))
    lists = [f"/list/{shelf.id}" for shelf in await categories.every(account) if shelf.unread >= 50]
    for article in sample[:5]:
        if not article.opinion:
            await teaching.rate(account, article.id, "like")

    def searches(queries, **more):
        return [f"/search?{urlencode({'q': query, **more})}" for query in queries]

    return {
        "50 newest": ["/list/all?order=newest"],
        "50 newest in a category": [f"{each}?order=newest" for each in lists],
        "50 newest, 10,000 down": [f"/list/all?order=newest&after={page.cursor}"],
        "50 best in a category": [f"{each}?order=best" for each in lists],
        "50 top stories": ["/list/top"],
        "front page": ["/"],
        "an article": [f"/articles/{article.id}" for article in sample],
        "search, one word": searches(chance.choice(words) for words in titles),
        "search, two words": searches(" ".join(chance.sample(words, 2)) for words in titles),
        "search, a phrase": searches(f'"{" ".join(article.title.split()[1:3])}"' for article in sample),
        "search, no match": searches(f"{words[0]} zqxj{words[1]}" for words in titles),
        "search by meaning": searches((" ".join(words[:4]) for words in titles), by="meaning"),
        "why": [f"/articles/{article.id}/why" for article in sample],
        "review": ["/review"],
        "trends": ["/trends"],
        "feed settings": ["/settings/feeds"],
    }


async def measure(visitor, paths, rounds, processes):
    """Median and 95th percentile in milliseconds, the servers' mean CPU milliseconds, and the mean kilobytes."""
    await visitor.session.get(visitor.url + paths[0])
    times, size, before = [], 0, sum(sum(each.cpu_times()[:2]) for each in processes)
    for path in islice(cycle(paths), rounds):
        started = time.perf_counter()
        async with visitor.session.get(visitor.url + path, allow_redirects=False) as response:
            size += len(await response.read())
        times.append(1000 * (time.perf_counter() - started))
        assert response.status == 200, path
    used = sum(sum(each.cpu_times()[:2]) for each in processes) - before
    return statistics.median(times), statistics.quantiles(times, n=20)[-1], 1000 * used / rounds, size / rounds / 1000


async def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--only", default="", help="time only the pages whose names match this pattern")
    given = parser.parse_args()
    async with private_store(folder=given.data_dir) as store, store.newsieve.daemon(subprocess.DEVNULL) as daemon:
        pages = await addresses(store.account)
        await fetching.settle(store.account, thorough=True)
        processes = [psutil.Process(daemon.pid), store.redis_process()]
        print(f"{(await status.of(store.account)).articles:,} articles")
        print(f"{'':26}{'median ms':>10}{'95% ms':>10}{'CPU ms':>10}{'kB':>10}")
        async with visiting(daemon.url, store.account) as visitor:
            for name, paths in pages.items():
                if re.search(given.only, name):
                    figures = await measure(visitor, paths, given.rounds, processes)
                    print(f"{name:26}" + "".join(f"{figure:10.1f}" for figure in figures), flush=True)


if __name__ == "__main__":
    asyncio.run(main())
