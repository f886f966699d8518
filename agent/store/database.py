"""A connection to Redis, with the keys and the Lua that makes every multi-key change atomic."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

import orjson
from redis import exceptions
from redis.asyncio import BlockingConnectionPool, Redis

from agent.errors import InvalidInput, StoreError
from agent.settings import Settings
from agent.store.keys import FORMAT, Keys
from agent.store.server import PrivateServer

START_SECONDS = 120
SEGMENT_BITS, BUCKET_BITS = 11, 7  # the shape of the search index

# Later files use the functions of earlier ones. Each adds entry points to the table `api`.
SCRIPTS = ("jobs", "deliveries", "shelves", "articles", "feeds", "feedback", "profiles", "sorting", "index", "grants")
APP_SCRIPTS = ("outboxes", "streams")
PRELUDE = f"""
local api, call, now = {{}}, redis.call, tonumber(ARGV[2])
local SEGMENT_SIZE, BUCKETS = {1 << SEGMENT_BITS}, {1 << BUCKET_BITS}
local function blob(number) return ARGV[4 + number] end
"""


class Database:
    """What the other modules of the store take as their first argument."""

    def __init__(self, url: str, prefix: str, server: PrivateServer | None = None) -> None:
        try:
            pool = BlockingConnectionPool.from_url(url, max_connections=32, timeout=60, socket_timeout=60, protocol=2)
        except ValueError as error:
            raise InvalidInput(f"NEWSIEVE_REDIS_URL is not a valid Redis address: {error}.") from None
        self.url, self.server = url, server
        self.redis: Any = Redis.from_pool(pool)
        self.key = Keys(prefix, int(pool.connection_kwargs.get("db", 0)))
        files = [(Path(__file__).parent / "lua" / f"{name}.lua").read_text() for name in SCRIPTS + APP_SCRIPTS]
        source = [PRELUDE, self.key.as_lua(), *files, "return api[ARGV[1]](cjson.decode(ARGV[3]))"]
        self._script = self.redis.register_script("\n".join(source))

    async def run(self, name: str, blobs: Sequence[bytes] = (), /, **arguments: Any) -> Any:
        """Call `api[name]` with the arguments as a table, leaving out None. `blob(0)` is the first blob."""
        table = orjson.dumps({name: value for name, value in arguments.items() if value is not None})
        return await self._script(args=[name, time.time(), table, *blobs])

    def pipeline(self, atomic: bool = False) -> Any:
        return self.redis.pipeline(transaction=atomic)

    async def setting(self, name: str) -> str:
        """A note about the whole store, or the empty string."""
        return (await self.redis.hget(self.key.meta(), name) or b"").decode()

    async def remember(self, name: str, value: str) -> None:
        if await self.setting(name) != value:
            await self.redis.hset(self.key.meta(), name, value)


@asynccontextmanager
async def connect(settings: Settings, stop_after: bool = False) -> AsyncIterator[Database]:
    """Open the store, starting the private server if need be. `stop_after` stops that server without delay."""
    async with AsyncExitStack() as stack:
        server = None if settings.redis_url else PrivateServer(settings.data_dir)
        if server:
            if stop_after:
                stack.callback(server.stop_if_unused)
            stack.enter_context(server)
        db = Database(server.url if server else settings.redis_url, settings.key_prefix, server)
        stack.push_async_callback(db.redis.aclose)
        with explained():
            await _check_format(db, await _first_answer(db))
            yield db


@contextmanager
def explained() -> Iterator[None]:
    """Turn the client library's errors into ones that say what happened."""
    try:
        yield
    except exceptions.AuthenticationError:
        raise StoreError("Redis refused the user name or password in NEWSIEVE_REDIS_URL.") from None
    except exceptions.OutOfMemoryError:
        raise StoreError("Redis is at its memory limit. Raise maxmemory, or shorten retention_days.") from None
    except (exceptions.ConnectionError, exceptions.TimeoutError) as error:
        raise StoreError(f"Redis is not answering: {error}") from None
    except exceptions.RedisError as error:
        raise StoreError(f"Redis refused a command: {error}") from error


async def _first_answer(db: Database) -> str:
    deadline = time.monotonic() + START_SECONDS
    while True:
        if db.server:
            db.server.ensure_kept()
        try:
            return await db.setting("format")
        except exceptions.ConnectionError as error:
            if not (db.server or isinstance(error, exceptions.BusyLoadingError)) or time.monotonic() > deadline:
                raise
        if db.server and (cause := db.server.failure()):
            raise StoreError(f"The private Redis in {db.server.folder} cannot start: {cause}")
        await asyncio.sleep(0.01)


async def _check_format(db: Database, found: str) -> None:
    if not found:
        await db.redis.hsetnx(db.key.meta(), "format", FORMAT)
    elif found != str(FORMAT):
        raise StoreError(
            f"This store has format {found}, from a newer newsieve; this one reads format {FORMAT}. "
            "Nothing was changed. Upgrade newsieve to open it."
        )
