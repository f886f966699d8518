"""Listing and reading articles."""

import re
from collections import Counter
from collections.abc import Sequence
from urllib.parse import urlsplit

from agent.errors import InvalidInput, NotFound
from agent.service import categories
from agent.service.context import Account
from agent.service.views import Article, Page, shorten
from agent.sorting.placement import Tree
from agent.store import articles, feeds, ranking, shelves
from agent.store.profiles import Profile
from agent.store.records import ALL, MUTED, TOP, Held

MAX_PAGE = 10_000
RANKED_TOGETHER = 1000  # "best first" orders this many of the newest, then the next as many, and so on
TOP_FROM, TOP_STORIES = 500, 50


async def page(
    account: Account,
    name: str = ALL,
    *,
    unread: bool = False,
    best: bool = False,
    limit: int = 50,
    cursor: str = "",
    profile: Profile | None = None,
) -> Page:
    """Part of a category or built-in list, by name. Newest first, unless `best`."""
    profile, limit = profile or await account.profile(), checked_limit(limit)
    shelf = categories.shelf_id(profile, name)
    if shelf == TOP:
        ids, cursor = _slice(await top_stories(account, unread), limit, cursor)
    elif best:
        ids, cursor = await ranking.best(
            account.db, account.id, shelf, unread=unread, block=RANKED_TOGETHER, limit=limit, cursor=cursor
        )
    else:
        ids, cursor = await shelves.page(account.db, account.id, shelf, unread=unread, limit=limit, cursor=cursor)
    return Page(await load(account, ids, profile), cursor)


async def feed_page(account: Account, feed: int, *, unread: bool = False, limit: int = 50, cursor: str = "") -> Page:
    """Part of one subscription, newest first. Muted articles are left out, so a page may be short."""
    if not await feeds.titles(account.db, account.id, [feed]):
        raise NotFound("You are not subscribed to that feed.")
    ids, cursor = await shelves.feed_page(account.db, feed, limit=checked_limit(limit), cursor=cursor)
    return Page([each for each in await load(account, ids) if not each.muted and not (unread and each.read)], cursor)


async def get(account: Account, article_id: str) -> Article:
    return (await present(account, [await held(account, article_id)]))[0]


async def load(account: Account, ids: Sequence[int], profile: Profile | None = None) -> list[Article]:
    """Those of the articles that the user has, in the order given."""
    return await present(account, await articles.held(account.db, account.id, ids), profile)


async def present(account: Account, found: Sequence[Held], profile: Profile | None = None) -> list[Article]:
    tree = Tree((profile or await account.profile()).categories)
    titles = await feeds.titles(account.db, account.id, list({feed for each in found for feed in each.feeds}))
    return [_view(each, tree, titles) for each in found]


async def held(account: Account, article_id: str) -> Held:
    if found := await articles.held(account.db, account.id, [number(article_id)]):
        return found[0]
    raise _missing(article_id)


async def mark(account: Account, ids: Sequence[str], read: bool = True, counted: bool = True) -> int:
    """Mark articles read or unread, all or none of them, and return how many changed. This teaches nothing."""
    numbers = [number(each) for each in ids]
    if missing := set(numbers).difference(await articles.among_held(account.db, account.id, numbers)):
        raise _missing(str(min(missing)))
    return await shelves.mark(account.db, account.id, numbers, read, counted and read)


async def mark_all(account: Account, name: str = ALL, seen_by: float | None = None) -> int:
    """Mark a list read, leaving out what arrived after `seen_by`. Return how many changed."""
    shelf = categories.shelf_id(await account.profile(), name)
    ids = await top_stories(account, True) if shelf == TOP else await shelves.unread(account.db, account.id, shelf)
    if seen_by is not None:
        ids = await articles.among_seen(account.db, ids, seen_by)
    return await shelves.mark(account.db, account.id, ids, True)


async def star(account: Account, article_id: str, starred: bool = True) -> Article:
    """Retention never removes a starred article."""
    await shelves.star(account.db, account.id, number(article_id), starred)
    return await get(account, article_id)


def number(article_id: str) -> int:
    if not re.fullmatch(r"[0-9]{1,13}", article_id := str(article_id).strip()):
        raise _missing(article_id)
    return int(article_id)


def checked_limit(limit: int) -> int:
    if not 1 <= limit <= MAX_PAGE:
        raise InvalidInput(f"A page holds from 1 to {MAX_PAGE:,} articles.")
    return limit


async def top_stories(account: Account, unread: bool) -> list[int]:
    return [each.id for each in leads(await ranking.recent(account.db, account.id, ALL, unread=unread, limit=TOP_FROM))]


def leads(recent: Sequence[ranking.Recent]) -> list[ranking.Recent]:
    """The best article of each story, by the user's taste or, before any likes, by breadth of coverage."""
    coverage, best = Counter(each.story for each in recent), dict[int, ranking.Recent]()
    for each in sorted(recent, key=lambda each: (each.score, coverage[each.story]), reverse=True):
        best.setdefault(each.story, each)
    return list(best.values())[:TOP_STORIES]


def _slice(ids: list[int], limit: int, cursor: str) -> tuple[list[int], str]:
    if not re.fullmatch(r"[0-9]{0,9}", cursor):
        raise shelves.invalid_cursor()
    end = int(cursor or 0) + limit
    return ids[end - limit : end], str(end) if end < len(ids) else ""


def _missing(article_id: str) -> NotFound:
    return NotFound(f"You have no article {article_id[:40]!r}. Ids are in the first column of: newsieve list")


def _view(article: Held, tree: Tree, titles: dict[int, str]) -> Article:
    entry = article.entry
    return Article(
        id=str(article.id),
        title=entry.title,
        url=entry.url,
        published=entry.published,
        categories=tree.names(article.shelves),
        story=str(article.story),
        feed=titles.get(article.feed) or urlsplit(entry.url).hostname or "",
        feed_id=article.feed,
        sources=[titles[feed] for feed in article.feeds if feed in titles],
        author=entry.author,
        summary=shorten(entry.text),
        image=entry.image,
        enclosures=entry.enclosures,
        seen=article.seen,
        time=article.time,
        read=article.read,
        starred=article.starred,
        opinion=article.opinion,
        muted=article.shelves == [MUTED],
        placed=tree.is_placed(article.verdict),
        score=article.score,
        shelves=article.shelves,
        text=entry.text,
        html=entry.html,
    )
