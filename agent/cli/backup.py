"""The `backup` and `restore` commands."""

import asyncio
import signal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agent.cli.call import Call, counted

if TYPE_CHECKING:
    from agent.service.backup import Backup


async def backup(
    call: Call,
    file: Path,
    force: Annotated[bool, typer.Option("--force", help="Replace a file that is not a backup of this store.")] = False,
) -> None:
    """Write everything, for all users, to one file. The daemon can keep running."""
    from agent.service.backup import write

    _clean_up_on_sigterm()
    with call.progress("Backing up") as advance:
        written = await write(call.settings, file.expanduser(), force, advance)
    call.done(f"Backed up {_contents(written)} to {file} ({written.bytes / 1e6:,.1f} MB).", written.row())


async def restore(
    call: Call,
    file: Path,
    force: Annotated[bool, typer.Option("--force", help="Replace a store that is not empty.")] = False,
) -> None:
    """Put back everything in a backup. Stop the daemon and the workers first."""
    from agent.service.backup import restore as put_back

    _clean_up_on_sigterm()
    with call.progresses("Checking", "Restoring") as (checked, restored):
        found = await put_back(call.settings, file.expanduser(), force, checked, restored)
    call.done(f"Restored {_contents(found)}, as they were at {found.created}.", found.row())


def _contents(found: "Backup") -> str:
    return f"{counted(found.users, 'user')}, {counted(found.feeds, 'feed')} and {counted(found.articles, 'article')}"


def _clean_up_on_sigterm() -> None:
    """Treat it as Ctrl-C, so that no partial file or staged key is left."""
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, signal.raise_signal, signal.SIGINT)
