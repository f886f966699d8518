"""Starting and stopping the daemon."""

import asyncio
import logging
import signal
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from typing import TypeVar

from redis import exceptions

from agent.daemon import memory
from agent.daemon.worker import working
from agent.service.context import Service, open_service
from agent.settings import Settings
from agent.store import database, trouble
from classifiers.sorter.recipe import Recipe

log = logging.getLogger(__name__)

RETRY_SECONDS = 2
STOP_SECONDS = 6  # past this, Redis is not answering, and there is nothing to wait for

Result = TypeVar("Result")
Ready = Callable[[Service], Awaitable[None]]


async def run(settings: Settings, web: bool, ready: Ready) -> None:
    """Work, and serve if `web`, until a signal says to stop. `ready` is called once all has started."""
    Recipe(settings.members, settings.reduction, settings.combiner)  # a bad setting stops us now, not at the first sort
    asked = asyncio.Event()
    hang_up = [] if signal.getsignal(signal.SIGHUP) is signal.SIG_IGN else [signal.SIGHUP]  # as under nohup
    for number in signal.SIGTERM, signal.SIGINT, *hang_up:
        asyncio.get_running_loop().add_signal_handler(number, asked.set)
    trimming = asyncio.create_task(memory.keep_small())
    life, stop = asyncio.create_task(_live(settings, web, ready)), asyncio.create_task(asked.wait())
    await asyncio.wait([life, stop], return_when=asyncio.FIRST_COMPLETED)
    stop.cancel()
    trimming.cancel()
    if not life.done():
        log.info("Stopping")
        life.cancel()
        await asyncio.wait([life], timeout=STOP_SECONDS)
    if life.done() and not life.cancelled():
        life.result()


async def _live(settings: Settings, web: bool, ready: Ready) -> None:
    async with open_service(settings, stop_after=True) as service, AsyncExitStack() as stack:
        for advice in (await _patiently(service, lambda: database.risks(service.db))).advice:
            log.warning("%s", advice)
        role = "daemon" if web else "worker"
        tasks = await _patiently(service, lambda: stack.enter_async_context(working(service, role)))
        if web:
            from agent.web.server import serving

            await _patiently(service, lambda: stack.enter_async_context(serving(service)))
        await _patiently(service, lambda: ready(service))
        for task in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
            task.result()


async def _patiently(service: Service, step: Callable[[], Awaitable[Result]]) -> Result:
    """Take a step of starting up. Redis has answered once, so silence means that it is restarting."""
    while True:
        try:
            return await step()
        except exceptions.ConnectionError as error:
            log.warning("Waiting to start. %s", trouble.explain(error, service.db.server))
        if service.db.server:
            service.db.server.ensure_kept()
        await asyncio.sleep(RETRY_SECONDS)
