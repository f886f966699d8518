"""Time each command beside a running daemon, then weigh the daemon at rest.

    python -m tests.benchmarks.commands DATA_DIR

Use a copy of a store made by `filling`, as the commands change it.
"""

import argparse
import asyncio
import shlex
from pathlib import Path
from statistics import median
from subprocess import DEVNULL

import psutil

from agent.service import fetching, reading, teaching
from tests.benchmarks.harness import private_store, seconds

RUNS, IDLE_SECONDS = 3, 30
READING = [
    *["--help", "status", "feed list", "feed export", "category list", "user list", "rule list", "link"],
    *["list", "list Sports --unread", "list --best", "list top", "show {id}", "star {id}", "read {id}"],
    *["search market", "search --meaning market", "rule preview --word market", "why {id}", "review --json"],
]
TEACHING = ["move {id} Sports", "reject {id} Sports", "like {id}", "undo"]
RESORTING = ["category add Weather", "rule add --mute --word horoscope", "category remove Weather"]


async def at_rest(account):
    await fetching.settle(account, thorough=True)


async def main(folder):
    async with private_store(folder=folder, log_level="error") as store, store.newsieve.daemon(DEVNULL) as daemon:
        account = store.account
        latest = (await reading.page(account, limit=100)).articles
        for article in latest:  # enough to bring a retrain of every member
            await teaching.move(account, article.id, article.categories)
        await teaching.rate(account, latest[0].id, "like")
        await at_rest(account)

        async def succeed(line):
            done = await store.newsieve.run(*shlex.split(line.format(id=latest[1].id)))
            assert done.status == 0, done.err

        for lines, runs in (READING, RUNS), (TEACHING, RUNS), (RESORTING, 1):
            for line in lines:
                print(f"{line:36}{median([await seconds(succeed(line)) for _ in range(runs)]):6.2f} s", flush=True)
        await at_rest(account)

        redis = store.redis_process()
        processes = {"daemon": psutil.Process(daemon.pid), "Redis": redis, "keeper": redis.parent()}
        for process in processes.values():
            process.cpu_percent()
        await asyncio.sleep(IDLE_SECONDS)
        for name, process in processes.items():
            print(f"{name:8}{process.memory_info().rss / 1e6:6.0f} MB {process.cpu_percent():5.1f}% of a core at rest")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data_dir", type=Path)
    asyncio.run(main(parser.parse_args().data_dir.absolute()))
