"""A user's lists of articles, and their read marks and stars."""

import re
from collections.abc import Sequence

from agent.errors import InvalidInput
from agent.store.articles import batches
from agent.store.database import Database

_CURSOR = re.compile(r"(-?\d{1,12}(?:\.\d{1,30})?)_(\d{1,15})", re.ASCII)


async def page(
    db: Database, user: int, shelf: str, *, unread: bool = False, limit: int, cursor: str = ""
) -> tuple[list[int], str]:
    """Articles, newest first, and the cursor of the next page; it is empty after the last."""
    return await _page(db, list_key(db, user, shelf, unread), limit, cursor)


async def feed_page(db: Database, feed: int, *, limit: int, cursor: str = "") -> tuple[list[int], str]:
    """As `page`, for all that a feed carries."""
    return await _page(db, db.key.carried(feed), limit, cursor)


async def counts(db: Database, user: int, shelves: Sequence[str]) -> list[tuple[int, int]]:
    """For each shelf, how many articles it has and how many of them are unread."""
    return [(total, unread) for total, unread in await db.run("counts", user=user, shelves=shelves)]


async def unread(db: Database, user: int, shelf: str) -> list[int]:
    return [int(article) for article in await db.redis.zrange(db.key.unread(user, shelf), 0, -1)]


async def mark(db: Database, user: int, ids: Sequence[int], read: bool, counted: bool = False) -> int:
    """Return how many changed. `counted` articles add to their feeds' tally of reads."""
    return sum([await db.run("mark", user=user, articles=some, read=read, counted=counted) for some in batches(ids)])


async def star(db: Database, user: int, article: int, starred: bool) -> bool:
    """Return whether the user has the article."""
    return bool(await db.run("star", user=user, article=article, starred=starred))


def list_key(db: Database, user: int, shelf: str, unread: bool) -> str:
    return (db.key.unread if unread else db.key.shelf)(user, shelf)


def parse_cursor(cursor: str) -> list[str]:
    """A time and an article, or nothing for the start of a list."""
    if cursor and not _CURSOR.fullmatch(cursor):
        raise invalid_cursor()
    return cursor.split("_") if cursor else []


def invalid_cursor() -> InvalidInput:
    return InvalidInput("That page marker is not valid. Start again from the first page.")


async def _page(db: Database, key: str, limit: int, cursor: str) -> tuple[list[int], str]:
    flat = await db.run("page", key=key, limit=limit + 1, after=parse_cursor(cursor))
    ids = [int(each) for each in flat[: 2 * limit : 2]]
    return ids, f"{flat[2 * limit - 1].decode()}_{ids[-1]}" if len(flat) > 2 * limit else ""
