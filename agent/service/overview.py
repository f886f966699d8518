"""A user's news at a glance: their lists, the front page, and how far fetching and sorting have got."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from agent.service import categories, reading, status, subscriptions
from agent.service.context import Account
from agent.service.views import Article, Shelf
from agent.store import profiles, ranking
from agent.store.profiles import Profile
from agent.store.ranking import Recent
from agent.store.records import ALL, UNSORTED

LEADS, SECTIONS, PER_SECTION = 4, 18, 4
MOST_COVERAGE = 8  # articles shown under one headline
QUIET_BACKLOG = 50  # articles; so few are sorted before anybody could read a notice of it

Story = list[Article]  # its headline first


@dataclass(frozen=True, slots=True)
class Overview:
    """`shelves` is by id, and `numbers` has each one's id by name. While `sorting`, the lists are not up to date."""

    user: str
    shelves: dict[str, Shelf]
    numbers: dict[str, str]
    sorting: bool
    loads_pictures: bool
    profile: Profile = field(repr=False)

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
    return Overview(
        user=profile.fields.get("name", ""),
        shelves={each.id: each for each in lists},
        numbers={each.name: each.id for each in lists},
        sorting=_is_sorting(profile),
        loads_pictures=bool(profile.fields.get("pictures")),
        profile=profile,
    )


async def choose_pictures(account: Account, load: bool) -> None:
    """Whether opening an article loads its pictures from the publisher without asking."""
    await profiles.note(account.db, account.id, pictures="load" if load else "")


async def front(account: Account, overview: Overview) -> Front:
    """The top stories, then the newest of each top-level category. A story that is partly read does not lead."""
    db, user = account.db, account.id
    recent, unread = [
        await ranking.recent(db, user, ALL, unread=only, limit=reading.TOP_FROM) for only in (False, True)
    ]
    known = {each.story for each in set(recent).difference(unread)}
    leads = _varied(reading.leads([each for each in unread if each.story not in known] or unread), LEADS)
    shown, chosen = {each.story for each in leads}, list[tuple[Shelf, list[Recent]]]()
    wanted = [shelf for shelf in overview.categories if shelf.unread and "/" not in shelf.name][:SECTIONS]
    for shelf in [*wanted, overview.shelves[UNSORTED]]:
        newest = await ranking.recent(db, user, shelf.id, unread=True, limit=10 * PER_SECTION)
        stories = {each.story: each for each in reversed(newest) if each.story not in shown}
        if picks := _varied([each for each in newest if stories.get(each.story) == each], PER_SECTION):
            shown.update(each.story for each in picks)
            chosen.append((shelf, picks))
    loaded = await _covered(account, [*leads, *(each for _, picks in chosen for each in picks)], recent)

    def pick(heads: Sequence[Recent]) -> list[Story]:
        return [loaded[each.story] for each in heads if each.story in loaded]

    return Front(pick(leads), [(shelf, pick(picks)) for shelf, picks in chosen])


async def top(account: Account, unread: bool) -> list[Story]:
    """The top stories, each with its other recent coverage."""
    recent = await ranking.recent(account.db, account.id, ALL, unread=unread, limit=reading.TOP_FROM)
    return list((await _covered(account, reading.leads(recent), recent)).values())


async def coverage(account: Account, article: Article) -> list[Article]:
    """The user's other recent articles on the same story."""
    recent = await ranking.recent(account.db, account.id, ALL, limit=reading.TOP_FROM)
    others = [each.id for each in recent if each.story == int(article.story) and each.id != int(article.id)]
    return await reading.load(account, others[:MOST_COVERAGE]) if others else []


async def progress(account: Account) -> Progress:
    feeds, state = await subscriptions.every(account), await status.of(account)
    fetched = sum(feed.checked is not None or feed.error is not None for feed in feeds)
    done = fetched == len(feeds) and not state.backlog and not _is_sorting(await account.profile())
    sorted_ = max(0, state.articles - state.backlog)
    return Progress(len(feeds), fetched, state.failing_feeds, state.articles, sorted_, done, state.problems)


def _is_sorting(profile: Profile) -> bool:
    """Feedback sorts again too, but quietly."""
    return profile.wants("all") or profile.pending > QUIET_BACKLOG


def _varied(candidates: Sequence[Recent], count: int) -> list[Recent]:
    """The first few, in order, with no feed taking a second place while another has none."""
    taken, turns = Counter[int](), []
    for place, each in enumerate(candidates):
        turns.append((taken[each.feed], place))
        taken[each.feed] += 1
    return [candidates[place] for place in sorted(place for _, place in sorted(turns)[:count])]


async def _covered(account: Account, heads: Sequence[Recent], recent: Sequence[Recent]) -> dict[int, Story]:
    """By story, in the order of `heads`."""
    members = {head.story: [head.id] for head in heads}
    for each in recent:
        if (group := members.get(each.story)) and each.id != group[0] and len(group) <= MOST_COVERAGE:
            group.append(each.id)
    ids = [article for group in members.values() for article in group]
    loaded = {int(article.id): article for article in await reading.load(account, ids)}
    found = {story: [loaded[each] for each in group if each in loaded] for story, group in members.items()}
    return {story: group for story, group in found.items() if group}
