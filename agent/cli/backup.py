"""The `backup` and `restore` commands."""

import asyncio
import contextlib
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agent.cli.call import Call
from agent.plurals import counted

if TYPE_CHECKING:
    from agent.service.backup import Backup


async def backup(
    call: Call,
    file: Annotated[Path, typer.Argument(help="Or - for standard output.")],
    force: Annotated[bool, typer.Option("--force", help="Replace a file that is not a backup of this store.")] = False,
) -> None:
    """Write everything, for all users, to one file. The daemon can keep running."""
    from agent.service.backup import STANDARD_STREAM, write

    if (piped := file == STANDARD_STREAM) and sys.stdout.isatty():
        raise typer.BadParameter("Standard output is a terminal. Send it to a file or a pipe.")
    with _stoppable(call), call.progress("Backing up") as advance:
        written = await write(call.settings, file.expanduser(), force, advance)
    with contextlib.redirect_stdout(sys.stderr if piped else sys.stdout):
        place = "" if piped else f" to {file}"
        call.done(f"Backed up {_contents(written)}{place} ({written.bytes / 1e6:,.1f} MB).", written.row())


async def restore(
    call: Call,
    file: Annotated[Path, typer.Argument(help="Or - for standard input.")],
    force: Annotated[bool, typer.Option("--force", help="Replace a store that is not empty.")] = False,
) -> None:
    """Put back everything in a backup. Stop the daemon and the workers first."""
    from agent.service.backup import restore as put_back

    with _stoppable(call), call.progresses("Checking", "Restoring") as (checked, restored):
        found = await put_back(call.settings, file.expanduser(), force, checked, restored)
    call.done(f"Restored {_contents(found)}, as they were at {found.created}.", found.row())


def _contents(found: "Backup") -> str:
    return f"{counted(found.users, 'user')}, {counted(found.feeds, 'feed')} and {counted(found.articles, 'article')}"


@contextlib.contextmanager
def _stoppable(call: Call) -> Iterator[None]:
    """SIGTERM unwinds as Ctrl-C does, so that no partial file or staged key is left."""
    if task := asyncio.current_task():
        task.get_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    try:
        yield
    except asyncio.CancelledError:
        call.note("newsieve: Stopped before the end.")
        raise typer.Exit(1) from None
