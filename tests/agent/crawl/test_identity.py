from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.crawl import limits
from agent.crawl.identity import identify
from agent.entry import Enclosure, Entry
from agent.errors import StoreError
from tests.support.publisher import item, rss

DAY = 86_400
NOW = 20_000 * DAY
BODY = "The council voted on Tuesday to rebuild the old harbour wall before the winter storms arrive."
STORY = {"title": "Harbour wall to be rebuilt", "link": "http://example.org/wall", "guid": "wall", "body": BODY}
OTHER = {"title": "Library opens late", "link": "http://example.org/books", "guid": "books", "body": "On Fridays."}
ENTRY = Entry(STORY["title"], STORY["link"], BODY, BODY, guid="wall")


@pytest.fixture
def publish(site, subscribe):
    """Poll one document after another, and give the subscription."""

    async def polls(*documents):
        feed = subscribe(site.url("/feed"))
        for document in documents:
            site.serve("/feed", rss(*(item(**fields) for fields in document)))
            await feed.poll()
        return feed

    return polls


def remembering(entries, memory=b"", now=NOW):
    changes = identify(entries, memory, now, 60)
    return changes.items, changes.memory([7 for change in changes.items if change.article is None])


@pytest.mark.parametrize(
    "edit",
    [
        {"guid": "new", "title": "Council backs a new sea defence"},
        {"guid": "new", "body": "Rewritten from the start."},
        {"guid": "new", "title": "Council backs a new sea defence", "body": BODY.replace("Tuesday", "Monday")},
        {"guid": "new", "title": "Harbour wall to be rebuilt soon", "body": ""},
        {"guid": "new", "link": "https://www.example.org/wall/"},
        {"guid": "new", "link": "https://moved.example/wall"},
        {"link": "http://example.org/2024/wall", "body": "Rewritten from the start."},
        {"title": "Council backs a new sea defence", "body": "Rewritten from the start."},
    ],
)
async def test_an_edit_updates_the_article_in_place(publish, edit):
    edited = STORY | edit
    feed = await publish([STORY, OTHER], [OTHER, edited])
    assert feed.titles == [edited["title"], OTHER["title"]]
    assert (feed.articles[0].url, feed.articles[0].text) == (edited["link"], edited["body"])


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize(
    "shared",
    [
        {"guid": "same"},
        {"link": "http://example.org/"},
        {"guid": "", "link": ""},
        {"guid": "", "link": "http://example.org/"},
        {"guid": "same", "link": ""},
        {"guid": "", "link": "", "title": "Status"},
        {"title": "Status", "body": "All is well."},
    ],
)
async def test_distinct_items_are_kept_whatever_they_share(publish, shared, together):
    one, two = STORY | shared, OTHER | shared
    feed = await publish([one, two] if together else [one], [two], [two, one])
    assert [entry.text for entry in feed.articles.values()] == [one["body"], two["body"]]


@pytest.mark.parametrize("guid", ["same", "", "episode-{}"])
async def test_a_rolling_feed_with_one_link_and_one_blurb_loses_nothing(publish, guid):
    episodes = [STORY | {"title": f"Episode {n}", "guid": guid.format(n)} for n in range(5)]
    feed = await publish(episodes[:2], episodes[1:3], episodes[3:4], episodes[4:])
    assert feed.titles == [f"Episode {n}" for n in range(5)]


async def test_a_repeated_item_is_stored_once(publish):
    assert len((await publish([STORY, STORY, STORY | {"guid": "again"}])).articles) == 1


async def test_a_changed_guid_or_date_alone_writes_no_article(site, publish):
    feed = await publish([STORY])
    site.serve("/feed", rss(item(**STORY | {"guid": "new", "date": "5 Mar 2024"})))
    assert (await feed.poll()).changes.items == []


async def test_a_truncated_document_does_not_shorten_a_stored_article(site, publish):
    feed = await publish([STORY])
    site.serve("/feed", rss(item(**STORY)).partition("harbour")[0])
    await feed.poll()
    assert [entry.text for entry in feed.articles.values()] == [BODY]


async def test_copies_in_two_feeds_are_twins_despite_tracking(site, subscribe):
    copies = [STORY, STORY | {"link": "https://example.org/wall?utm_source=b", "guid": "b", "body": "Shorter."}]
    impostors = [OTHER | {"link": STORY["link"], "guid": "wall"}, STORY | {"link": "http://example.org/else"}]
    twins = []
    for fields in copies + impostors:
        [change] = (await subscribe(site.serve("/feed", rss(item(**fields)))).poll()).changes.items
        twins.append(set(change.twins))
    assert [bool(twins[0] & other) for other in twins[1:]] == [True, False, False]


def test_distinct_items_of_one_feed_are_never_twins():
    (one, two), _ = remembering([ENTRY, replace(ENTRY, guid="2", title="Another")])
    assert one.twins
    assert not set(one.twins) & set(two.twins)


def test_with_no_link_a_new_guid_needs_the_same_content_and_date():
    entry = replace(ENTRY, url="", published=NOW)
    _, memory = remembering([entry])
    assert remembering([replace(entry, guid="new")], memory)[0] == []
    assert remembering([replace(entry, guid="new", published=NOW + DAY)], memory)[0][0].article is None


def test_episodes_with_other_files_are_distinct():
    one, two = (replace(ENTRY, guid=n, enclosures=(Enclosure(f"http://example.org/{n}.mp3"),)) for n in "12")
    items, _ = remembering([two], remembering([one])[1])
    assert [change.article for change in items] == [None]


def test_a_listed_item_is_remembered_for_ever_and_an_unlisted_one_for_the_retention_period():
    _, memory = remembering([ENTRY])
    assert remembering([ENTRY], memory, NOW + 900 * DAY)[0] == []
    _, memory = remembering([], memory, NOW + 900 * DAY)
    assert remembering([ENTRY], memory, NOW + 960 * DAY)[0] == []
    assert remembering([], memory, NOW + 962 * DAY)[1] == remembering([])[1]


def test_memory_is_bounded_and_forgets_the_longest_unlisted(monkeypatch):
    monkeypatch.setattr(limits, "MAX_REMEMBERED", 3)
    entries, memory = [Entry(f"Story {n}", guid=str(n)) for n in range(6)], b""
    for day, entry in enumerate(entries):
        _, memory = remembering([entry], memory, NOW + day * DAY)
    assert [change.entry for change in remembering(entries, memory, NOW + 6 * DAY)[0]] == entries[:3]


def test_the_stored_format_is_stable():
    assert remembering([ENTRY])[1] == bytes.fromhex(
        "01f6eff5138bb539b03ed468dc7be539c2ea8dc9bb00000000f33548f60000"
        "24000040102000011401204870200000000007000000000000000000000000"
    )
    with pytest.raises(StoreError, match="newer"):
        identify([], b"\x02", NOW, 60)


FEW = st.sampled_from(["", "a", "b", "c"])
ENTRIES = st.builds(
    Entry, title=FEW, url=FEW.map(lambda path: path and f"http://example.org/{path}"), text=FEW, guid=FEW
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.lists(ENTRIES, max_size=6), min_size=1, max_size=4))
def test_after_any_history_a_second_poll_adds_nothing(documents):
    memory = b""
    for entries in documents:
        _, memory = remembering(entries, memory)
        assert remembering(entries, memory) == ([], memory)
