"""How the API spells items, streams and times, and the selection of items that a request asks for."""

import re
from collections.abc import Sequence
from dataclasses import replace

from agent.errors import InvalidInput, NotFound
from agent.service.syncing import Origin
from agent.store.records import ALL, UNSORTED
from agent.store.streams import LAST_ID, READ, TICKS, UNREAD, Selection
from agent.web.greader.protocol import Parameters

ITEM, STATE, LABEL, FEED = "tag:google.com,2005:reader/item/", "user/-/state/com.google/", "user/-/label/", "feed/"
READING_LIST = f"{STATE}reading-list"
MICROSECONDS = 1_000_000 // TICKS  # in one tick
MOST_ITEMS = 10_000

_ITEM = re.compile(rf"{re.escape(ITEM)}([0-9a-fA-F]{{1,16}})|([0-9a-fA-F]{{16}})|(-?[0-9]{{1,20}})")
_STATES = {"read": READ, "unread": UNREAD, "kept-unread": UNREAD}


def long_id(item: int) -> str:
    return f"{ITEM}{item:016x}"


def item_id(text: str) -> int:
    """From the long form, padded or not, 16 hex digits, or decimal. A real id has at most 15 decimal digits."""
    if not (found := _ITEM.fullmatch(text.strip())):
        raise InvalidInput(f"{text[:80]!r} is not an item id.")
    return min(max(int(found[3]) if found[3] else int(found[1] or found[2], 16), 0), LAST_ID)


def item_ids(given: Parameters) -> list[int]:
    if len(texts := [text for text in given.getall("i", ()) if text]) > MOST_ITEMS:
        raise InvalidInput(f"A request can name at most {MOST_ITEMS:,} items.")
    return list(dict.fromkeys(map(item_id, texts)))


def feed_id(origin: Origin) -> str:
    """Always a number, as some apps parse it."""
    return FEED + ("0" if origin.shelf == UNSORTED else origin.shelf)


def regular(stream: str) -> str:
    """`user/12/` is the same as `user/-/`: it can only be the user who is signed in."""
    return re.sub(r"^user/[^/]*/", "user/-/", stream.strip())


def labels(streams: Sequence[str]) -> list[str]:
    return [stream.removeprefix(LABEL) for stream in map(regular, streams) if stream.startswith(LABEL)]


def number(given: Parameters, name: str) -> int | None:
    if not (text := given.get(name, "").strip()):
        return None
    if not (found := re.fullmatch(r"(-?[0-9]{1,20})(?:\.[0-9]*)?", text)):
        raise InvalidInput(f"The parameter {name} must be a number.")
    return int(found[1])


def span(given: Parameters, name: str) -> tuple[int, int]:
    """The first and last id that a time covers, or all ids if there is none. From 16 digits it is microseconds."""
    if (time := number(given, name) or 0) <= 0:
        return 0, LAST_ID
    if time >= 10**15:
        return time // MICROSECONDS, time // MICROSECONDS
    return time * TICKS, (time + 1) * TICKS - 1


def stream_selection(stream: str, origins: Sequence[Origin]) -> Selection:
    stream = regular(stream)
    if not (stream.startswith(STATE) or _shelves(stream, origins)):
        raise NotFound(f"There is no stream {stream[:200]!r}.")
    return _narrowed(Selection(), stream, origins, keep=True)


def selection(stream: str, given: Parameters, origins: Sequence[Origin]) -> Selection:
    """A stream, narrowed by it, xt, ot and nt, in the order of r, from the continuation c."""
    wanted = stream_selection(stream, origins)
    for name, keep in (("it", True), ("xt", False)):
        for other in filter(None, given.getall(name, ())):
            wanted = _narrowed(wanted, regular(other), origins, keep)
    wanted = replace(
        wanted, lowest=span(given, "ot")[0], highest=span(given, "nt")[1], oldest_first=given.get("r") == "o"
    )
    return wanted.after(last) if (last := number(given, "c")) else wanted


def _shelves(stream: str, origins: Sequence[Origin]) -> frozenset[str]:
    """A feed is one category. A label is a category with all below it."""
    family = f"{stream.removeprefix(LABEL)}/".casefold() if stream.startswith(LABEL) else None
    return frozenset(
        origin.shelf
        for origin in origins
        if stream == feed_id(origin) or (family and f"{origin.name}/".casefold().startswith(family))
    )


def _narrowed(wanted: Selection, stream: str, origins: Sequence[Origin], keep: bool) -> Selection:
    """Keep only what is in a stream, or only what is not."""
    if not stream.startswith(STATE):
        present = frozenset(origin.shelf for origin in origins) if ALL in wanted.origins else wanted.origins
        named = _shelves(stream, origins)
        return replace(wanted, origins=present & named if keep else present - named)
    state = stream.removeprefix(STATE)
    if state in _STATES:
        return replace(wanted, states=wanted.states & {_STATES[state]} if keep else wanted.states - {_STATES[state]})
    if state == "starred" and wanted.starred in (None, keep):
        return replace(wanted, starred=keep)
    # Everything is on the reading list, and nothing is in any other state, such as broadcast.
    untouched = state != "starred" and keep == (stream == READING_LIST)
    return wanted if untouched else replace(wanted, origins=frozenset())
