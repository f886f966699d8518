"""What the benchmarks of the whole product share."""

import asyncio
import contextlib
import resource
import statistics
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from agent.service import categories, subscriptions, users
from agent.service.context import Account, open_service
from agent.settings import Settings
from tests.support.processes import Newsieve
from tests.support.publisher import Publisher

EIGHT = ["Technology", "Programming", "Politics", "Science", "Sports", "Music", "Business", "Food"]


@dataclass
class Store:
    folder: Path
    account: Account
    newsieve: Newsieve

    def redis_process(self):
        return psutil.Process(int((self.folder / "redis.pid").read_text()))


@contextlib.asynccontextmanager
async def private_store(names=(), folder=None, **settings):
    """A durable private store, temporary unless `folder` is given, with these categories added."""
    with tempfile.TemporaryDirectory() as temporary:
        settings |= {"data_dir": folder or Path(temporary), "allowed_networks": "127.0.0.0/8"}
        async with open_service(Settings(**settings), stop_after=True) as service:
            account = await users.account(service, users.DEFAULT)
            for name in names:
                await categories.add(account, name)
            yield Store(settings["data_dir"], account, Newsieve(**settings))


@contextlib.asynccontextmanager
async def hosts(count):
    """Publishers, each on a loopback address of its own, which needs Linux."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 20_000), most))
    sites = [await Publisher(f"127.0.{1 + n // 250}.{1 + n % 250}").__aenter__() for n in range(count)]
    try:
        yield sites
    finally:
        await asyncio.gather(*(site.__aexit__() for site in sites))


async def subscribe(account, urls):
    outlines = "".join(f'<outline xmlUrl="{url}"/>' for url in urls)
    await subscriptions.import_opml(account, f"<opml><body>{outlines}</body></opml>".encode())


async def seconds(awaitable):
    started = time.perf_counter()
    await awaitable
    return time.perf_counter() - started


def spread(times):
    return f"median {1000 * statistics.median(times):,.0f} ms, worst {1000 * max(times):,.0f} ms"
