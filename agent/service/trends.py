"""How sorting is going: the numbers behind the reader's plots."""

from bisect import bisect_right
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

import orjson

from agent.service import categories, subscriptions
from agent.service.context import Account
from agent.service.views import Feed, Shelf
from agent.store import trends
from agent.store.records import ALL, MUTED, UNSORTED, Feedback

DAYS = 28
LEAST_IGNORED = 5  # articles that a feed must have before it counts as never read


@dataclass(frozen=True, slots=True)
class Trends:
    """Each list of numbers has one for each of `days`, which end today in the daemon's time zone."""

    days: list[date]
    corrections: list[int]
    confirmations: list[int]
    ratings: list[int]
    articles: list[int]
    volumes: list[tuple[Shelf, list[int]]]
    never_read: list[Feed]


async def of(account: Account) -> Trends:
    days = [date.today() + timedelta(offset) for offset in range(1 - DAYS, 2)]
    edges = [datetime.combine(day, time()).timestamp() for day in days]
    tallies = {kind: [0] * DAYS for kind in ("correction", "confirmation", "rating")}
    for entry in await trends.feedback_since(account.db, account.id, edges[0]):
        if entry.action != "unrate":
            tallies[_kind(entry)][min(bisect_right(edges, entry.time), DAYS) - 1] += 1
    shelves = await categories.every(account, built_in=True, feed_urls=False)
    volumes = [
        (shelf, await trends.volumes(account.db, account.id, shelf.id, edges))
        for shelf in shelves
        if shelf.id.isdigit() or (shelf.id in (UNSORTED, MUTED) and shelf.total)
    ]
    ignored = [feed for feed in await subscriptions.every(account) if not feed.reads and feed.articles >= LEAST_IGNORED]
    return Trends(
        days=days[:-1],
        corrections=tallies["correction"],
        confirmations=tallies["confirmation"],
        ratings=tallies["rating"],
        articles=await trends.volumes(account.db, account.id, ALL, edges),
        volumes=sorted(volumes, key=lambda pair: (not pair[0].id.isdigit(), -sum(pair[1]))),
        never_read=sorted(ignored, key=lambda feed: -feed.articles),
    )


def _kind(entry: Feedback) -> str:
    """A move confirms the sorter if it adds no category and the article was in none that the move rules out."""
    if entry.is_opinion:
        return "rating"
    verdict, was = orjson.loads(entry.after), {int(shelf) for shelf in entry.filed_before if shelf.isdigit()}
    return "confirmation" if was.issuperset(verdict["yes"]) and was.isdisjoint(verdict["no"]) else "correction"
