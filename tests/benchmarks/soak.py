"""Run a daemon and a worker with a short retention, and print their memory and Redis's each minute.

    python -m tests.benchmarks.soak CORPUS.jsonl.gz --minutes 20

The corpus has a `title` and a `text` on each line. Two users read, and now and then teach. Articles arrive fast
enough to fill the processes' bounded caches within the first half of the run, so the second half should be flat.
"""

import argparse
import asyncio
import tempfile
import time
from pathlib import Path
from statistics import linear_regression, mean

import psutil

from agent.service.context import open_service
from agent.settings import Settings
from agent.store import health
from tests.benchmarks.filling import read_corpus
from tests.support.fleet import Fleet, Reader
from tests.support.newsroom import Newsroom
from tests.support.publisher import Publisher

FEEDS, LISTED_SECONDS = 30, 48  # a feed lists what two polls would find
SAMPLE_SECONDS = 10


async def sample(db, fleet):
    """Counts, and sizes in MB."""
    totals, server = await health.totals(db), await health.server(db)
    identities = db.pipeline()
    for feed in range(1, FEEDS + 1):
        identities.hstrlen(db.key.feed(feed), "memory")
    sizes = {"Redis data": server.used_bytes, "of it identity": sum(await identities.execute())}
    sizes["Redis resident"] = server.resident_bytes
    sizes |= {name: psutil.Process(process.pid).memory_info().rss for name, process in fleet.processes.items()}
    counts = {"received": totals.received, "stored": totals.articles, "keys": await db.redis.dbsize()}
    return counts | {name: size / 1e6 for name, size in sizes.items()}


async def soak(data_dir, texts, minutes, rate, retention_minutes):
    pace = {"min_poll_minutes": 0.3, "max_poll_minutes": 0.4, "retrain_minutes": 3}
    fleet, minute_rows = Fleet(data_dir, 1, retention_days=retention_minutes / 1440, **pace), []
    async with Publisher() as site, open_service(Settings(**fleet.settings), stop_after=True) as service:
        newsroom = Newsroom(site, texts, FEEDS, round(rate * LISTED_SECONDS / FEEDS))
        readers = [await Reader.join(service, name, newsroom, fleet.url, seed) for seed, name in enumerate("ab")]
        async with fleet, asyncio.TaskGroup() as group:
            flow = [newsroom.keep_publishing(rate), *(reader.keep_reading(20) for reader in readers)]
            tasks, started, samples = list(map(group.create_task, flow)), time.monotonic(), []
            for tick in range(1, minutes * 60 // SAMPLE_SECONDS + 1):
                await asyncio.sleep(started + tick * SAMPLE_SECONDS - time.monotonic())
                samples.append(await sample(service.db, fleet))
                if len(samples) == 60 // SAMPLE_SECONDS:
                    row = {name: mean(each[name] for each in samples) for name in samples[0]}
                    if not minute_rows:
                        print("minute", *(f"{name:>14}" for name in row))
                    minute_rows.append(row)
                    print(f"{len(minute_rows):6}", *(f"{value:14,.1f}" for value in row.values()), flush=True)
                    samples.clear()
            for task in tasks:
                task.cancel()
    late = minute_rows[minutes // 2 :]
    slopes = [linear_regression(range(len(late)), [row[name] for row in late]).slope for name in late[0]]
    print(" slope", *(f"{slope:+14,.2f}" for slope in slopes), " a minute, over the second half")
    print(f"{sum(each.acknowledged for each in readers)} actions; processes that ended: {fleet.crashes or 'none'}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--minutes", type=int, default=20, help="4 or more")
    parser.add_argument("--rate", type=float, default=25, help="articles a second")
    parser.add_argument("--retention-minutes", type=float, default=3)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        texts = read_corpus(given.corpus)
        asyncio.run(soak(Path(folder).resolve(), texts, given.minutes, given.rate, given.retention_minutes))


if __name__ == "__main__":
    main()
