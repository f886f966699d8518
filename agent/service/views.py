"""What the service returns. `row` gives each one's JSON form, as the command line and the API print it."""

from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from typing import Any, ClassVar

from agent.entry import Enclosure

SUMMARY_CHARACTERS = 280
EPOCH = datetime(1970, 1, 1)


def iso(time: float | None) -> str | None:
    if time is None:
        return None
    return f"{(EPOCH + timedelta(seconds=time // 1)).isoformat()}Z"


@dataclass(frozen=True, slots=True)
class View:
    TIMES: ClassVar[tuple[str, ...]] = ()
    LONG: ClassVar[tuple[str, ...]] = ()

    def row(self, whole: bool = False) -> dict[str, Any]:
        """Times become ISO 8601. Long fields are left out unless `whole`."""
        values = {each.name: getattr(self, each.name) for each in fields(self) if whole or each.name not in self.LONG}
        return values | {name: iso(values[name]) for name in self.TIMES}


@dataclass(frozen=True, slots=True)
class Article(View):
    """`html` is sanitised, and all other text is plain. `time` is what lists are ordered by."""

    TIMES = ("published", "seen", "time")
    LONG = ("text", "html", "shelves")

    id: str
    title: str
    url: str
    published: float | None
    categories: list[str]  # the most specific ones, best first
    story: str
    feed: str
    feed_id: int
    sources: list[str]
    author: str
    summary: str
    image: str
    enclosures: tuple[Enclosure, ...]
    seen: float
    time: float
    read: bool
    starred: bool
    opinion: str  # like, dislike or empty
    muted: bool
    placed: bool  # the user filed it themselves
    score: float | None
    shelves: list[str]  # empty until it is first sorted
    text: str
    html: str

    @property
    def headline(self) -> str:
        """Some feeds have no titles."""
        return self.title or shorten(self.summary, 80) or self.url or "Untitled"


@dataclass(frozen=True, slots=True)
class Page:
    """`cursor` asks for the next page, and is empty on the last."""

    articles: list[Article]
    cursor: str = ""

    def stories(self) -> list[list[Article]]:
        """The articles with each story's coverage folded together, where its first article stands."""
        folded: dict[str, list[Article]] = {}
        for article in self.articles:
            folded.setdefault(article.story, []).append(article)
        return list(folded.values())


@dataclass(frozen=True, slots=True)
class Shelf(View):
    """A category, whose `id` is a number, or a built-in list, whose `id` is its name."""

    id: str
    name: str
    about: str
    total: int
    unread: int
    feed_url: str | None


@dataclass(frozen=True, slots=True)
class Feed(View):
    TIMES = ("checked", "next_poll")

    id: int
    url: str
    title: str
    error: str | None
    site_url: str
    folders: list[str]
    kind: str
    selector: str
    full_text: bool
    private: bool
    articles: int
    reads: int
    failures: int
    checked: float | None
    next_poll: float | None


@dataclass(frozen=True, slots=True)
class Rule(View):
    id: int
    action: str  # mute or force
    field: str  # word, feed or author
    value: str
    category: str | None


def shorten(text: str, length: int = SUMMARY_CHARACTERS) -> str:
    opening = " ".join(text[: 2 * length].split())
    return opening if len(opening) <= length else opening[:length].rsplit(" ", 1)[0] + "…"
