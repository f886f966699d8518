"""Time the feeds, the Google Reader API and the JSON API over HTTP.

    python -m tests.benchmarks.apps DATA_DIR [--only TEXT]

DATA_DIR is a store made by tests.benchmarks.filling. It is copied, and not changed. No worker runs, so nothing is
polled or sorted meanwhile. CPU time is that of the server, Redis and the client together.
"""

import argparse
import asyncio
import itertools
import shutil
import statistics
import tempfile
import time
from pathlib import Path

import aiohttp
import psutil

from agent.service import access, categories, fetching, reading, users
from agent.service.context import open_service
from agent.settings import Settings
from agent.web.server import serving
from tests.support.apps import READ, STARRED, STATE, Client, ReaderApp


class Stopwatch:
    def __init__(self, redis, only):
        self.redis, self.only = redis, only

    async def __call__(self, name, request, times=15):
        """The first of several requests is a warm-up."""
        if self.only not in name:
            return await request()
        if times > 1:
            await request()
        seconds, started = [], await self._cpu()
        for _ in range(times):
            before = time.perf_counter()
            reply = await request()
            seconds.append(time.perf_counter() - before)
            assert reply.status < 400, reply.text
        cpu = (await self._cpu() - started) / times
        print(f"{name:46}{statistics.median(seconds) * 1000:10.1f}{cpu * 1000:10.1f}{len(reply.body) / 1000:10,.0f}")
        return reply

    async def _cpu(self):
        used = await self.redis.info("cpu")
        return time.process_time() + used["used_cpu_sys"] + used["used_cpu_user"]

    async def memory(self):
        return (await self.redis.info("memory"))["used_memory"]


async def time_feeds(watch, http, shelf):
    await watch("Atom, first fetch", lambda: http(shelf.feed_url), 1)
    reply = await watch("Atom", lambda: http(shelf.feed_url), 5)
    await watch("JSON Feed", lambda: http(shelf.feed_url.replace(".atom", ".json")), 5)
    await watch("Atom, 304", lambda: http(shelf.feed_url, headers={"If-None-Match": reply.headers["ETag"]}))
    print(f"The feed has {len(reply.titles):,} entries.")


async def time_reader(watch, app, shelf):
    before, feed = await watch.memory(), f"feed/{shelf.id}"
    total = (await watch("Reader: first sync", lambda: app.get("unread-count"), 1)).json["max"]
    print(f"Syncing keeps {(await watch.memory() - before) / total:.0f} bytes an article.")
    ids, turns = await app.ids(n=1000), itertools.cycle("ar")
    for path in ("token", "user-info", "tag/list", "subscription/list", "unread-count"):
        await watch(f"Reader: {path}", lambda path=path: app.get(path))
    for count in (1000, 10_000):
        await watch(f"Reader: {count:,} unread ids", lambda n=count: app.get("stream/items/ids", n=n, xt=READ))
    await watch("Reader: starred ids", lambda: app.get("stream/items/ids", n=1000, s=STARRED))
    await watch("Reader: 50 items of a category", lambda: app.get("stream/contents", n=50, s=feed))
    await watch("Reader: 50 items as Atom", lambda: app.http(f"/reader/atom/{feed}?n=50", headers=app.headers))
    await watch("Reader: 1,000 items by id", lambda: app.post("stream/items/contents", i=ids), 5)
    for verb, tag, count, times in [("mark", READ, 1, 15), ("mark", READ, 1000, 5), ("star", STARRED, 1, 15)]:
        await watch(
            f"Reader: {verb} {count:,}",
            lambda tag=tag, count=count: app.post("edit-tag", i=ids[:count], **{next(turns): tag}),
            times,
        )
    await watch("Reader: star 100", lambda: app.post("edit-tag", i=ids[:100], **{next(turns): STARRED}), 3)


async def time_api(watch, app, shelf, article):
    def call(address, method="GET", **body):
        headers = {"Authorization": f"Bearer {app.token}"}
        return lambda: app.http(f"/api/v1{address}", method, json=body or None, headers=headers)

    lists = ["/articles", f"/articles?category={shelf.name}&unread=1", "/articles?best=1", "/articles?category=top"]
    lists += ["/articles?limit=1000", f"/feeds/{article.feed_id}/articles", "/rule-preview?field=word&value=oil"]
    lists += ["/search?q=oil+prices", "/search?q=oil+prices&meaning=1", f"/articles/{article.id}"]
    lists += [f"/articles/{article.id}/why", "/review", "/categories", f"/categories/{shelf.name}", "/categories.opml"]
    lists += ["/feeds", f"/feeds/{article.feed_id}", "/feeds.opml", "/starters", "/rules", "/status", "/user"]
    for address in [*lists, "/tokens", "/openapi.json"]:
        await watch(f"GET {address}", call(address), 7)
    changes = {"star": {}, "like": {}, "move": {"categories": [shelf.name]}, "reject": {"category": shelf.name}}
    for action, body in changes.items():
        await watch(f"POST /articles/ID/{action}", call(f"/articles/{article.id}/{action}", "POST", **body))
    posted = [{"title": f"{article.title} {number}", "text": article.text} for number in range(100)]
    for address in ("/classify", "/rank", "/group"):
        await watch(f"POST {address}, 100 articles", call(address, "POST", articles=posted), 3)
    await watch("POST /undo", call("/undo", "POST"), 7)
    await watch("POST /read", call("/read", "POST", ids=[article.id]))
    await watch("POST /tokens", call("/tokens", "POST", name="benchmark"))
    await watch("PATCH /feeds/ID", call(f"/feeds/{article.feed_id}", "PATCH", title="Renamed"))
    await watch(f"POST /read-all, {shelf.unread:,} articles", call("/read-all", "POST", category=shelf.name), 1)
    await watch("POST /categories, not waiting", call("/categories", "POST", name="Travel", wait=False), 1)
    await watch("DELETE /categories/NAME, not waiting", call(f"/categories/{shelf.name}?wait=0", "DELETE"), 1)


async def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--only", default="", help="time only the requests whose names have this text")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data_dir=shutil.copytree(given.data_dir, Path(folder, "store")), listen="127.0.0.1:0")
        async with (
            open_service(settings, stop_after=True) as service,
            serving(service) as url,
            aiohttp.ClientSession() as session,
        ):
            account, http = await users.account(service, users.DEFAULT), Client(session, url)
            await fetching.settle(account)
            shelf = max(await categories.every(account), key=lambda each: each.total)
            [article] = (await reading.page(account, limit=1)).articles
            app, watch = (
                ReaderApp(http, await access.add_token(account, "app")),
                Stopwatch(service.db.redis, given.only),
            )
            print(f"Load {psutil.getloadavg()[0]:.1f}\n{'':46}{'median ms':>10}{'CPU ms':>10}{'KB':>10}")
            await time_feeds(watch, http, shelf)
            await time_reader(watch, app, shelf)
            await time_api(watch, app, shelf, article)
            await watch("Reader: mark all read", lambda: app.post("mark-all-as-read", s=f"{STATE}reading-list"), 1)


if __name__ == "__main__":
    asyncio.run(main())
