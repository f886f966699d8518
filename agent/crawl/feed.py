"""What reading a document gives, whatever its format."""

from collections.abc import Sized
from dataclasses import dataclass, field

from agent.crawl import limits
from agent.entry import Entry


@dataclass
class Feed:
    """Cleaned entries in document order."""

    title: str = ""
    site_url: str = ""
    entries: list[Entry] = field(default_factory=list)
    ttl: float = 0
    """The seconds that it asks readers to wait between polls."""
    cut: bool = False
    """The document ended inside the last entry, which is therefore incomplete."""


def check_count(items: Sized) -> None:
    """Refuse a document with too many entries, before any is cleaned."""
    if len(items) > limits.MAX_ENTRIES:
        raise limits.Unreadable(f"The document has more than the limit of {limits.MAX_ENTRIES:,} entries.")


def whole_number(text: object) -> int:
    """A count or size as publishers write it, or 0."""
    digits = str(text).strip()
    return int(digits) if digits.isdecimal() and len(digits) < 16 else 0
