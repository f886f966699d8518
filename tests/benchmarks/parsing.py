"""Time the crawler on a folder of saved feeds. Nothing is requested but this script's own loopback servers.

    python -m tests.benchmarks.parsing FOLDER [--only read|unchanged|hanging|large]

read       parse, clean and identify every file; a second pass must add nothing
unchanged  10,000 polls that answer 304
hanging    800 first polls alone, then beside 200 that hang
large      the folder's largest file from 300 hosts at once

Each feed has a loopback address of its own, which needs Linux. The servers run in a second process.
"""

import argparse
import asyncio
import multiprocessing
import resource
import time
from contextlib import AsyncExitStack
from pathlib import Path

from agent.crawl.crawler import Crawler
from agent.crawl.identity import identify
from agent.crawl.parse import parse_feed
from agent.crawl.source import PollState, Source
from agent.settings import Settings
from tests.support.publisher import Publisher, hang, item, rss

HOSTS = 1000
SMALL = rss(*(item(f"Story {n}", f"/{n}", body="A line of text. " * 20) for n in range(10)))


def read(documents):
    entries = again = size = seconds = 0
    for data in documents:
        started = time.process_time()
        feed = parse_feed(data, "https://example.org/feed")
        changes = identify(feed.entries, b"", time.time(), 60)
        memory = changes.memory(range(len(changes.items)))
        seconds += time.process_time() - started
        entries, size = entries + len(changes.items), size + len(memory)
        again += len(identify(feed.entries, memory, time.time() + 365 * 86_400, 60).items)
    print(f"read: {len(documents)} feeds, {entries:,} entries in {seconds:.2f} CPU-seconds")
    print(f"      {size / entries:.0f} bytes of identity memory an entry; a second pass a year on adds {again}")


def publish(pipe, large):
    async def serve():
        async with AsyncExitStack() as stack:
            sites = [Publisher(f"127.0.{1 + n // 250}.{1 + n % 250}") for n in range(HOSTS)]
            for site in sites:
                await stack.enter_async_context(site)
                site.serve("/small", SMALL, headers={"ETag": '"1"'})
                site.serve("/large", large)
                site.route("/hang", hang)
            pipe.send([site.url("") for site in sites])
            await asyncio.Future()

    asyncio.run(serve())


async def poll(crawler, urls, state=None):
    """Poll all at once, keep nothing but one state, and give that and the seconds taken."""

    async def no_memory():
        return b""

    async def one(url):
        outcome = await crawler.poll(Source(url), state or PollState(), no_memory)
        assert not outcome.state.error, outcome.state.error
        return outcome.state

    started = time.perf_counter()
    states = await asyncio.gather(*map(one, urls))
    return states[0], time.perf_counter() - started


async def unchanged(crawler, sites):
    state, _ = await poll(crawler, [sites[0] + "/small"])
    started = time.process_time()
    for _ in range(10):
        await poll(crawler, [site + "/small" for site in sites], state)
        await asyncio.sleep(4.1)  # connections close, as they would between real polls
    print(f"unchanged: {10 * len(sites) / (time.process_time() - started):,.0f} polls a CPU-second")


async def hanging(crawler, sites):
    healthy = [site + "/small" for site in sites[200:]]
    _, alone = await poll(crawler, healthy)
    stuck = asyncio.create_task(poll(crawler, [site + "/hang" for site in sites[:200]]))
    _, beside = await poll(crawler, healthy)
    stuck.cancel()
    print(f"hanging: 800 feeds take {alone:.2f} s alone and {beside:.2f} s beside 200 that hang")


async def large(crawler, sites):
    _, seconds = await poll(crawler, [site + "/large" for site in sites[:300]])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"large: 300 at once in {seconds:.1f} s; the process peaked at {peak:.0f} MiB")


async def crawl(parts, largest):
    async with Crawler(Settings(allowed_networks="127.0.0.0/8")) as crawler:
        ours, theirs = multiprocessing.Pipe()
        server = multiprocessing.get_context("spawn").Process(target=publish, args=(theirs, largest), daemon=True)
        server.start()
        sites = ours.recv()
        for part in parts:
            await part(crawler, sites)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=["read", "unchanged", "hanging", "large"])
    arguments = parser.parse_args()
    paths = sorted(arguments.folder.iterdir(), key=lambda path: path.stat().st_size)
    if arguments.only in (None, "read"):
        read([path.read_bytes() for path in paths])
    if parts := [part for part in (unchanged, hanging, large) if arguments.only in (None, part.__name__)]:
        asyncio.run(crawl(parts, paths[-1].read_bytes()))


if __name__ == "__main__":
    main()
