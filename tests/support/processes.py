"""Running the real command, the real daemon and a real Redis in tests."""

import asyncio
import contextlib
import inspect
import json
import os
import socket
import subprocess
import sys
import time
from dataclasses import dataclass

import aiohttp
import redis

from agent.store.server import find_program

COMMAND = [sys.executable, "-m", "agent"]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


async def eventually(check, seconds=60):
    """Poll `check`, plain or async, until it returns something true, and return that."""
    deadline = time.monotonic() + seconds
    while True:
        result = check()
        if result := await result if inspect.isawaitable(result) else result:
            return result
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        await asyncio.sleep(0.05)


@contextlib.contextmanager
def redis_server(folder, *options, port=None):
    """A Redis on a loopback port. Yields its URL."""
    port = port or free_port()
    call = [find_program(), "--bind", "127.0.0.1", "--port", str(port), "--dir", str(folder), *options]
    with subprocess.Popen(call, stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.01)
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            server.kill()


def keys_under(url, prefix):
    """The keys of a store, without their prefix."""
    with redis.Redis.from_url(url) as client:
        return {key.decode().removeprefix(f"{prefix}:") for key in client.scan_iter(f"{prefix}:*", count=10_000)}


@dataclass
class Finished:
    status: int
    out: str
    err: str


class Newsieve:
    """The command, with its own `NEWSIEVE_*` variables: Newsieve(data_dir=...)."""

    def __init__(self, **settings):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("NEWSIEVE_")}
        self.env = inherited | {f"NEWSIEVE_{name.upper()}": str(value) for name, value in settings.items()}
        self.env.setdefault("NEWSIEVE_CONFIG", os.devnull)

    async def start(self, *words, **streams):
        return await asyncio.create_subprocess_exec(*COMMAND, *map(str, words), env=self.env, **streams)

    async def run(self, *words, stdin=""):
        process = await self.start(*words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        out, err = await asyncio.wait_for(process.communicate(stdin.encode()), 180)
        return Finished(process.returncode, out.decode(), err.decode())

    async def __call__(self, *words, stdin=""):
        """Run a command that must succeed, with --json, and return its rows."""
        done = await self.run(*words, "--json", stdin=stdin)
        assert done.status == 0, done.err
        return [json.loads(line) for line in done.out.split("\n") if line]

    @contextlib.asynccontextmanager
    async def daemon(self, log=None):
        """`newsieve run`, once it is ready. The process has a `url`."""
        port = free_port()
        process = await self.start("run", "--listen", f"127.0.0.1:{port}", stderr=log)
        process.url = f"http://127.0.0.1:{port}"

        async def healthy():
            assert process.returncode is None, "the daemon stopped"
            with contextlib.suppress(aiohttp.ClientError):
                async with aiohttp.request("GET", f"{process.url}/healthz") as response:
                    return response.status == 200

        try:
            await eventually(healthy)
            yield process
        finally:
            if process.returncode is None:
                process.terminate()
            await asyncio.wait_for(process.wait(), 30)
