"""Which processes are alive. Each stays subscribed to a channel of its own, which needs no heartbeat writes."""

import asyncio
import contextlib
import secrets
from collections.abc import AsyncIterator, Callable
from typing import Any

import orjson
from redis.exceptions import RedisError
from redis.exceptions import TimeoutError as RedisTimeout

from agent.store.database import Database

ROLL_CALL_SECONDS = 1


class Presence:
    """This process, as others see it.

    Leases and host slots are held under `name`. They end with the connection, so each connection has a new name.
    """

    def __init__(self) -> None:
        self.name = new_token()
        self.connected = asyncio.Event()
        self.woken = asyncio.Event()  # set, in a worker, when a job falls due
        self.on_loss: Callable[[], None] = lambda: None
        self.report: Callable[[], object] = lambda: None  # a worker's answer to a roll call


def new_token() -> str:
    return secrets.token_hex(6)


@contextlib.asynccontextmanager
async def subscribed(db: Database, *channels: str) -> AsyncIterator[Any]:
    """Enter once Redis has confirmed the subscriptions."""
    async with db.redis.pubsub() as subscription:
        await subscription.subscribe(*channels)
        for _ in channels:
            if not await subscription.get_message(timeout=30):
                raise RedisTimeout("A subscription was not confirmed.")
        yield subscription


@contextlib.asynccontextmanager
async def present(db: Database, worker: bool = False) -> AsyncIterator[Presence]:
    me, first = Presence(), asyncio.get_running_loop().create_future()
    listener = asyncio.create_task(_stay(db, me, worker, first))
    try:
        await first
        yield me
    finally:
        while not listener.done():  # a read of a subscription can swallow one cancellation
            listener.cancel()
            await asyncio.wait([listener], timeout=0.1)


async def workers(db: Database) -> int:
    """How many daemons and workers are running."""
    return int((await db.redis.pubsub_numsub(db.key.wake()))[0][1])


async def roll_call(db: Database) -> list[Any]:
    """The reports of the workers that answer in time."""
    caller, answers, loop = new_token(), list[Any](), asyncio.get_running_loop()
    async with db.calling_roll, subscribed(db, db.key.alive(caller)) as subscription:
        expected, deadline = await db.redis.publish(db.key.wake(), caller), loop.time() + ROLL_CALL_SECONDS
        while len(answers) < expected and (left := deadline - loop.time()) > 0:
            if message := await subscription.get_message(timeout=left):
                answers.append(orjson.loads(message["data"]))
    return list(filter(None, answers))


async def _stay(db: Database, me: Presence, worker: bool, first: "asyncio.Future[None]") -> None:
    while True:
        try:
            async with subscribed(db, db.key.alive(me.name), *([db.key.wake()] if worker else [])) as subscription:
                if not first.done():
                    first.set_result(None)
                me.connected.set()
                me.woken.set()
                await _listen(db, me, subscription)
        except (RedisError, OSError) as error:
            if not first.done():
                first.set_exception(error)
                return
            if me.connected.is_set():
                me.connected.clear()
                me.name = new_token()
                me.on_loss()
            await asyncio.sleep(0.1)


async def _listen(db: Database, me: Presence, subscription: Any) -> None:
    while True:
        message = await subscription.get_message(timeout=30)
        if message and message["type"] == "message":
            if message["data"]:
                with contextlib.suppress(Exception):  # a report is not worth losing the leases for
                    await db.redis.publish(db.key.alive(message["data"].decode()), orjson.dumps(me.report()))
            else:
                me.woken.set()
