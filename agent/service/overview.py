"""A user's news at a glance: their lists, the front page, and how far fetching and sorting have got."""

from collections.abc import Sequence
from dataclasses import dataclass

from agent.service import categories, reading, status, subscriptions
from agent.service.context import Account
from agent.service.views import Article, Shelf
from agent.store import articles, profiles, shelves
from agent.store.profiles import Profile
from agent.store.records import ALL, TOP, UNSORTED

LEADS, SECTIONS, PER_SECTION = 4, 18, 4
MOST_COVERAGE = 8  # articles shown for one story

Story = list[Article]  # its headline first


@dataclass(frozen=True, slots=True)
class Overview:
    """`shelves` is by id. `sorting` means that the lists do not yet reflect every article and category."""

    user: str
    shelves: dict[str, Shelf]
    sorting: bool
    loads_pictures: bool

    @property
    def categories(self) -> list[Shelf]:
        return [shelf for shelf in self.shelves.values() if shelf.id.isdigit()]


@dataclass(frozen=True, slots=True)
class Front:
    """Unread stories, none of them twice."""

    leads: list[Story]
    sections: list[tuple[Shelf, list[Story]]]


@dataclass(frozen=True, slots=True)
class Progress:
    feeds: int
    fetched: int
    failing: int
    articles: int
    sorted: int
    done: bool
    problems: list[str]


async def of(account: Account) -> Overview:
    profile = await account.profile()
    lists = await categories.every(account, built_in=True, feed_urls=False, profile=profile)
    fields = profile.fields
    return Overview(
        fields.get("name", ""), {each.id: each for each in lists}, _is_sorting(profile), bool(fields.get("pictures"))
    )


async def choose_pictures(account: Account, load: bool) -> None:
    """Whether opening an article loads its pictures from the publisher without asking."""
    await profiles.note(account.db, account.id, pictures="load" if load else "")


async def front(account: Account, overview: Overview) -> Front:
    """The top stories, then the newest of each top-level category."""
    leads = await with_coverage(account, (await reading.page(account, TOP, unread=True, limit=LEADS)).articles)
    shown = {int(story[0].story) for story in leads}
    wanted = [shelf for shelf in overview.categories if shelf.unread and "/" not in shelf.name][:SECTIONS]
    chosen: list[tuple[Shelf, list[int]]] = []
    for shelf in [*wanted, overview.shelves[UNSORTED]]:
        ids, _ = await shelves.page(account.db, account.id, shelf.id, unread=True, limit=5 * PER_SECTION)
        picks: list[int] = []
        for article, story in zip(ids, await articles.stories(account.db, ids), strict=True):
            if (story or article) not in shown and len(picks) < PER_SECTION:
                shown.add(story or article)
                picks.append(article)
        if picks:
            chosen.append((shelf, picks))
    heads = await reading.load(account, [article for _, picks in chosen for article in picks])
    stories = {int(story[0].id): story for story in await with_coverage(account, heads)}
    return Front(leads, [(shelf, [stories[each] for each in picks if each in stories]) for shelf, picks in chosen])


async def with_coverage(account: Account, heads: Sequence[Article]) -> list[Story]:
    """Each article, followed by the user's other recent articles on its story."""
    ids, _ = await shelves.page(account.db, account.id, ALL, limit=reading.TOP_FROM)
    others: dict[int, list[int]] = {int(head.story): [] for head in heads}
    known = {int(head.id) for head in heads}
    for article, story in zip(ids, await articles.stories(account.db, ids), strict=True):
        if story in others and article not in known and len(others[story]) < MOST_COVERAGE - 1:
            others[story].append(article)
    coverage = await reading.load(account, [article for group in others.values() for article in group])
    return [[head, *(each for each in coverage if each.story == head.story)] for head in heads]


async def progress(account: Account) -> Progress:
    feeds, state = await subscriptions.every(account), await status.of(account)
    fetched = sum(feed.checked is not None or feed.error is not None for feed in feeds)
    done = fetched == len(feeds) and not state.backlog and not _is_sorting(await account.profile())
    sorted_ = max(0, state.articles - state.backlog)
    return Progress(len(feeds), fetched, state.failing_feeds, state.articles, sorted_, done, state.problems)


def _is_sorting(profile: Profile) -> bool:
    """Feedback sorts again too, but quietly."""
    return profile.wants("all") or profile.pending > reading.TOP_STORIES
