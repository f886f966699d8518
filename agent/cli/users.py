"""The `user` commands, and `link`."""

import sys
from typing import Annotated

import typer

from agent.cli import connect
from agent.cli.call import Call, read_secret


async def add(call: Call, name: str) -> None:
    """Add a user, with feeds, categories and models of their own."""
    from agent.service import users

    async with connect.service(call) as service:
        user = await users.describe(await users.add(service, name))
    call.done(f"Added {user.name}. Give them a password with: newsieve user password {user.name}", user.row())


async def list_(call: Call) -> None:
    """List the users."""
    from agent.service import users

    async with connect.service(call) as service:
        found = await users.every(service) or [await users.describe(await users.account(service, users.DEFAULT))]
    call.rows((user.row() for user in found), ["name", "feeds", "categories", "has_password"])


async def remove(
    call: Call, name: str, yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False
) -> None:
    """Remove a user and everything of theirs."""
    from agent.service import users

    if sys.stdin.isatty() and not yes:
        typer.confirm(f"Remove {name!r} with their feeds, stars and feedback?", abort=True, err=True)
    async with connect.service(call) as service:
        await users.remove(service, name)
    call.done(f"Removed {name}.", {"name": name})


async def password(
    call: Call,
    name: Annotated[str | None, typer.Argument(help="By default, the current user.")] = None,
    stdin: Annotated[bool, typer.Option("--stdin", help="Read it from standard input.")] = False,
) -> None:
    """Set the password for the web reader and feed apps. Those signed in must sign in again."""
    from agent.service import access

    if name:
        call.flags["user"] = name
    async with connect.account(call) as account:
        await access.set_password(account, read_secret("New password", twice=True, from_stdin=stdin))
    call.done(f"Set the password of {call.settings.user}.", {"name": call.settings.user})


async def link(call: Call) -> None:
    """Print a link that signs you in to the web reader. It works once, within an hour."""
    from agent.service import access

    async with connect.account(call) as account:
        url = await access.sign_in_link(account)
        if not await account.service.has_workers():
            call.note("The daemon is not running. Start it with: newsieve run")
    call.done(url, {"url": url})
