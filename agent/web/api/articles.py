"""Listing, finding and reading articles."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import AwareDatetime, Field

from agent.service import reading, search
from agent.service.context import Account
from agent.service.views import Article, Page, View
from agent.store.records import ALL
from agent.web.api.parameters import ArticleId, Cursor, Limit, ListName
from agent.web.api.table import operation


@dataclass(frozen=True, slots=True)
class Marked(View):
    changed: int


@operation("GET", "/articles")
async def list_articles(
    account: Account,
    category: ListName = ALL,
    unread: bool = False,
    best: Annotated[bool, Field(description="What you are likely to want most comes first.")] = False,
    limit: Limit = 50,
    cursor: Cursor = "",
) -> Page:
    """List articles, newest first."""
    return await reading.page(account, category, unread=unread, best=best, limit=limit, cursor=cursor)


@operation("GET", "/search")
async def search_articles(
    account: Account,
    q: Annotated[str, Field(description='Words and "quoted phrases", all of which must occur.', min_length=1)],
    meaning: Annotated[bool, Field(description="Find what is about this, in any words, on one page.")] = False,
    limit: Limit = 50,
    cursor: Cursor = "",
) -> Page:
    """Search titles and text."""
    return await (search.by_meaning(account, q, limit) if meaning else search.by_words(account, q, limit, cursor))


@operation("GET", "/articles/{id}", whole=True)
async def show_article(account: Account, id: ArticleId) -> Article:
    """An article with its text and its sanitised HTML. This does not mark it read."""
    return await reading.get(account, id)


@operation("POST", "/read")
async def mark_articles(
    account: Account, ids: Annotated[list[str], Field(max_length=reading.MAX_PAGE)], read: bool = True
) -> Marked:
    """Mark articles read or unread. If any is unknown, none is marked."""
    return Marked(await reading.mark(account, ids, read))


@operation("POST", "/read-all")
async def mark_list(
    account: Account,
    category: ListName,
    seen_by: Annotated[AwareDatetime | None, Field(description="Leave out what arrived after this second.")] = None,
) -> Marked:
    """Mark a whole list read."""
    return Marked(await reading.mark_all(account, category, int(seen_by.timestamp()) + 1 if seen_by else None))


@operation("POST", "/articles/{id}/star")
async def star_article(account: Account, id: ArticleId) -> Article:
    """Keep an article for good."""
    return await reading.star(account, id)


@operation("DELETE", "/articles/{id}/star")
async def unstar_article(account: Account, id: ArticleId) -> Article:
    """Take the star away."""
    return await reading.star(account, id, False)
