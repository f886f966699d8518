"""Starting and stopping the daemon."""

import asyncio
import logging
import signal
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack

from agent.daemon.worker import working
from agent.service.context import Service, open_service
from agent.settings import Settings
from classifiers.sorter.recipe import Recipe

log = logging.getLogger(__name__)


async def run(settings: Settings, web: bool, ready: Callable[[Service], Awaitable[None]]) -> None:
    """Work, and serve if `web`, until SIGTERM or SIGINT. `ready` is called once all has started."""
    Recipe(settings.members, settings.reduction, settings.combiner)  # a bad setting stops us now, not at the first sort
    stop = asyncio.Event()
    for number in signal.SIGTERM, signal.SIGINT:
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with open_service(settings, stop_after=True) as service, AsyncExitStack() as stack:
        tasks = await stack.enter_async_context(working(service))
        if web:
            from agent.web.server import serving

            await stack.enter_async_context(serving(service))
        await ready(service)
        ended, _ = await asyncio.wait([asyncio.create_task(stop.wait()), *tasks], return_when=asyncio.FIRST_COMPLETED)
        for task in ended:
            task.result()
        log.info("Stopping")
