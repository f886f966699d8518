"""The feeds and folders that an app shows, which are the user's categories."""

import re
from collections.abc import Sequence

from aiohttp import web

from agent.errors import InvalidInput, NotFound
from agent.service import categories, subscriptions, syncing
from agent.service.context import Account
from agent.service.syncing import REST, Origin
from agent.web.greader import names
from agent.web.greader.names import FEED, LABEL, MICROSECONDS, READING_LIST, STATE
from agent.web.greader.protocol import Answer, Parameters, endpoint, required


@endpoint("api/0/subscription/list")
async def subscription_list(request: web.Request, account: Account, given: Parameters) -> Answer:
    base_url = await account.service.base_url()
    listed = [
        {
            "id": names.feed_id(origin),
            "title": origin.name,
            "categories": [_folder(origin.folder)] if origin.folder else [],
            "sortid": f"{place:08X}",
            "url": f"{base_url}/reader/atom/{names.feed_id(origin)}",  # no secret: apps give it to icon services
            "htmlUrl": f"{base_url}/",
            "iconUrl": "",
        }
        for place, origin in enumerate(await syncing.origins(account), 1)
    ]
    return {"subscriptions": listed}


@endpoint("api/0/tag/list")
async def tag_list(request: web.Request, account: Account, given: Parameters) -> Answer:
    folders = dict.fromkeys(origin.folder for origin in await syncing.origins(account) if origin.folder)
    return {"tags": [{"id": f"{STATE}starred"}, *map(_folder, folders)]}


@endpoint("api/0/unread-count")
async def unread_count(request: web.Request, account: Account, given: Parameters) -> Answer:
    totals: dict[str, tuple[int, int]] = {}
    for origin, count, newest in await syncing.unread_counts(account):
        for stream in (READING_LIST, names.feed_id(origin), *([LABEL + origin.folder] if origin.folder else [])):
            so_far, latest = totals.get(stream, (0, 0))
            totals[stream] = so_far + count, max(latest, newest)
    counts = [
        {"id": stream, "count": count, "newestItemTimestampUsec": str(newest * MICROSECONDS)}
        for stream, (count, newest) in totals.items()
    ]
    return {"max": totals[READING_LIST][0], "unreadcounts": counts}


@endpoint("api/0/subscription/quickadd", changes=True)
async def quickadd(request: web.Request, account: Account, given: Parameters) -> Answer:
    """A real source is no feed to the app. Apps look for the answer's id in the list, so it is that of the rest."""
    address = required(given, "quickadd").removeprefix(FEED)
    try:
        feed, _ = await subscriptions.add(account, address)
    except InvalidInput as error:
        return {"numResults": 0, "query": address, "error": str(error)}
    return {"numResults": 1, "query": feed.url, "streamId": names.feed_id(REST), "streamName": feed.title}


@endpoint("api/0/subscription/edit", changes=True)
async def subscription_edit(request: web.Request, account: Account, given: Parameters) -> Answer:
    """`feed/` and a number is a category; `feed/` and an address is a real source."""
    if (action := required(given, "ac")) not in ("subscribe", "unsubscribe", "edit"):
        raise InvalidInput("The parameter ac must be subscribe, unsubscribe or edit.")
    required(given, "s")
    for stream in given.getall("s"):
        if re.fullmatch(r"feed/[0-9]+", stream):
            await _edit_category(account, _origin(await syncing.origins(account), stream), action, given)
        else:
            await _edit_source(account, stream.removeprefix(FEED), action, given.get("t", ""))
    return "OK"


@endpoint("api/0/rename-tag", changes=True)
async def rename_tag(request: web.Request, account: Account, given: Parameters) -> Answer:
    await categories.change(account, _label(given, "s" if "s" in given else "t"), _label(given, "dest"))
    return "OK"


@endpoint("api/0/disable-tag", changes=True)
async def disable_tag(request: web.Request, account: Account, given: Parameters) -> Answer:
    """Apps unsubscribe from a folder's feeds first, so the category may be gone already."""
    name = _label(given, "s" if "s" in given else "t")
    if any(origin.name.casefold() == name.casefold() and origin != REST for origin in await syncing.origins(account)):
        await syncing.remove_alone(account, name)
    return "OK"


async def _edit_source(account: Account, address: str, action: str, title: str) -> None:
    if action == "subscribe":
        await subscriptions.add(account, address, title=title)
    elif action == "unsubscribe":
        await subscriptions.remove(account, address)
    else:
        await subscriptions.change(account, address, title=title or None)


async def _edit_category(account: Account, origin: Origin, action: str, given: Parameters) -> None:
    if action == "unsubscribe":
        if origin == REST:
            raise InvalidInput("Unsorted holds what is in none of your categories, and cannot be removed.")
        await syncing.remove_alone(account, origin.name)
    # After quickadd, apps go on to give the rest a title and a folder, which it cannot have.
    elif origin != REST and (name := _new_name(origin, given)) != origin.name:
        await categories.change(account, origin.name, name)


def _new_name(origin: Origin, given: Parameters) -> str:
    """A title with no slash stays in its folder. A folder is a parent, unless the feed is that parent's own."""
    parent, _, own = origin.name.rpartition("/")
    if "/" in (title := given.get("t", "").strip()):
        parent, _, title = title.rpartition("/")
    added, removed = (names.labels(given.getall(name, ())) for name in "ar")
    if added and added[0].casefold() not in (origin.folder.casefold(), origin.name.casefold()):
        parent = added[0]
    elif removed and not added and removed[0].casefold() == origin.folder.casefold():
        parent = ""
    return f"{parent}/{title or own}".removeprefix("/")


def _origin(origins: Sequence[Origin], stream: str) -> Origin:
    if found := next((origin for origin in origins if names.feed_id(origin) == stream), None):
        return found
    raise NotFound(f"There is no stream {stream[:200]!r}.")


def _label(given: Parameters, name: str) -> str:
    return names.regular(required(given, name)).removeprefix(LABEL)


def _folder(name: str) -> dict[str, str]:
    return {"id": LABEL + name, "label": name, "type": "folder"}
