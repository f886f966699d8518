"""Commands for reading: list, search, show, open, read, star."""

from typing import Annotated

import typer

from agent.cli import connect
from agent.cli.call import Call
from agent.cli.completion import category_names
from agent.cli.listing import Limit, place, print_pages, wrapped
from agent.errors import NewsieveError
from agent.plurals import counted

Id = Annotated[str, typer.Argument(metavar="ID", help="An article's id, as `list` shows it.")]
_LISTS = "A category, or unsorted, top, starred or muted."


async def list_(
    call: Call,
    category: Annotated[str, typer.Argument(help=_LISTS, autocompletion=category_names)] = "all",
    limit: Limit = 50,
    unread: Annotated[bool, typer.Option("--unread", help="Leave out what you have read.")] = False,
    best: Annotated[bool, typer.Option("--best", help="What you are likely to want most comes first.")] = False,
    fold: Annotated[bool, typer.Option(help="Show each story's coverage on one row.")] = True,
) -> None:
    """List articles, newest first."""
    from agent.service import reading

    async with connect.account(call, sorted_first=True) as account:
        await print_pages(
            call,
            lambda count, cursor: reading.page(account, category, unread=unread, best=best, limit=count, cursor=cursor),
            limit,
            "Nothing here yet. Get news with: newsieve fetch" if category == "all" and not unread else "Nothing here.",
            fold,
        )


async def search(
    call: Call,
    words: Annotated[list[str], typer.Argument(help="All must occur. Put a phrase in '\"double quotes\"'.")],
    meaning: Annotated[bool, typer.Option("--meaning", help="Find what is about this, in any words.")] = False,
    limit: Limit = 50,
) -> None:
    """Search your articles' titles and text."""
    from agent.service import search as finding

    query = " ".join(words)
    async with connect.account(call, sorted_first=meaning) as account:
        if meaning:
            await print_pages(
                call, lambda count, _: finding.by_meaning(account, query, count), limit, "Nothing is close."
            )
        else:
            nothing = "No article has all those words. Try --meaning."
            await print_pages(
                call, lambda count, cursor: finding.by_words(account, query, count, cursor), limit, nothing
            )


async def show(call: Call, article_id: Id) -> None:
    """Print an article."""
    from agent.service import reading
    from agent.service.views import iso

    async with connect.account(call, sorted_first=True) as account:
        article = await reading.get(account, article_id)
    byline = " · ".join(filter(None, [", ".join(article.sources) or article.feed, article.author, iso(article.time)]))
    head = [article.headline, byline, f"In {place(article)}", article.url, *(each.url for each in article.enclosures)]
    body = [wrapped(line) for line in article.text.splitlines() if line.strip()]
    call.done("\n\n".join(["\n".join(filter(None, head)), *body]), article.row(whole=True))


async def open_(call: Call, article_id: Id) -> None:
    """Open an article in the browser, and mark it read."""
    import webbrowser

    from agent.service import reading

    async with connect.account(call) as account:
        article = await reading.get(account, article_id)
        if not article.url:
            raise NewsieveError(f"That article has no link. Read it with: newsieve show {article.id}")
        if webbrowser.open(article.url):
            await reading.mark(account, [article.id])
        else:
            call.note("No browser could be started. The address is:")
    call.done(article.url, {"id": article.id, "url": article.url})


async def read(
    call: Call,
    ids: Annotated[list[str] | None, typer.Argument(metavar="ID...")] = None,
    everything: Annotated[
        str | None, typer.Option("--all", metavar="LIST", help="All of a category, or 'all'.")
    ] = None,
    unread: Annotated[bool, typer.Option("--unread", help="Mark them unread instead.")] = False,
) -> None:
    """Mark articles read. This teaches nothing."""
    from agent.service import reading

    if bool(ids) == bool(everything) or (everything and unread):
        raise typer.BadParameter("Give articles' ids, or --all with a category.")
    async with connect.account(call, sorted_first=bool(everything)) as account:
        changed = await (
            reading.mark_all(account, everything) if everything else reading.mark(account, ids or [], not unread)
        )
    call.done(f"Marked {counted(changed, 'article')} {'unread' if unread else 'read'}.", {"changed": changed})


async def star(
    call: Call, article_id: Id, remove: Annotated[bool, typer.Option("--remove", help="Take the star away.")] = False
) -> None:
    """Keep an article for good."""
    from agent.service import reading

    async with connect.account(call) as account:
        article = await reading.star(account, article_id, not remove)
    call.done(f"{'Unstarred' if remove else 'Starred'}: {article.headline}", article.row())
