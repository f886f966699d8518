"""What is polled, and what is remembered between polls. Light to import: the standard library only."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit, urlunsplit

from agent.errors import InvalidInput

MAX_ADDRESS = 4096

_READER_SCHEME = re.compile(r"(?:web\+)?(?:feed|rss|itpc|pcast|podcast|view-source):(?!\d)(?://)?", re.IGNORECASE)
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):(?=/)|(javascript|data|mailto|tel|about|urn):", re.IGNORECASE)
_HOST = re.compile(r"[^\s<>\"'`|\\^{}%,;!*()]+")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_OWN_HEADERS = {"host", "content-length", "transfer-encoding", "connection", "accept-encoding"}


@dataclass(frozen=True)
class Source:
    """A feed, or a page whose links are read as one."""

    url: str
    kind: str = "feed"
    selector: str = ""
    full_text: bool = False
    username: str = field(default="", repr=False)
    password: str = field(default="", repr=False)
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    scheme_guessed: bool = field(default=False, repr=False, compare=False)
    """The person gave no scheme, so `Crawler.resolve` may try http after https. Not worth storing."""

    def __post_init__(self) -> None:
        if ":" in self.username:
            raise InvalidInput("A user name for basic authentication cannot contain a colon.")
        for name, value in self.headers:
            if not _HEADER_NAME.fullmatch(name) or not value.isprintable():
                raise InvalidInput("Write each header on one line, as 'Name: value'.")
            if name.lower() in _OWN_HEADERS:
                raise InvalidInput(f"The {name} header is set by the crawler and cannot be changed.")

    @property
    def private(self) -> bool:
        """Whether it is fetched with somebody's secrets."""
        return bool(self.username or self.password or self.headers)


@dataclass(frozen=True)
class PollState:
    """How the last poll went and when the next is due. Times are seconds since the epoch."""

    checked: float = 0
    next_poll: float = 0
    failures: int = 0
    error: str = ""
    gone: bool = False

    etag: str = ""
    last_modified: str = ""
    digest: str = ""
    """Of the last body that was dealt with in full; empty when the next one must be parsed whatever it holds."""
    read: float = 0
    """When a body last arrived, as opposed to a 304."""
    unmodified: int = 0
    """How many 304s have come since."""
    stale_validators: bool = False
    """The body has changed under the same validators, so they are not worth sending."""
    posted: float = 0
    """When the feed last had something new."""
    gap: float = 0
    """The usual number of seconds between its entries, or 0 if unknown."""
    ttl: float = 0
    """The number of seconds that the document itself asks readers to wait."""


class HostPaused(Exception):
    """A host has asked for no requests before `until`."""

    def __init__(self, until: float) -> None:
        super().__init__(until)
        self.until = until


def parse_address(text: str) -> Source:
    """Read whatever people paste, without using the network. Errors never repeat it, as it may hold a secret."""
    text = text.strip().strip("<>\"'“”‘’\u200b\ufeff").strip()
    if len(text) > MAX_ADDRESS:
        raise InvalidInput(f"The address is longer than the limit of {MAX_ADDRESS:,} characters.")
    for_reader = _READER_SCHEME.match(text)
    text = text[for_reader.end() :] if for_reader else text
    named = _SCHEME.match(text)
    scheme = (named[1] or named[2]).lower() if named else ""
    if scheme not in ("", "http", "https"):
        raise InvalidInput(f"Only http and https addresses can be read, not {scheme}.")
    unusable = InvalidInput("That is not a web address. Give one such as https://example.org/feed.xml.")
    if text.startswith(("/", ".", "~")) and not text.startswith("//"):
        raise unusable
    try:
        parts = urlsplit("//" + text[named.end() if named else 0 :].lstrip("/"))
        host, port = parts.hostname or "", parts.port
    except ValueError:
        raise unusable from None
    if not _HOST.fullmatch(host) or not parts.geturl().isprintable():
        raise unusable
    guessed = not scheme
    scheme = scheme or ("http" if for_reader or port not in (None, 443) else "https")
    place = f"[{host}]" if ":" in host else host
    if port not in (None, 443 if scheme == "https" else 80):
        place += f":{port}"
    return Source(
        urlunsplit((scheme, place, parts.path, parts.query, "")).replace(" ", "%20"),
        username=unquote(parts.username or ""),
        password=unquote(parts.password or ""),
        scheme_guessed=guessed,
    )
