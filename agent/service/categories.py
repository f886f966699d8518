"""A user's categories, the built-in lists beside them, and their feed addresses."""

import tomllib
from collections.abc import Sequence
from dataclasses import replace

from agent.errors import Conflict, InvalidInput, NotFound
from agent.resources import CONFIG
from agent.service.context import Account
from agent.service.names import suggestion, tidy
from agent.service.views import Shelf
from agent.store import grants, profiles, shelves
from agent.store.profiles import Profile
from agent.store.records import ALL, BUILT_IN, MUTED, STARRED, TOP, UNSORTED, Category

MAX_CATEGORIES, MAX_NAME, MAX_ABOUT, MAX_DEPTH = 500, 200, 1000, 6
PUBLISHED = (TOP, UNSORTED, STARRED)  # the built-in lists that have a feed
DESCRIPTIONS = {
    ALL: "Everything that is not muted",
    TOP: "The latest stories that you are most likely to want",
    UNSORTED: "In none of your categories",
    STARRED: "Kept for good",
    MUTED: "Hidden by your rules",
}


def starters() -> dict[str, str]:
    """Suggested names, with their descriptions."""
    return tomllib.loads((CONFIG / "categories.toml").read_text(encoding="utf-8"))


def find(profile: Profile, name: str) -> Category:
    wanted = _path(name).casefold()
    if found := next((category for category in profile.categories if category.name.casefold() == wanted), None):
        return found
    close = suggestion(wanted, (category.name for category in profile.categories))
    raise NotFound(f"You have no category {name!r}.{close or ' See: newsieve category list'}")


def shelf_id(profile: Profile, name: str) -> str:
    """The shelf that a category's or a built-in list's name stands for."""
    return folded if (folded := name.strip().casefold()) in BUILT_IN else str(find(profile, name).id)


async def every(
    account: Account, built_in: bool = False, feed_urls: bool = True, profile: Profile | None = None
) -> list[Shelf]:
    """Categories by name, each parent before its children; with `built_in`, those lists follow."""
    named = [(str(each.id), each.name, each.about) for each in (profile or await account.profile()).categories]
    named += [(name, name, about) for name, about in DESCRIPTIONS.items() if built_in]
    ids = [shelf for shelf, _, _ in named]
    urls = await _feed_urls(account, [s for s in ids if s.isdigit() or s in PUBLISHED]) if feed_urls else {}
    counts = await shelves.counts(account.db, account.id, ids)
    return [Shelf(*names, *count, urls.get(names[0])) for names, count in zip(named, counts, strict=True)]


async def describe(account: Account, name: str) -> Shelf:
    wanted = shelf_id(await account.profile(), name)
    return next(shelf for shelf in await every(account, built_in=True) if shelf.id == wanted)


async def add(account: Account, name: str, about: str = "") -> Shelf:
    """Add a category, and its parents if they are missing."""
    name, about = _checked(name), tidy(about, "A description", MAX_ABOUT)
    while True:
        profile = await account.profile()
        _refuse_if_taken(profile.categories, name)
        *parents, own = _lineage(profile, name)
        if await _save(account, profile, [*parents, replace(own, about=about)]):
            return await describe(account, name)


async def change(account: Account, name: str, new_name: str | None = None, about: str | None = None) -> Shelf:
    """Rename or redescribe a category. It keeps its children, its feedback and its feed's address."""
    while True:
        profile = await account.profile()
        old = find(profile, name)
        target = old.name if new_name is None else _checked(new_name)
        if target.casefold().startswith(f"{old.name.casefold()}/"):
            raise InvalidInput("A category cannot be moved inside itself.")
        _refuse_if_taken([each for each in profile.categories if each != old], target)
        *parents, own = _lineage(profile, target)
        depth = old.name.count("/") + 1
        family = [
            replace(each, name=_checked("/".join([own.name, *each.name.split("/")[depth:]])))
            for each in profile.categories
            if old.contains(each)
        ]
        if about is not None:
            family[0] = replace(family[0], about=tidy(about, "A description", MAX_ABOUT))
        if await _save(account, profile, [*parents, *family]):
            return await describe(account, target)


async def remove(account: Account, name: str) -> list[str]:
    """Remove a category with its children and the rules that force into them. Return the names removed."""
    while True:
        profile = await account.profile()
        family = list(filter(find(profile, name).contains, profile.categories))
        if await profiles.edit_categories(account.db, profile, removed=family):
            await _revoke_feeds(account, [str(category.id) for category in family])
            return [category.name for category in family]


async def rotate(account: Account, name: str) -> Shelf:
    """Give a feed a new address. The old one stops working."""
    await _revoke_feeds(account, [shelf_id(await account.profile(), name)])
    return await describe(account, name)


async def _feed_urls(account: Account, ids: Sequence[str]) -> dict[str, str]:
    base, tokens = await account.service.base_url(), await grants.feed_tokens(account.db, account.id, ids)
    return {shelf: f"{base}/feeds/{token}.atom" for shelf, token in zip(ids, tokens, strict=True)}


async def _revoke_feeds(account: Account, ids: Sequence[str]) -> None:
    feeds = [grant for grant in await grants.of(account.db, account.id) if grant.kind == grants.FEED]
    await grants.revoke(account.db, account.id, [grant for grant in feeds if grant.label in ids])


async def _save(account: Account, profile: Profile, changed: Sequence[Category]) -> bool:
    if not profile.fields:
        raise NotFound("This user has been removed.")
    if len({category.id for category in [*profile.categories, *changed]}) > MAX_CATEGORIES:
        raise Conflict(f"A user can have at most {MAX_CATEGORIES} categories.")
    return await profiles.edit_categories(account.db, profile, changed)


def _lineage(profile: Profile, name: str) -> list[Category]:
    """New categories for a name's missing parents, then for itself. Existing parents keep their spelling."""
    existing = {category.name.casefold(): category.name for category in profile.categories}
    *above, last = name.split("/")
    missing, path = [], ""
    for part in above:
        if (path := path + part).casefold() not in existing:
            missing.append(path)
        path = existing.get(path.casefold(), path) + "/"
    return [Category(id, each) for id, each in enumerate([*missing, path + last], profile.number("last_category") + 1)]


def _refuse_if_taken(others: Sequence[Category], name: str) -> None:
    for other in others:
        if other.name.casefold() == name.casefold():
            raise Conflict(f"You already have a category called {other.name!r}.")


def _path(name: str) -> str:
    return "/".join(filter(None, map(str.strip, tidy(name, "A category's name", MAX_NAME).split("/"))))


def _checked(name: str) -> str:
    if not (name := _path(name)):
        raise InvalidInput("A category needs a name.")
    if name.count("/") >= MAX_DEPTH:
        raise InvalidInput(f"Categories nest at most {MAX_DEPTH} deep.")
    if (first := name.split("/")[0]).casefold() in BUILT_IN:
        raise InvalidInput(f"{first!r} is the name of a built-in list. Choose another.")
    return name
