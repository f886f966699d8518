"""Commands that run the daemon or do its work: run, worker, demo, setup, fetch."""

import logging
import os
import sys
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from agent.cli import connect, logs
from agent.cli.call import Call
from agent.plurals import counted

if TYPE_CHECKING:
    from agent.service.context import Account, Service

log = logging.getLogger(__name__)

Listen = Annotated[str | None, typer.Option(metavar="HOST:PORT", help="For `run`, 127.0.0.1:8470 unless set.")]
MOST_ERRORS_SHOWN = 10


async def run(call: Call, listen: Listen = None) -> None:
    """Run the daemon: poll feeds, sort, retrain, and serve the web reader and the category feeds."""
    from agent.daemon.run import run as run_daemon
    from agent.service import users

    async def ready(service: "Service") -> None:
        log.info("Serving at %s", await service.base_url())
        if await users.exists(service, call.settings.user) or not await users.every(service):
            await _welcome(call, await users.account(service, call.settings.user))

    call.flags["listen"] = listen
    logs.start(call.settings.log_level)
    await run_daemon(call.settings, True, ready)
    _exit()


async def worker(call: Call) -> None:
    """Poll, sort and retrain, without the web server. Any number of workers can share one Redis."""
    from agent.daemon.run import run as run_daemon

    async def ready(service: "Service") -> None:
        log.info("Working")

    logs.start(call.settings.log_level)
    await run_daemon(call.settings, False, ready)
    _exit()


async def demo(call: Call, listen: Listen = None) -> None:
    """Watch the daemon sort a bundled sample newspaper, in a temporary store."""
    import tempfile

    from agent.daemon.run import run as run_daemon
    from agent.demo import newspaper
    from agent.service import categories, fetching, reading, subscriptions, users

    async def ready(service: "Service") -> None:
        account = await users.account(service, users.DEFAULT)
        for name, about in newspaper.CATEGORIES.items():
            await categories.add(account, name, about)
        for url in urls:
            await subscriptions.add(account, url)
        with call.progress("Sorting the sample newspaper") as advance:
            await fetching.fetch(service, sorted_=advance)
        shelves = await categories.every(account)
        latest = [(await reading.page(account, shelf.name, limit=1)).articles for shelf in shelves]
        rows = [s.row() | {"latest": [a.headline for a in found]} for s, found in zip(shelves, latest, strict=True)]
        call.note(f"{newspaper.NOTICE}\nIt was sorted from the categories' names and descriptions alone.\n")
        call.rows(rows, ["name", "unread", "latest"])
        call.note(f"\nTry the command line on it:  newsieve list Sport --data-dir {folder}")
        await _offer_link(call, account, f" --data-dir {folder}")
        call.note("Ctrl-C stops the demo and deletes its store.")

    with tempfile.TemporaryDirectory(prefix="newsieve-demo-") as folder:
        call.flags |= {"data_dir": folder, "listen": listen or "127.0.0.1:0", "allowed_networks": "127.0.0.1"}
        call.flags |= {"redis_url": "", "public_url": "", "user": users.DEFAULT}
        logs.start("warning")
        async with newspaper.serve_newspaper() as urls:
            await run_daemon(call.settings, True, ready)
    _exit()


def setup(call: Call) -> None:
    """Download the sentence encoder now, for a machine that will run offline. Otherwise first use does."""
    from classifiers.features.encoder import Encoder

    Encoder.load(call.settings.encoder).encode(["ready"])
    call.done(f"The encoder {call.settings.encoder} is ready.", {"encoder": call.settings.encoder})


async def fetch(
    call: Call, no_sort: Annotated[bool, typer.Option("--no-sort", help="Store now, and sort later.")] = False
) -> None:
    """Poll every feed now, and return when all is stored and sorted."""
    from agent.service import fetching

    async with connect.service(call) as service:
        with call.progresses("Fetching", "Sorting") as (polled, sorted_):
            result = await fetching.fetch(service, None, not no_sort, polled, sorted_)
    for error in result.errors[:MOST_ERRORS_SHOWN]:
        call.note(error)
    if result.failed > MOST_ERRORS_SHOWN:
        call.note("For the rest, see: newsieve feed list --failing")
    summary = f"{counted(result.new, 'new article')} from {counted(result.feeds, 'feed')}"
    summary += f"; {result.failed} failed." if result.failed else "."
    call.done(summary if result.feeds else "There are no feeds yet. Add one with: newsieve feed add URL", result.row())


async def _welcome(call: Call, account: "Account") -> None:
    from agent.service import users

    user = await users.describe(account)
    if not (user.feeds and user.categories):
        call.note(
            "\nNothing is sorted until you have a feed and a category. In another terminal:\n\n"
            "  newsieve feed add URL        a feed, a site or a page\n"
            "  newsieve category add NAME   such as Sports, or 'Space flight'\n"
        )
    if not user.has_password:
        await _offer_link(call, account)


async def _offer_link(call: Call, account: "Account", options: str = "") -> None:
    """A link signs anybody in, so it goes to a terminal and never to a log."""
    from agent.service import access

    if sys.stderr.isatty():
        call.note(f"Open the web reader (the link works once):  {await access.sign_in_link(account)}")
    else:
        call.note(f"For a link that signs you in to the web reader, run: newsieve link{options}")


def _exit() -> NoReturn:
    """All is closed. Python would still wait for a thread that is fitting a model which nobody will use."""
    sys.stdout.flush()
    logging.shutdown()
    os._exit(0)
