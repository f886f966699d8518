"""A connection to Redis, with the keys and the Lua that makes every multi-key change atomic."""

import asyncio
import logging
import secrets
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
from agent.store import trouble
from agent.store.keys import FORMAT, Keys
from agent.store.server import PrivateServer

log = logging.getLogger(__name__)

START_SECONDS = 600  # loading takes some seconds for each gigabyte
ANSWER_SECONDS = 60
POOL: dict[str, Any] = {"max_connections": 32, "timeout": None, "socket_timeout": None, "protocol": 2}
SEGMENT_BITS, BUCKET_BITS = 11, 7  # the shape of the search index

# Later files use the functions of earlier ones. Each adds entry points to the table `api`.
SCRIPTS = (
    "bulk",
    "jobs",
    "deliveries",
    "shelves",
    "articles",
    "feeds",
    "feedback",
    "profiles",
    "sorting",
    "index",
    "grants",
)
APP_SCRIPTS = ("outboxes", "streams")
PRELUDE = f"""
local api, call, now = {{}}, redis.call, tonumber(ARGV[2])
local SEGMENT_SIZE, BUCKETS = {1 << SEGMENT_BITS}, {1 << BUCKET_BITS}
local function blob(number) return ARGV[4 + number] end
"""


@asynccontextmanager
async def _in_time() -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(ANSWER_SECONDS):
            yield
    except TimeoutError:
        raise exceptions.TimeoutError(f"it has been silent for {ANSWER_SECONDS} seconds.") from None


class _Client(Redis):
    """redis-py's own socket_timeout uses `asyncio.wait_for`, which before Python 3.12 can swallow a cancellation."""

    async def execute_command(self, *words: Any, **options: Any) -> Any:
        async with _in_time():
            return await super().execute_command(*words, **options)


class Database:
    """What the other modules of the store take as their first argument."""

    def __init__(self, url: str, prefix: str, server: PrivateServer | None = None) -> None:
        try:
            pool = BlockingConnectionPool.from_url(url, **POOL)
        except ValueError as error:
            raise InvalidInput(f"NEWSIEVE_REDIS_URL is not a valid Redis address: {error}.") from None
        self.url, self.server = url, server
        self.calling_roll = asyncio.Lock()  # each call needs two connections, so many at once could drain the pool
        self.redis: Any = _Client.from_pool(pool)
        self.key = Keys(prefix, int(pool.connection_kwargs.get("db", 0)))
        names = ("snapshots", *SCRIPTS, "ranking", *APP_SCRIPTS, "restoring")
        files = [(Path(__file__).parent / "lua" / f"{name}.lua").read_text() for name in names]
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
async def connect(settings: Settings, stop_after: bool = False, rescue: bool = False) -> AsyncIterator[Database]:
    """Open the store, starting the private server if need be. `stop_after` stops that server without delay.

    A server that would lose data is refused, unless this is to `rescue` the data from it.
    """
    async with AsyncExitStack() as stack:
        server = None if settings.redis_url else stack.enter_context(PrivateServer(settings.data_dir, stop_after))
        db = Database(server.url if server else settings.redis_url, settings.key_prefix, server)
        stack.push_async_callback(db.redis.aclose)
        with explained(server):
            await _open(db, rescue)
            yield db


@contextmanager
def explained(server: PrivateServer | None = None) -> Iterator[None]:
    """Turn the client library's errors into ones that say what happened."""
    try:
        yield
    except exceptions.RedisError as error:
        raise StoreError(trouble.explain(error, server)) from error


async def server_info(db: Database) -> dict[str, Any]:
    """INFO and the setting appendfsync, so far as the server allows them."""
    reads = db.pipeline().info().config_get("appendfsync")
    async with _in_time():
        info, config = map(_unless_forbidden, await reads.execute(raise_on_error=False))
    if info.get("loading"):  # INFO then says that the append-only file is off
        raise exceptions.BusyLoadingError("Redis is loading its data.", status_code="LOADING")
    return dict(info | config)


async def risks(db: Database) -> trouble.Risks:
    return trouble.risks_of(await server_info(db))


async def check_format(db: Database) -> bool:
    """Refuse a store of another format. If there is no store, begin one and return True."""
    if not (found := await db.setting("format")):
        meta = db.key.meta()
        await db.pipeline(atomic=True).hsetnx(meta, "format", FORMAT).hsetnx(meta, "id", secrets.token_hex(8)).execute()
    elif found != str(FORMAT):
        raise StoreError(
            f"This store has format {found}, from a newer newsieve; this one reads format {FORMAT}. "
            "Nothing was changed. Upgrade newsieve to open it."
        )
    return not found


def _unless_forbidden(answer: Any) -> Any:
    if isinstance(answer, Exception) and trouble.is_outage(answer):
        raise answer
    return {} if isinstance(answer, Exception) else answer


async def _open(db: Database, rescue: bool) -> None:
    """Wait for a server that is starting, then check it."""
    deadline = time.monotonic() + START_SECONDS
    while True:
        if db.server:
            db.server.ensure_kept()
        try:
            found = await risks(db)
            if found.refusals and not rescue:
                raise StoreError(" ".join(found.refusals))
            await check_format(db)
            break
        except exceptions.ConnectionError as error:
            loading = isinstance(error, exceptions.BusyLoadingError)
            if not (loading or (db.server and not db.server.failure())) or time.monotonic() > deadline:
                raise
            await asyncio.sleep(0.05 if loading else 0.01)
    for warning in found.refusals + found.warnings:
        log.warning("%s", warning)
