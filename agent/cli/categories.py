"""The `category` commands."""

from typing import Annotated

import typer

from agent.cli import connect
from agent.cli.call import Call
from agent.cli.completion import category_names

Name = Annotated[str, typer.Argument(autocompletion=category_names)]


async def add(
    call: Call,
    name: Annotated[str, typer.Argument(help="Say what it is about. Sport/Tennis is a child of Sport.")],
    about: Annotated[str, typer.Option(help="A few more words on what belongs in it.")] = "",
) -> None:
    """Add a category. It sorts from its name alone, stored articles too."""
    from agent.service import categories

    async with connect.account(call) as account:
        await categories.add(account, name, about)
        await connect.let_daemon_sort(call, account)
        added = await categories.describe(account, name)
    call.done(f"Added {added.name}. Its feed is {added.feed_url}", added.row())


async def list_(
    call: Call, built_in: Annotated[bool, typer.Option("--all", help="Also top, unsorted and the like.")] = False
) -> None:
    """List your categories, with their feeds' addresses."""
    from agent.service import categories

    async with connect.account(call, sorted_first=True) as account:
        found = await categories.every(account, built_in)
    hint = "No categories yet. Add one with: newsieve category add NAME"
    call.rows((shelf.row() for shelf in found), ["name", "unread", "total", "feed_url"], hint)


async def rename(call: Call, name: Name, new_name: str) -> None:
    """Rename a category. It keeps its children, what you taught it and its feed's address."""
    from agent.service import categories

    async with connect.account(call) as account:
        renamed = await categories.change(account, name, new_name)
        await connect.let_daemon_sort(call, account)
    call.done(f"Renamed to {renamed.name}.", renamed.row())


async def describe(call: Call, name: Name, about: str) -> None:
    """Say what belongs in a category."""
    from agent.service import categories

    async with connect.account(call) as account:
        changed = await categories.change(account, name, about=about)
        await connect.let_daemon_sort(call, account)
    call.done(f"Saved {changed.name}.", changed.row())


async def remove(call: Call, name: Name) -> None:
    """Remove a category and its children. Their articles are sorted again."""
    from agent.service import categories

    async with connect.account(call) as account:
        removed = await categories.remove(account, name)
        await connect.let_daemon_sort(call, account)
    call.done(f"Removed {', '.join(removed)}.", {"name": removed[0], "removed": removed})


async def rotate(call: Call, name: Name) -> None:
    """Give a category's feed a new secret address. The old one stops working."""
    from agent.service import categories

    async with connect.account(call) as account:
        shelf = await categories.rotate(account, name)
    call.done(f"The feed of {shelf.name} is now {shelf.feed_url}", shelf.row())
