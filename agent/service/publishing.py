"""A category as a feed, for any feed app."""

import hashlib
from dataclasses import dataclass

from agent.errors import NotFound
from agent.service import categories, reading
from agent.service.context import Account
from agent.service.views import Article, Shelf
from agent.store import outboxes, shelves
from agent.store.records import STARRED, TOP, UNSORTED

MOST_STARRED = 1000


@dataclass(frozen=True, slots=True)
class Edition:
    """A feed as it stands, without its articles' text. `version` changes whenever the feed does."""

    name: str
    about: str
    base_url: str
    ids: list[int]
    version: str
    updated: float


async def edition(account: Account, shelf: str, send: bool = True) -> Edition:
    """With `send`, an app is taken to have these articles, and automatic sorting puts them in no other feed."""
    db, profile = account.db, await account.profile()
    listing: outboxes.Listing | None
    if shelf == TOP:
        stories = await reading.top_stories(account, unread=False)
        listing = await outboxes.listing_of(db, await outboxes.among_sorted(db, account.id, stories))
    elif shelf == STARRED:
        listing = await outboxes.listing_of(db, (await shelves.page(db, account.id, STARRED, limit=MOST_STARRED))[0])
    else:
        listing = await outboxes.listing(db, account.id, shelf, send)
    names = {str(each.id): (each.name, each.about) for each in profile.categories}
    names |= {name: (name.title(), categories.DESCRIPTIONS[name]) for name in categories.PUBLISHED}
    if listing is None or shelf not in names:
        raise NotFound("This feed's category has been removed.")
    (name, about), base_url = names[shelf], await account.service.base_url()
    version = hashlib.sha256("\n".join([name, about, base_url, listing.stamp]).encode()).hexdigest()[:32]
    return Edition(name, about, base_url, listing.articles, version, listing.entered)


async def entries(account: Account, feed: Edition) -> list[Article]:
    """Newest first."""
    return sorted(await reading.load(account, feed.ids), key=lambda article: article.time, reverse=True)


async def subscribable(account: Account) -> list[Shelf]:
    """The feeds that between them carry every article. Top stories and starred articles would only repeat some."""
    return [each for each in await categories.every(account, built_in=True) if each.id.isdigit() or each.id == UNSORTED]
