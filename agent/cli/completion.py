"""Shell completion of the user's own names."""

import asyncio

from agent.cli import connect
from agent.cli.call import Call, printable
from agent.errors import NewsieveError


def category_names(incomplete: str) -> list[str]:
    async def names() -> list[str]:
        async with connect.account(Call(False, {})) as account:
            return [printable(category.name) for category in (await account.profile()).categories]

    try:
        return [name for name in [*asyncio.run(names()), "unsorted"] if name.startswith(incomplete)]
    except NewsieveError:
        return []
