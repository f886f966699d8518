"""The `feed` commands, apart from `preview`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agent.cli import connect
from agent.cli.call import Call, ago, read_secret
from agent.errors import InvalidInput
from agent.plurals import counted

if TYPE_CHECKING:
    from agent.service.context import Account
    from agent.service.subscriptions import Imported, Options

MAX_OPML_BYTES = 64 * 2**20

Which = Annotated[str, typer.Argument(metavar="FEED", help="Its id, address or title.")]
Title = Annotated[str | None, typer.Option(help="Your own title for it.")]
Selector = Annotated[str | None, typer.Option(metavar="CSS", help="Read it as a page, taking the links here.")]
FullText = Annotated[bool | None, typer.Option("--full-text/--no-full-text", help="Fetch each article's own page.")]
Username = Annotated[str | None, typer.Option(help="For basic authentication. The password is asked for.")]
Headers = Annotated[list[str] | None, typer.Option("--header", metavar="'NAME: VALUE'", help="Send this header.")]
Folders = Annotated[bool, typer.Option("--categories", help="Also make a category of each folder.")]


async def add(
    call: Call,
    url: Annotated[str, typer.Argument(help="A feed, a site that advertises one, or a page with none.")],
    title: Title = None,
    full_text: FullText = None,
    selector: Selector = None,
    as_page: Annotated[bool, typer.Option("--as-page", help="Read the page's links even if it has a feed.")] = False,
    username: Username = None,
    header: Headers = None,
) -> None:
    """Subscribe to a feed, a site or a page."""
    from agent.service import subscriptions

    options = _options(selector, full_text, username, header)
    async with connect.account(call) as account:
        feed, new = await subscriptions.add(account, url, options, title=title or "", as_page=as_page)
        how = " It is a page, so the articles that it links to are read." if feed.kind == "page" else ""
        said = f"Subscribed to {feed.title}.{how}{await _next_step(account)}"
        call.done(said if new else f"You already follow {feed.title}.", feed.row())


async def edit(
    call: Call,
    feed: Which,
    title: Title = None,
    full_text: FullText = None,
    selector: Selector = None,
    username: Username = None,
    header: Headers = None,
) -> None:
    """Change a feed's title or how it is fetched. An empty value clears a setting."""
    from agent.service import subscriptions

    options = _options(selector, full_text, username, header)
    async with connect.account(call) as account:
        changed = await subscriptions.change(account, feed, options, title)
    call.done(f"Saved {changed.title}.", changed.row())


async def list_(call: Call, failing: Annotated[bool, typer.Option("--failing", help="Only those.")] = False) -> None:
    """List your feeds, and what is wrong with any."""
    from agent.service import subscriptions

    async with connect.account(call) as account:
        found = [feed for feed in await subscriptions.every(account) if feed.error or not failing]
    rows = [feed.row() | ({} if call.json else {"checked": ago(feed.checked)}) for feed in found]
    columns = ["id", "title", "url", "articles", "checked", *(["error"] if any(f.error for f in found) else [])]
    call.rows(rows, columns, "No feed is failing." if failing else "No feeds yet. Add one with: newsieve feed add URL")


async def remove(call: Call, feed: Which) -> None:
    """Unsubscribe. What you starred or taught stays."""
    from agent.service import subscriptions

    async with connect.account(call) as account:
        removed = await subscriptions.remove(account, feed)
    call.done(f"Unsubscribed from {removed.title}.", removed.row())


async def import_(
    call: Call, file: Annotated[Path, typer.Argument(help="An OPML file, or - .")], categories: Folders = False
) -> None:
    """Subscribe to every feed in an OPML file. Nothing is fetched yet."""
    from agent.service import subscriptions

    try:
        with sys.stdin.buffer if str(file) == "-" else file.open("rb") as opened:
            data = opened.read(MAX_OPML_BYTES)  # more than the OPML reader accepts
    except OSError as error:
        raise InvalidInput(f"Cannot read {file}: {error.strerror}.") from None
    async with connect.account(call) as account:
        await _report(call, account, await subscriptions.import_opml(account, data, categories))


async def export(call: Call) -> None:
    """Print your feeds as OPML, without their passwords and headers."""
    from agent.service import subscriptions

    async with connect.account(call) as account:
        document = await subscriptions.export_opml(account)
    if call.json:
        call.done("", {"opml": document.decode()})
    else:
        sys.stdout.buffer.write(document)


async def starter(
    call: Call,
    name: Annotated[str | None, typer.Argument(help="Leave it out to see the lists.")] = None,
    categories: Folders = False,
) -> None:
    """Subscribe to a bundled list of well-known feeds."""
    from agent.service import subscriptions

    if name is None:
        call.rows(
            [{"name": name, "about": about} for name, about in subscriptions.starters().items()], ["name", "about"]
        )
        return
    async with connect.account(call) as account:
        await _report(call, account, await subscriptions.import_starter(account, name, categories))


async def _report(call: Call, account: "Account", result: "Imported") -> None:
    for reason in result.skipped:
        call.note(reason)
    known = f" You already had {result.feeds - result.added:,}." if result.feeds > result.added else ""
    made = f" New categories: {', '.join(result.categories)}." if result.categories else ""
    call.done(f"Subscribed to {counted(result.added, 'feed')}.{known}{made}{await _next_step(account)}", result.row())


async def _next_step(account: "Account") -> str:
    return "" if await account.service.has_workers() else " Get the articles with: newsieve fetch"


def _options(
    selector: str | None, full_text: bool | None, username: str | None, headers: list[str] | None
) -> "Options":
    from agent.service.subscriptions import Options

    pairs = [line.partition(":") for line in headers or [] if line.strip()]
    if not all(colon for _, colon, _ in pairs):
        raise typer.BadParameter("Write a header as 'Name: value'.", param_hint="--header")
    given = tuple((name.strip(), value.strip()) for name, _, value in pairs) if headers else None
    return Options(selector, full_text, username, username and read_secret("The feed's password"), given)
