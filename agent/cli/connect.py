"""Opening the store for a command."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from agent.cli.call import Call

if TYPE_CHECKING:
    from agent.labelled import Record
    from agent.service.context import Account, Service

PATIENCE_SECONDS = 5


@asynccontextmanager
async def service(call: Call) -> AsyncIterator["Service"]:
    from agent.service.context import open_service

    async with open_service(call.settings) as opened:
        yield opened


@asynccontextmanager
async def account(call: Call, sorted_first: bool = False) -> AsyncIterator["Account"]:
    """With `sorted_first` and no daemon to do it, any sorting that is owed is done now."""
    from agent.service import users

    async with service(call) as opened:
        found = await users.account(opened, call.settings.user)
        if sorted_first and not await opened.has_workers():
            await _settle(call, found)
        yield found


async def let_daemon_sort(call: Call, found: "Account") -> None:
    """After a change that moves stored articles, wait for the daemon. With none, the next command to read does it."""
    if await found.service.has_workers():
        try:
            await asyncio.wait_for(_settle(call, found), PATIENCE_SECONDS)
        except TimeoutError:
            call.note("The daemon is still sorting, newest articles first.")


async def feedback_records(call: Call) -> "list[Record]":
    """What the user has filed, as a labelled set."""
    from agent.labelled import Record
    from agent.service import teaching

    async with account(call) as found:
        return [Record(a.id, a.title, a.text, tuple(a.categories)) for a in await teaching.taught(found)]


async def _settle(call: Call, found: "Account") -> None:
    from agent.errors import SortingFailed
    from agent.service import fetching

    if await fetching.is_behind(found):
        try:
            with call.progress("Sorting") as advance:
                await fetching.settle(found, advance)
        except SortingFailed as error:
            call.note(str(error))
