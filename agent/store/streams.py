"""Articles as the Google Reader API's items. `lua/streams.lua` has the rules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from agent.store.articles import batches
from agent.store.database import Database
from agent.store.records import ALL, STARRED

TICKS = 100_000  # an item's id is its time of arrival, in these parts of a second
LAST_ID = 10**15 - 1
READ, UNREAD = "read", "unread"
SIFTED_AT_ONCE = 1000

Member = tuple[bytes, float]  # of a stream, with its item's id


@dataclass(frozen=True, slots=True)
class Selection:
    """Items with any of the origins, in any of the states, whose ids are within the bounds."""

    origins: frozenset[str] = frozenset([ALL])
    states: frozenset[str] = frozenset([READ, UNREAD])
    starred: bool | None = None
    lowest: int = 0
    highest: int = LAST_ID
    oldest_first: bool = False

    def after(self, item: int) -> "Selection":
        """What follows an item in this order."""
        if self.oldest_first:
            return replace(self, lowest=max(self.lowest, item + 1))
        return replace(self, highest=min(self.highest, item - 1))


@dataclass(frozen=True, slots=True)
class Item:
    """`retired` means that the user has since moved the article, which then got a new item."""

    id: int
    article: int
    origin: str
    retired: bool


async def begin(db: Database, user: int) -> None:
    """The first time, make items of the articles that are already sorted. Two callers at once do no harm."""
    if await db.redis.hexists(db.key.sync(user), "ready") or not (begun := await db.run("begin_sync", user=user)):
        return
    arrivals = []
    for some in batches(await db.redis.hkeys(db.key.filed(user)), 2000):
        ids = list(map(int, some))
        seen, dated = [await db.run("field", articles=ids, name=name) for name in ("seen", "time")]
        arrivals += [(float(a), float(b), id) for a, b, id in zip(seen, dated, ids, strict=True) if a and b]
    item = int(begun) + 1
    for part in batches(sorted(arrivals, reverse=True)):
        items = [item := min(item - 1, int(arrival * TICKS)) for arrival, _, _ in part]
        await db.run("enrol", user=user, articles=[article for _, _, article in part], ids=items)
    await db.run("enrol", user=user, articles=[], finished=True)


async def send(db: Database, user: int, wanted: Selection, limit: int) -> list[int]:
    """The first ids of a selection. Automatic sorting leaves the present items of its origins alone from now on."""
    last = int(await db.run("listing", user=user, origins=list(wanted.origins)) or 0)
    return [
        int(item) for _, item in await _members(db, user, replace(wanted, highest=min(wanted.highest, last)), limit)
    ]


async def unread_articles(db: Database, user: int, wanted: Selection, limit: int) -> list[int]:
    members = await _members(db, user, replace(wanted, states=wanted.states & {UNREAD}), limit)
    return [int(article) for article, _ in members]


async def items(db: Database, user: int, ids: Sequence[int]) -> list[Item]:
    """Those of the ids that are the user's, in the order given."""
    rows = [row for some in batches(ids) for row in await db.run("items", user=user, ids=some)]
    return [Item(item, article, origin.decode(), bool(retired)) for item, article, origin, retired in rows]


async def unread_counts(db: Database, user: int, origins: Sequence[str]) -> list[tuple[int, int]]:
    """For each origin, how many unread items it has, and the id of the newest of them, or 0."""
    pipeline = db.pipeline(atomic=True)
    for key in (db.key.stream(user, origin, UNREAD) for origin in origins):
        pipeline.zcard(key).zrange(key, -1, -1, withscores=True)
    flat = await pipeline.execute()
    return [(count, int(last[0][1]) if last else 0) for count, last in zip(flat[::2], flat[1::2], strict=True)]


async def _members(db: Database, user: int, wanted: Selection, limit: int) -> list[Member]:
    plain = [db.key.stream(user, origin, state) for origin in wanted.origins for state in wanted.states]
    if wanted.starred is None:
        return await _merged(db, plain, wanted, limit)
    stars = [db.key.stream(user, ALL, STARRED)]
    walked, consulted = (stars, plain) if wanted.starred else (plain, stars)
    found: list[Member] = []
    while len(found) < limit and (some := await _merged(db, walked, wanted, min(limit, SIFTED_AT_ONCE))):
        pipeline = db.pipeline()
        for key in consulted:
            pipeline.zmscore(key, [member for member, _ in some])
        answers = await pipeline.execute()
        found += [member for row, member in enumerate(some) if any(each[row] for each in answers) == wanted.starred]
        wanted = wanted.after(int(some[-1][1]))
    return found[:limit]


async def _merged(db: Database, keys: Sequence[str], wanted: Selection, limit: int) -> list[Member]:
    falling = not wanted.oldest_first
    start, end = (wanted.highest, wanted.lowest) if falling else (wanted.lowest, wanted.highest)
    pipeline = db.pipeline(atomic=True)
    for key in keys:
        pipeline.zrange(key, start, end, desc=falling, byscore=True, offset=0, num=limit, withscores=True)
    members = [member for some in await pipeline.execute() for member in some]
    return sorted(members, key=lambda member: member[1], reverse=falling)[:limit]
