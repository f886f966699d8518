"""Printing lists of articles."""

import shutil
import textwrap
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated

import typer

from agent.cli.call import Call, ago

if TYPE_CHECKING:
    from agent.service.views import Article, Page

Limit = Annotated[int, typer.Option("--limit", "-n", min=0, help="How many; 0 is all.")]
AT_ONCE = 1000


async def print_pages(
    call: Call, fetch: "Callable[[int, str], Awaitable[Page]]", limit: int, empty: str, fold: bool = False
) -> None:
    """Print up to `limit` articles from `fetch(count, cursor)`. JSON is printed as it comes, and never folded."""
    from agent.service.views import shorten

    stories: dict[str, list[list[object]]] = {}
    cursor, left = "", limit or None
    while True:
        page = await fetch(min(left or AT_ONCE, AT_ONCE), cursor)
        if call.json:
            call.rows((article.row() for article in page.articles), [])
        else:
            for each in page.articles:
                line = [each.id, _marks(each), shorten(each.headline, 200), place(each), shorten(each.feed, 24)]
                stories.setdefault(each.story if fold else each.id, []).append([*line, ago(each.time, short=True)])
        cursor, left = page.cursor, left and left - len(page.articles)
        if not cursor or left == 0:
            break
    for first, *others in stories.values():
        if others:
            first[2] = f"{first[2]} (also {', '.join(str(line[0]) for line in others)})"
    if stories:
        call.table(["id", "", "title", "category", "feed", "age"], [first for first, *_ in stories.values()])
    elif not call.json:
        call.note(empty)


def place(article: "Article") -> str:
    return ", ".join(article.categories) or ("muted" if article.muted else "unsorted")


def wrapped(paragraph: str) -> str:
    return textwrap.fill(paragraph, min(shutil.get_terminal_size().columns, 100), break_long_words=False)


def _marks(article: "Article") -> str:
    return "•" * (not article.read) + "★" * article.starred + {"like": "+", "dislike": "-"}.get(article.opinion, "")
