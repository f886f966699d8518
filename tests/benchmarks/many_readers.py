"""Time sorting a batch of encoded articles for many users, through the daemon's own jobs and durable store.

    python -m tests.benchmarks.many_readers CORPUS.jsonl.gz [--users 1000] [--batch 200]

All users follow one feed, and each has their own choice of 8 categories and their own model. A decision is one
article placed for one user and written to Redis. A second figure includes the look at the grown stream that each
model takes afterwards, and the sorting again that follows it.
"""

import argparse
import asyncio
import random
import time
from pathlib import Path

from agent.service import categories, fetching, users, work
from agent.store import jobs, models, profiles
from agent.store.articles import batches
from agent.store.records import Category
from tests.benchmarks.filling import read_corpus
from tests.benchmarks.harness import hosts, private_store, seconds, subscribe
from tests.benchmarks.polling import feed_of


async def main(given):
    rows, chance, known = read_corpus(given.corpus), random.Random(0), list(categories.starters().items())
    async with hosts(1) as (site,), private_store(model_cache_mb=given.cache_mb) as store:
        service, db = store.account.service, store.account.db
        url = site.serve("/feed", feed_of(rows[: given.earlier], 0))
        readers = [await users.add(service, f"reader{number}") for number in range(given.users)]
        for reader in readers:
            chosen = [Category(number, *each) for number, each in enumerate(chance.sample(known, 8), 1)]
            await profiles.edit_categories(db, await reader.profile(), chosen)
            await subscribe(reader, [url])
        print(f"first models fitted in {await seconds(fetching.fetch(service)):.0f} s")

        site.serve("/feed", feed_of(rows[given.earlier : given.earlier + given.batch], given.earlier))
        await fetching.fetch(service, sort=False)
        me, engine, decisions = await service.presence(), await service.engine(), given.users * given.batch
        await engine.corpus.documents(await models.fresh(db, given.batch))
        while await models.fresh_count(db):
            await work.perform(service, await jobs.take(db, me, jobs.PREPARE))
        started = time.perf_counter()
        for some in batches([reader.id for reader in readers], 32):
            await work.perform(service, await jobs.take(db, me, jobs.SORT, subjects=some))
        filed = time.perf_counter() - started
        assert not any([(await reader.profile()).pending for reader in readers])
        print(f"{decisions:,} decisions in {filed:.1f} s: {decisions / filed:,.0f} a second")
        whole = filed + await seconds(fetching.fetch(service))
        print(f"with what follows, {whole:.1f} s: {decisions / whole:,.0f} a second")
        print(f"a model: {engine.trainer.cached_bytes / given.users / 1000:,.0f} kB in the process")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--users", type=int, default=1000)
    parser.add_argument("--earlier", type=int, default=500, help="articles that the models are fitted on")
    parser.add_argument("--batch", type=int, default=200)
    parser.add_argument("--cache-mb", type=int, default=4000)
    asyncio.run(main(parser.parse_args()))
