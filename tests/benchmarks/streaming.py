"""Serve a labelled corpus to the daemon as RSS, a few articles at a time, and score it beside `classify`.

    python -m tests.benchmarks.streaming CORPUS.jsonl.gz LABEL=NAME... [--articles 4000] [--at-once 50]

Both are given only the category names. Articles with other labels belong in no category.
"""

import argparse
import asyncio
import json
import random
from pathlib import Path
from statistics import mean
from subprocess import DEVNULL

from agent.labelled import read_documents
from agent.service import fetching
from tests.benchmarks.harness import hosts, private_store, subscribe
from tests.benchmarks.polling import feed_of


def report(who, names, records, filed):
    scores = {}
    for label, name in names.items():
        pairs = [(name in found, label in record.labels) for record, found in zip(records, filed, strict=True)]
        scores[name] = 200 * sum(a and b for a, b in pairs) / max(1, sum(a + b for a, b in pairs))
    print(f"{who:9}macro F1 {mean(scores.values()):.1f};", ", ".join(f"{n} {s:.1f}" for n, s in scores.items()))


async def main(given):
    names = dict(pair.split("=", 1) for pair in given.names)
    distinct = {(each.title, each.text): each for each in read_documents(given.corpus, True) if each.labels}
    records = random.Random(0).sample(list(distinct.values()), len(distinct))[: given.articles]
    rows = [(record.title, record.text.replace("&", "&amp;").replace("<", "&lt;")) for record in records]
    async with hosts(1) as (site,), private_store(names.values(), log_level="error") as store:
        async with store.newsieve.daemon(DEVNULL):
            await subscribe(store.account, [site.serve("/feed", feed_of([], 0))])
            for start in range(0, len(rows), given.at_once):
                site.serve("/feed", feed_of(rows[start : start + given.at_once], start))
                await fetching.fetch(store.account.service)
        found = {row["url"]: row["categories"] for row in await store.newsieve("list", "--limit", 0)}
        report("daemon", names, records, [found.get(f"https://news.example/{n}", []) for n in range(len(rows))])
        file = store.folder / "articles.jsonl"
        file.write_text("".join(json.dumps({"title": each.title, "text": each.text}) + "\n" for each in records))
        answers = await store.newsieve("classify", file, *(f"--category={name}" for name in names.values()))
        report("classify", names, records, [row["categories"] for row in answers])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("names", nargs="+")
    parser.add_argument("--articles", type=int, default=4000)
    parser.add_argument("--at-once", type=int, default=50)
    asyncio.run(main(parser.parse_args()))
