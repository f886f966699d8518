import pytest

from agent.errors import InvalidInput, NotFound
from agent.service import categories, reading, search
from tests.support.news import follow, listed, read_newspaper, story

NOON = "Tue, 05 Mar 2024 12:00:00 GMT"


async def walk(fetch):
    found, cursor = [], ""
    while True:
        page = await fetch(cursor)
        found += page.articles
        if not (cursor := page.cursor):
            return [article.id for article in found]


@pytest.mark.parametrize("best", [False, True])
async def test_pages_miss_and_repeat_nothing_when_dates_tie(account, site, monkeypatch, best):
    monkeypatch.setattr(reading, "RANKED_TOGETHER", 10)
    await follow(account, site, "/a", *(story(n, f"Item {n}", date=NOON) for n in range(25)), sort=False)
    ids = await walk(lambda cursor: reading.page(account, best=best, limit=4, cursor=cursor))
    assert sorted(map(int, ids)) == list(range(1, 26))


async def test_reading_a_page_does_not_shift_the_next(account, site):
    await follow(account, site, "/a", *(story(n, f"Item {n}") for n in range(4)), sort=False)
    first = await reading.page(account, unread=True, limit=2)
    await reading.mark(account, [article.id for article in first.articles])
    second = await reading.page(account, unread=True, limit=2, cursor=first.cursor)
    assert [article.title for article in second.articles] == ["Item 2", "Item 3"]
    with pytest.raises(InvalidInput):
        await reading.page(account, cursor="nonsense")


async def test_a_future_date_does_not_stay_on_top(account, site):
    await follow(account, site, "/a", story(1, "Future", date="Fri, 01 Jan 2100 00:00:00 GMT"), sort=False)
    await follow(account, site, "/b", story(2, "Old", date=NOON), story(3, "Undated"), sort=False)
    assert list(await listed(account)) == ["Undated", "Future", "Old"]


async def test_marking_is_all_or_nothing_and_spares_later_arrivals(account, site):
    await follow(account, site, "/a", story(1, "Early"), sort=False)
    early = (await listed(account))["Early"]
    with pytest.raises(NotFound):
        await reading.mark(account, [early.id, "999"])
    await follow(account, site, "/b", story(2, "Late"), sort=False)
    assert await reading.mark_all(account, seen_by=early.seen) == 1
    assert list(await listed(account, unread=True)) == ["Late"]
    await reading.mark(account, [early.id], read=False)
    assert (await categories.describe(account, "all")).unread == 2


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("CAFE harbour", ["Café by the harbour"]),
        ('"harbour café"', []),
        ("harb", []),
        ("c++", ["C++ turns 40"]),
        ("40?", ["C++ turns 40"]),
        ("大学", ["北京大学开学"]),
        ("学大", []),
    ],
)
async def test_search_by_words(account, site, query, titles):
    headlines = ["Café by the harbour", "C++ turns 40", "Vitamin C", "北京大学开学"]
    await follow(account, site, "/a", *(story(n, title, "Text") for n, title in enumerate(headlines)), sort=False)
    assert [article.title for article in (await search.by_words(account, query)).articles] == titles


async def test_search_pages_across_index_segments(account, site):
    await follow(
        account, site, "/a", *(story(n, f"Item {n} of {'odd' if n % 2 else 'even'}") for n in range(2500)), sort=False
    )
    ids = await walk(lambda cursor: search.by_words(account, "odd item", 500, cursor))
    assert len(ids) == len(set(ids)) == 1250


async def test_search_by_meaning_and_folded_stories(account):
    await read_newspaper(account)
    found = (await search.by_meaning(account, "medical care for patients", 3)).articles
    assert [article.categories for article in found] == [["Health"]] * 3
    page = await reading.page(account, limit=1000)
    assert any(len(group) > 1 for group in page.stories())
    assert sum(map(len, page.stories())) == len(page.articles)
