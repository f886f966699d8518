"""Apps that sync: they see each category as a feed, and each article as an item of one of them."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from agent.errors import Conflict
from agent.service import access, categories, reading, teaching
from agent.service.context import Account, Service
from agent.service.views import Article
from agent.store import articles, shelves, streams
from agent.store.records import UNSORTED
from agent.store.streams import Selection

READ_ONE_BY_ONE = 20  # an app that marks more at once is sweeping them away
MARKED_AT_ONCE, TAUGHT_AT_ONCE = 2000, 16


@dataclass(frozen=True, slots=True)
class Origin:
    """A category, or the rest. `folder` is the top of its family, and is empty if it has no parent or child."""

    shelf: str
    name: str
    folder: str = ""


@dataclass(frozen=True, slots=True)
class Item:
    """An item that a move has replaced is read and unstarred, whatever its article is."""

    id: int
    origin: Origin
    article: Article
    read: bool
    starred: bool


REST = Origin(UNSORTED, "Unsorted")


async def sign_in(service: Service, name: str, password: str, client: str, app: str) -> str:
    """Return a token named for the app. One that signs in at every sync then pushes out only its own old tokens."""
    account = await access.check_password(service, name, password, client)
    await streams.begin(account.db, account.id)
    return await access.add_token(account, f"{access.APP_LABEL} {app}")


async def origins(account: Account) -> list[Origin]:
    named = [(str(each.id), each.name, each.name.partition("/")[0]) for each in (await account.profile()).categories]
    families = {top for _, name, top in named if name != top}
    return [*(Origin(shelf, name, top if top in families else "") for shelf, name, top in named), REST]


async def ids(account: Account, wanted: Selection, limit: int) -> tuple[list[int], bool]:
    """The first ids of a selection, and whether more follow. The app is taken to have fetched its origins."""
    await streams.begin(account.db, account.id)
    found = await streams.send(account.db, account.id, wanted, limit + 1)
    return found[:limit], len(found) > limit


async def items(account: Account, wanted: Sequence[int]) -> list[Item]:
    """Ids that are unknown, or somebody else's, are passed over: an app may hold some that retention has removed."""
    found = await streams.items(account.db, account.id, wanted)
    loaded = {int(each.id): each for each in await reading.load(account, list({item.article for item in found}))}
    known = {origin.shelf: origin for origin in await origins(account)}
    return [
        Item(item.id, known.get(item.origin, REST), each, item.retired or each.read, each.starred and not item.retired)
        for item in found
        if (each := loaded.get(item.article))
    ]


async def unread_counts(account: Account) -> list[tuple[Origin, int, int]]:
    """Each origin with its number of unread items and the newest one's id."""
    await streams.begin(account.db, account.id)
    every = await origins(account)
    counts = await streams.unread_counts(account.db, account.id, [origin.shelf for origin in every])
    return [(origin, *count) for origin, count in zip(every, counts, strict=True)]


async def mark(account: Account, wanted: Sequence[int], read: bool) -> None:
    """This teaches nothing, since apps mark what is scrolled past."""
    live = [item.article for item in await streams.items(account.db, account.id, wanted) if not item.retired]
    await shelves.mark(account.db, account.id, live, read, counted=read and len(live) <= READ_ONE_BY_ONE)


async def mark_all(account: Account, wanted: Selection) -> None:
    await streams.begin(account.db, account.id)
    while unread := await streams.unread_articles(account.db, account.id, wanted, MARKED_AT_ONCE):
        if not await shelves.mark(account.db, account.id, unread, True):
            return


async def star(account: Account, wanted: Sequence[int], starred: bool) -> None:
    """A star is also a like, and taking it off withdraws the like. Apps repeat themselves, which changes nothing."""
    found = await streams.items(account.db, account.id, wanted)
    subjects = list(dict.fromkeys(item.article for item in found if starred or not item.retired))

    async def change(article: int, liked: bool) -> None:
        if liked != starred:
            await teaching.rate(account, str(article), "like" if starred else "")
        await shelves.star(account.db, account.id, article, starred)

    for some in articles.batches(subjects, TAUGHT_AT_ONCE):
        held = await articles.held(account.db, account.id, some)
        await asyncio.gather(*(change(each.id, each.opinion == "like") for each in held if each.starred != starred))


async def label(account: Account, wanted: Sequence[int], added: Sequence[str], removed: Sequence[str]) -> None:
    """Adding categories' names is a move, and removing one is a reject. Other labels are the app's own affair."""
    known = {origin.name.casefold() for origin in await origins(account)}
    added = [name for name in added if name.casefold() in known]
    removed = [name for name in removed if name.casefold() in known - {UNSORTED}]
    for article in dict.fromkeys(str(item.article) for item in await streams.items(account.db, account.id, wanted)):
        if added:
            await teaching.move(account, article, added)
        else:
            for name in removed:
                await teaching.reject(account, article, name)


async def remove_alone(account: Account, name: str) -> None:
    """Remove one category. To an app its children are other feeds, so they stay, a level higher."""
    profile = await account.profile()
    parent = categories.find(profile, name)
    names = [each.name for each in profile.categories]
    above = parent.name[: parent.name.rfind("/") + 1]
    children = {each: above + each.rpartition("/")[2] for each in names if each.rpartition("/")[0] == parent.name}
    if taken := {new.casefold() for new in children.values()} & {each.casefold() for each in names}:
        raise Conflict(f"{parent.name!r} cannot go alone, as there would be two categories called {min(taken)!r}.")
    for old, new in children.items():
        await categories.change(account, old, new)
    await categories.remove(account, parent.name)
