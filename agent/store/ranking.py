"""A user's lists with their ranking scores. An article with no score has 0."""

import re
from typing import NamedTuple

from agent.store.database import Database
from agent.store.shelves import invalid_cursor, list_key, parse_cursor

_BEST_CURSOR = re.compile(r"(?:(-?\d{1,9}(?:\.\d{1,30})?(?:e-\d{1,3})?)~([^~]+)~([^~]*)~)?([^~]*)")


class Recent(NamedTuple):
    id: int
    story: int
    feed: int
    score: float


async def recent(db: Database, user: int, shelf: str, *, unread: bool = False, limit: int) -> list[Recent]:
    """Newest first."""
    *numbers, scores = await db.run("recent", user=user, key=list_key(db, user, shelf, unread), limit=limit)
    return list(map(Recent, *(map(int, column.split()) for column in numbers), map(float, scores.split())))


async def best(
    db: Database, user: int, shelf: str, *, unread: bool, block: int, limit: int, cursor: str
) -> tuple[list[int], str]:
    """Part of a list in which each `block` articles, from the newest back, are in order of score.

    The cursor has the last article's score and place, and its block's end and start. As it counts nothing,
    marking articles read between pages makes none be passed over.
    """
    if not (parts := _BEST_CURSOR.fullmatch(cursor)):
        raise invalid_cursor()
    (score, last, finish, start), key = parts.groups(""), list_key(db, user, shelf, unread)
    places = {"last": parse_cursor(last), "finish": parse_cursor(finish), "start": parse_cursor(start)}
    members, values, passed, edge = await db.run("block", user=user, key=key, limit=block, **places)
    ids, scores = members.split(), list(map(float, values.split()))
    finish = f"{edge[1].decode()}_{edge[0].decode()}" if edge else ""
    rows = sorted(range(len(ids)), key=scores.__getitem__, reverse=True)
    if score:
        bound = float(score)
        rows = [row for row in rows if scores[row] < bound or (scores[row] == bound and row >= passed)]
    page = [int(ids[row]) for row in rows[:limit]]
    if len(rows) <= limit:
        return page, finish
    time = await db.redis.zscore(list_key(db, user, shelf, False), page[-1]) or 0
    return page, f"{scores[rows[limit - 1]]}~{time}_{page[-1]}~{finish}~{start}"
