"""What the store holds, as plain values. Users, feeds, categories and articles are numbered."""

from dataclasses import dataclass, field
from typing import Any

from agent.entry import Entry

ALL, UNSORTED, MUTED, STARRED, TOP = "all", "unsorted", "muted", "starred", "top"
BUILT_IN = (ALL, UNSORTED, MUTED, STARRED, TOP)


@dataclass(frozen=True, slots=True)
class Category:
    id: int
    name: str
    about: str = ""

    def contains(self, other: "Category") -> bool:
        """Whether `other` is this category or lies below it."""
        return f"{other.name}/".casefold().startswith(f"{self.name}/".casefold())


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a user has said of an article's categories. `placed` means that they filed it themselves."""

    yes: list[int] = field(default_factory=list)
    no: list[int] = field(default_factory=list)
    placed: bool = False
    time: float = 0


@dataclass(frozen=True, slots=True)
class Feedback:
    """An entry of the log. `after` and `before` are a verdict's JSON, or an opinion; empty is none."""

    action: str
    article: int
    time: float
    after: str
    before: str
    filed_before: list[str]

    @property
    def is_opinion(self) -> bool:
        return self.action in ("like", "dislike", "unrate")


@dataclass(frozen=True, slots=True)
class Rule:
    """Mute what matches or, given a category, force it there. `field` is word, feed or author."""

    field: str
    value: str
    category: int = 0
    id: int = 0


@dataclass(frozen=True, slots=True)
class Subscription:
    """A user's own title and folders for a feed."""

    title: str = ""
    folders: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Feed:
    """`source` and `state` are the crawler's, and opaque here."""

    id: int
    source: dict[str, Any] = field(repr=False)
    state: dict[str, Any]
    title: str
    site_url: str


@dataclass(frozen=True, slots=True)
class Held:
    """An article as one user has it. `shelves` is empty until it is first sorted."""

    id: int
    entry: Entry
    feed: int
    feeds: list[int]
    time: float
    seen: float
    story: int
    shelves: list[str]
    read: bool
    starred: bool
    opinion: str
    verdict: Verdict | None
    score: float | None


@dataclass(frozen=True, slots=True)
class Sample:
    """An article as the models see it, whoever is subscribed."""

    id: int
    title: str
    text: str
    feed: int
    published: float | None
    vector: bytes


@dataclass(frozen=True, slots=True)
class Grant:
    """What a secret allows. `kind` is session, link, token or feed; a feed's `label` is its shelf."""

    user: int
    kind: str
    label: str
    created: float
    expires: float
    digest: str
