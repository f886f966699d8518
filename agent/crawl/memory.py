"""A feed's identity memory: the marks by which its articles are recognised, and their stored format."""

import re
import struct
from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter
from zlib import crc32

from agent.crawl.links import comparable
from agent.entry import Entry
from agent.errors import StoreError

_VERSION = b"\x01"
_LAYOUT = struct.Struct("<7I2QIQHBH")
_WORD = re.compile(r"[\u2e80-\ua000]|[^\W\u2e80-\ua000]+")
_NUMBER = re.compile(r"\d+")
_SKETCHED = 240  # characters


@dataclass(slots=True)
class Record:
    """One article. Each mark is a CRC-32, or 0 for a part that it lacks; no one mark decides a match."""

    guid: int
    link: int
    path: int
    title: int
    body: int
    date: int
    version: int
    """Of everything that a reader sees: it changes with an edit."""
    title_sketch: int
    body_sketch: int
    enclosure: int
    article: int = 0
    fetched: int = 0
    """The length of the text stored from its own page, up to 65,535, or 0."""
    tries: int = 0
    """How often in a row its page has failed."""
    left: int = 0
    """The day since the epoch on which the feed no longer listed it, or 0 while it does."""


_VALUES = attrgetter(*Record.__slots__)


def record_of(entry: Entry) -> Record:
    """The marks of an entry."""
    host, path = comparable(entry.url)
    files = " ".join(each.url.partition("?")[0].rpartition("/")[2] for each in entry.enclosures)
    body = entry.text or entry.html or files
    return Record(
        guid=_mark(entry.guid),
        link=_mark(host + path),
        path=_mark(path if len(path) > 2 else ""),
        title=_mark(entry.title.casefold()),
        body=_mark(body),
        date=_mark(str(entry.published or "")),
        version=_mark("\0".join((entry.title, entry.url, entry.html, entry.author, entry.image, files))),
        title_sketch=_sketch(entry.title),
        body_sketch=_sketch(entry.text),
        enclosure=_mark(files),
    )


def _mark(text: str) -> int:
    return (crc32(text.encode()) or 1) if text else 0


def _sketch(text: str) -> int:
    """64 bits: one of 56 set for each opening word, and 8 from the numbers, since "part 2" is not nearly "part 3"."""
    text = text[:_SKETCHED].lower()
    bits = sum({256 << crc32(word[:5].encode()) % 56 for word in _WORD.findall(text)[:24]})
    return bits and bits | crc32(" ".join(_NUMBER.findall(text)).encode()) & 255


def nearly_equal(one: int, other: int) -> bool:
    """Whether two sketches share their numbers and three quarters of their words."""
    if not one or one & 255 != other & 255:
        return False
    return 4 * ((one & other) >> 8).bit_count() >= 3 * ((one | other) >> 8).bit_count()


def pack(records: Iterable[Record]) -> bytes:
    return _VERSION + b"".join(_LAYOUT.pack(*_VALUES(record)) for record in records)


def unpack(memory: bytes) -> list[Record]:
    if memory and (memory[:1] != _VERSION or (len(memory) - 1) % _LAYOUT.size):
        raise StoreError("This feed's list of seen articles is damaged, or was written by a newer newsieve.")
    return [Record(*values) for values in _LAYOUT.iter_unpack(memory[1:])]
