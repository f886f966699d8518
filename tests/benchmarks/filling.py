"""Fill a store quickly, for timing and memory measurements.

    python -m tests.benchmarks.filling CORPUS.jsonl.gz DATA_DIR --articles 100000 --feeds 300

The corpus has a `title` and a `text` on each line. Each article is one of its texts followed by two others, and
is stored by the code that stores a poll. The user `me` gets 8 categories, and the real sorter files everything.

Two shortcuts save time, so such a store says nothing about sorting quality. Only the first few thousand texts
are encoded, and an article's vector is a blend of its three texts' vectors. Only the latest few thousand articles
are grouped into stories. The feeds' addresses lead nowhere, and no poll is due for a year.
"""

import argparse
import asyncio
import gzip
import html
import json
import random
import re
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np

from agent.crawl.identity import identify
from agent.crawl.source import PollState, Source
from agent.entry import Entry
from agent.service import categories, fetching, polling, subscriptions, users
from agent.service.context import open_service
from agent.settings import Settings
from agent.store import articles, feeds, index, jobs, models
from agent.store.records import Subscription
from classifiers.documents import document_text
from classifiers.features.packing import pack, unit

ENCODED, GROUPED, ROUND = 3000, 3000, 10_000
DAYS = 30
PARTS = {"models": r"u:\d+:model", "users' lists": "u:", "feeds": "f", "search index": "index", "articles": ""}
BLEND = np.array([1, 0.3, 0.3], np.float32)


def read_corpus(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        rows = [(row["title"], row["text"]) for row in map(json.loads, lines)]
    random.Random(0).shuffle(rows)
    return rows


def entry_of(number, texts, published):
    title, paragraphs = texts[0][0], [text for _, text in texts]
    return Entry(
        title=f"{title}, and {' '.join(texts[1][0].split()[:3])}",
        url=f"https://news.invalid/{number}/{'-'.join(filter(str.isalnum, title.lower().split()))}",
        text="\n".join(paragraphs),
        html="".join(f"<p>{html.escape(text)}</p>" for text in paragraphs),
        author=f"Writer {number % 97}",
        published=published,
        guid=f"item-{number}",
    )


async def subscribe(account, count):
    sources = [Source(f"https://paper-{number}.invalid/feed.xml") for number in range(count)]
    wanted = [subscriptions._wanted(account, each, Subscription(), f"Paper {n}") for n, each in enumerate(sources)]
    return [feed for feed, _ in await subscriptions._subscribe(account, wanted)]


async def store_poll(service, feed, entries):
    """Store entries as if a poll had found them. Returns their ids."""
    db, now = service.db, time.time()
    lease = await jobs.take(db, await service.presence(), jobs.POLL, subjects=[feed])
    changes = identify(entries, await feeds.memory(db, feed), now, service.settings.retention_days)
    ids = await feeds.claim(db, feed, lease.token, [change.twins for change in changes.items])
    state = PollState(checked=now, next_poll=now + 365 * 86400)
    harvest = polling._harvest(changes, ids)
    await feeds.record_poll(
        db, feed, lease.token, {"state": state}, failing=False, again=state.next_poll, harvest=harvest
    )
    return ids


async def fill(account, rows, article_count, feed_count):
    service, db, chance = account.service, account.db, random.Random(0)
    corpus = (await service.engine()).corpus
    rows = rows[: min(ENCODED, article_count)]
    known = (await corpus.encoder()).encode([document_text(*row) for row in rows])
    feed_ids, now = await subscribe(account, feed_count), time.time()
    for start in range(0, article_count, ROUND):
        numbers, stored = range(start, min(start + ROUND, article_count)), {}
        parts = {n: [n % len(rows), *chance.sample(range(len(rows)), 2)] for n in numbers}
        for place, feed in enumerate(feed_ids):
            own = numbers[place::feed_count]
            times = [round(now - DAYS * 86400 * (1 - n / article_count)) for n in own]
            entries = [entry_of(n, [rows[row] for row in parts[n]], t) for n, t in zip(own, times, strict=True)]
            stored |= zip(await store_poll(service, feed, entries), own, strict=True)
        for ids in articles.batches(list(stored)):
            vectors = unit(BLEND @ known[[parts[stored[article]] for article in ids]])
            signs = [bits.tobytes() for bits in index.signs(vectors)]
            await models.save_vectors(db, ids, [corpus._tag + packed for packed in pack(vectors)], signs)
            await models.save_stories(db, {a: a for a in ids if stored[a] < article_count - GROUPED}, 0)
    for name, about in islice(categories.starters().items(), 8):
        await categories.add(account, name, about)
    await fetching.settle(account, thorough=True)


async def memory_by_part(db):
    """Bytes in Redis, by what they grow with."""
    names = [key.decode() async for key in db.redis.scan_iter(db.key.any("*"), count=10_000)]
    reads, sizes = db.pipeline(), Counter()
    for name in names:
        reads.memory_usage(name, samples=0)
    for name, size in zip(names, await reads.execute(), strict=True):
        short = name.removeprefix(db.key.any(""))
        sizes[next(part for part, pattern in PARTS.items() if re.match(pattern, short))] += size or 0
    return sizes


async def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--articles", type=int, default=1000)
    parser.add_argument("--feeds", type=int, default=30)
    given, started = parser.parse_args(), time.monotonic()
    async with open_service(Settings(data_dir=given.data_dir), stop_after=True) as service:
        account = await users.account(service, users.DEFAULT)
        await fill(account, read_corpus(given.corpus), given.articles, given.feeds)
        print({shelf.name: shelf.unread for shelf in await categories.every(account, built_in=True, feed_urls=False)})
        for part, size in sorted((await memory_by_part(service.db)).items()):
            print(f"{part:14}{size / 1e3:10,.0f} KB{size / given.articles:8,.0f} bytes an article")
        used = (await service.db.redis.info("memory"))["used_memory"]
    print(f"{given.articles:,} articles in {time.monotonic() - started:.0f} s; Redis uses {used / 1e6:,.0f} MB")


if __name__ == "__main__":
    asyncio.run(main())
