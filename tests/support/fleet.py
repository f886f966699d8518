"""A daemon and workers on a private Redis, restarted like a service manager would, and a reader who teaches them."""

import asyncio
import contextlib
import random
from collections import defaultdict

import aiohttp
import psutil

from agent.demo.newspaper import CATEGORIES
from agent.service import access, categories, subscriptions, users
from agent.store import keeper
from tests.support.processes import Newsieve, free_port


def redis_of(data_dir):
    """The private server's process, or None."""
    with contextlib.suppress(OSError, ValueError, psutil.Error):
        process = psutil.Process(int((data_dir / "redis.pid").read_text()))
        if process.cwd() == str(data_dir / "redis"):
            return process
    return None


def keeper_of(data_dir):
    """The process that keeps this folder's server, or None."""
    for process in psutil.process_iter(["cwd", "cmdline"]):
        if process.info["cwd"] == str(data_dir / "redis") and keeper.__file__ in (process.info["cmdline"] or []):
            return process
    return None


class Fleet:
    """`processes` has the daemon and each worker by name. `crashes` lists those that ended by themselves."""

    def __init__(self, data_dir, workers, **settings):
        port = free_port()
        self.data_dir, self.url = data_dir, f"http://127.0.0.1:{port}"
        self.settings = {"data_dir": data_dir, "allowed_networks": "127.0.0.1", "listen": f"127.0.0.1:{port}"}
        self.command = Newsieve(**self.settings, **settings)
        self.roles = {"daemon": "run"} | {f"worker {number + 1}": "worker" for number in range(workers)}
        self.processes, self.crashes = {}, []

    async def __aenter__(self):
        self._log = (self.data_dir / "fleet.log").open("ab")
        self._managers = [asyncio.create_task(self._manage(name)) for name in self.roles]
        return self

    async def __aexit__(self, *_):
        for manager in self._managers:
            manager.cancel()
        await asyncio.wait(self._managers)
        for process in self.processes.values():
            with contextlib.suppress(ProcessLookupError):
                process.terminate()
        await asyncio.gather(*(process.wait() for process in self.processes.values()))
        self._log.close()

    def kill(self, name):
        """Send SIGKILL to `redis`, `keeper` or one of `roles`. Returns whether it was running."""
        finder = {"redis": redis_of, "keeper": keeper_of}.get(name)
        with contextlib.suppress(ProcessLookupError, psutil.NoSuchProcess):
            if process := finder(self.data_dir) if finder else self.processes.get(name):
                process.kill()
                return True
        return False

    async def _manage(self, name):
        while True:
            self.processes[name] = await self.command.start(self.roles[name], stderr=self._log)
            if (status := await self.processes[name].wait()) != -9:
                self.crashes.append((name, status))


class Reader:
    """A user at the JSON API, who acts on each article once and notes what the daemon acknowledged.

    `done` and `doubtful` give an article's action: move with its category, like, star, read or undone.
    """

    def __init__(self, account, token, url, seed):
        self.account, self.chance = account, random.Random(seed)
        self.done, self.doubtful = {}, {}
        self.ids = defaultdict(set)  # by title, as they were listed
        self.acknowledged = 0
        self._api, self._headers = f"{url}/api/v1", {"Authorization": f"Bearer {token}"}

    @classmethod
    async def join(cls, service, name, newsroom, url, seed=0):
        account = await users.add(service, name)
        for category, about in CATEGORIES.items():
            await categories.add(account, category, about)
        await subscriptions.import_opml(account, newsroom.opml)
        return cls(account, await access.add_token(account, "reader"), url, seed)

    async def keep_reading(self, pause):
        async with aiohttp.ClientSession(headers=self._headers) as self._session:
            while True:
                await asyncio.sleep(pause)
                page = await self._ask("GET", "/articles?limit=30")
                listed = page["articles"] if page else []
                for article in listed:
                    self.ids[article["title"]].add(article["id"])
                if new := [a["id"] for a in listed if a["id"] not in self.done and a["id"] not in self.doubtful]:
                    await self._act_on(self.chance.choice(new))

    async def _act_on(self, article):
        category = self.chance.choice(list(CATEGORIES))
        move = ("move", category), f"/articles/{article}/move", {"categories": [category]}
        others = [((verb,), f"/articles/{article}/{verb}", None) for verb in ("like", "star")]
        action, path, body = self.chance.choice([move, move, *others, (("read",), "/read", {"ids": [article]})])
        if await self._do(article, action, path, body) and action[0] == "move" and self.chance.random() < 0.25:
            await self._do(article, ("undone",), "/undo", None)

    async def _do(self, article, action, path, body):
        self.done.pop(article, None)
        self.doubtful[article] = action
        if answered := await self._ask("POST", path, body):
            self.done[article] = self.doubtful.pop(article)
            self.acknowledged += 1
        return answered

    async def _ask(self, method, path, body=None):
        with contextlib.suppress(aiohttp.ClientError):
            async with self._session.request(method, self._api + path, json=body) as response:
                assert response.status in (200, 503), f"{path}: {response.status} {await response.text()}"
                return await response.json() if response.status == 200 else None
