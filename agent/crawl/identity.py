"""Which entries are new, which are edits and which are already stored. Pure. docs/crawling.md states the rule."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2b

from agent.crawl import limits
from agent.crawl.links import comparable
from agent.crawl.memory import Record, nearly_equal, pack, record_of, unpack
from agent.entry import Entry

_DAY = 86_400
_CANDIDATES = 16  # for each mark; one that more articles carry says nothing, and would make matching quadratic


@dataclass
class Change:
    """A new article (`article` is None) or an edit. Equal `twins` in two feeds mean one article."""

    entry: Entry
    article: int | None
    twins: tuple[bytes, ...]


@dataclass
class Sighting:
    """One distinct item of today's document. `known` is what was remembered of it, if anything."""

    entry: Entry
    record: Record
    known: Record | None = None
    changed: bool = True
    twins: tuple[bytes, ...] = ()

    def hold_back(self) -> None:
        """Leave the stored article as it is; the edit stays to be found by a later poll."""
        if self.known:
            self.record.version, self.changed = self.known.version, False


@dataclass
class Changes:
    """What a document means for the store. `items` may be empty when only the memory has changed."""

    sightings: list[Sighting] = field(default_factory=list)
    unlisted: list[Record] = field(default_factory=list)

    @property
    def items(self) -> list[Change]:
        """The new and the edited, in document order."""
        changed = (each for each in self.sightings if each.changed)
        return [Change(each.entry, each.known.article if each.known else None, each.twins) for each in changed]

    def memory(self, new_ids: Sequence[int]) -> bytes:
        """The memory to keep, given the ids that the store gave the new articles, in order."""
        for sighting, article in zip((each for each in self.sightings if not each.known), new_ids, strict=True):
            sighting.record.article = article
        return pack([*(each.record for each in self.sightings), *self.unlisted])


class _Index:
    """Records by each of their marks."""

    def __init__(self, records: Sequence[Record] = ()) -> None:
        self._by_mark: defaultdict[tuple[object, ...], list[Record]] = defaultdict(list)
        for record in records:
            self.add(record)

    def add(self, record: Record) -> None:
        for key in _keys(record):
            self._by_mark[key].append(record)

    def shares(self, record: Record, mark: str) -> bool:
        """Whether several articles here carry this record's value of a mark."""
        return len(self._by_mark.get((mark, getattr(record, mark)), ())) > 1

    def candidates(self, record: Record) -> Iterator[Record]:
        found = (each for key in _keys(record) for each in self._by_mark.get(key, ())[:_CANDIDATES])
        return iter({id(each): each for each in found}.values())


def _shared(record: Record, mark: str, past: _Index, present: _Index) -> bool:
    """Whether the feed gives this value to several articles, so that it tells nothing."""
    return past.shares(record, mark) or present.shares(record, mark)


def _keys(record: Record) -> list[tuple[object, ...]]:
    marks = ("guid", record.guid), ("link", record.link), ("title", record.title), ("body", record.body)
    return [_whole(record), *(mark for mark in marks if mark[1])]


def _whole(record: Record) -> tuple[int, ...]:
    return record.guid, record.link, record.title, record.body, record.enclosure


def identify(entries: Sequence[Entry], memory: bytes, now: float, retention_days: float, cut: bool = False) -> Changes:
    """Set a document's entries against the feed's memory. With `cut`, the last is incomplete and edits nothing."""
    sightings = _distinct(entries)
    today = int(now // _DAY)
    remembered = [each for each in unpack(memory) if not each.left or today - each.left <= retention_days + 1]
    past, present = _Index(remembered), _Index([each.record for each in sightings])
    claimed = _pair(sightings, remembered, past, present)
    for sighting in sightings:
        record, known = sighting.record, sighting.known
        if known:
            record.article, record.fetched, record.tries = known.article, known.fetched, known.tries
            sighting.changed = record.version != known.version
        if sighting.changed:
            link, title, body = (_shared(record, mark, past, present) for mark in ("link", "title", "body"))
            sighting.twins = twins_of(sighting.entry, link and title, link and body)
    if cut and sightings and (last := sightings[-1]).known:
        last.record, last.changed = replace(last.known, left=0), False
    unlisted = [each for each in remembered if id(each) not in claimed]
    for record in unlisted:
        record.left = record.left or today
    unlisted.sort(key=lambda record: -record.left)
    return Changes(sightings, unlisted[: limits.MAX_REMEMBERED - len(sightings)])


def distinct(entries: Sequence[Entry]) -> list[Entry]:
    """The entries that a first poll would store."""
    return [each.entry for each in _distinct(entries)]


def _distinct(entries: Sequence[Entry]) -> list[Sighting]:
    """Drop the items that a document repeats. Here both title and body must agree: in doubt, keep both."""
    seen: dict[tuple[int, ...], Sighting] = {}
    kept = []
    for entry in entries:
        record = record_of(entry)
        content = record.title, record.body, record.enclosure
        keys = [_whole(record)]
        if record.link and (record.title or record.body):
            keys.append((record.link, record.date, *content, 0))
        if not any(key in seen for key in keys):
            kept.append(Sighting(entry, record))
            seen.update(dict.fromkeys(keys, kept[-1]))
    return kept


def _pair(sightings: list[Sighting], remembered: list[Record], past: _Index, present: _Index) -> set[int]:
    """Give each sighting its remembered article, the surest pairs first and each article once."""
    exact = {_whole(record): record for record in reversed(remembered)}
    for sighting in sightings:
        sighting.known = exact.get(_whole(sighting.record))
    claimed = {id(each.known) for each in sightings if each.known}
    pairs = [
        (strength, sighting, known)
        for sighting in sightings
        if remembered and not sighting.known
        for known in past.candidates(sighting.record)
        if id(known) not in claimed and (strength := _agreement(sighting.record, known, past, present))
    ]
    for _, sighting, known in sorted(pairs, key=lambda pair: -pair[0]):
        if not sighting.known and id(known) not in claimed:
            sighting.known = known
            claimed.add(id(known))
    return claimed


def _agreement(new: Record, old: Record, past: _Index, present: _Index) -> int:
    """How surely two records are one article; 0 if they are not."""

    def equal(mark: str) -> bool:
        return bool(getattr(new, mark)) and getattr(new, mark) == getattr(old, mark)

    def telling(mark: str) -> bool:
        return equal(mark) and not _shared(new, mark, past, present)

    title = equal("title") or nearly_equal(new.title_sketch, old.title_sketch)
    body = equal("body") or nearly_equal(new.body_sketch, old.body_sketch)
    other_day = new.date and old.date and new.date != old.date
    content = equal("title") or equal("body") or ((title or body) and not other_day)
    all_content = (new.title, new.body, new.enclosure) == (old.title, old.body, old.enclosure) and content
    other_file = new.enclosure and old.enclosure and new.enclosure != old.enclosure
    if telling("guid"):
        same = equal("link") or content
    elif telling("link"):
        same = equal("guid") or (content and not other_file)
    elif equal("guid") or equal("link"):
        other_guid = not equal("guid") and new.guid and old.guid
        other_item = other_file or (new.date != old.date and (other_guid or not (title and body)))
        same = not other_item and (telling("title") or telling("body") or all_content)
    elif not (new.guid or new.link or old.guid or old.link):
        same = telling("body") or (content and title and body) or (telling("title") and equal("date"))
    elif not (new.link or old.link):
        same = all_content and equal("date")
    else:  # the site has moved to another domain
        same = equal("path") and all_content and new.date == old.date
    return 1 + title + body + sum(map(equal, ("guid", "link", "title", "body", "date"))) if same else 0


def twins_of(entry: Entry, shared_title: bool = False, shared_body: bool = False) -> tuple[bytes, ...]:
    """The keys by which other feeds' copies are found. A part that the feed's other articles share makes none."""
    link = "".join(comparable(entry.url))
    parts = ("title", "" if shared_title else entry.title.casefold()), ("body", "" if shared_body else entry.text)
    keys = (f"{link}\0{name}\0{text}" for name, text in parts if link and text)
    return tuple(blake2b(key.encode(), digest_size=10).digest() for key in keys)
