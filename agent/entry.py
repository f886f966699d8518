"""An item of a feed once it is parsed and cleaned: what the crawler hands to the store."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Enclosure:
    """A file attached to an entry, such as a podcast episode."""

    url: str
    type: str = ""
    length: int = 0


@dataclass(frozen=True, slots=True)
class Entry:
    """`title`, `text` and `author` are plain text, `html` is sanitised, and every address is http(s) or empty."""

    title: str = ""
    url: str = ""
    text: str = ""
    html: str = ""
    author: str = ""
    published: float | None = None
    guid: str = ""
    image: str = ""
    enclosures: tuple[Enclosure, ...] = ()
