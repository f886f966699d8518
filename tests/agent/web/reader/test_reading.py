"""Lists and articles, without JavaScript."""

from dataclasses import replace

import pytest

from agent.entry import Enclosure, Entry
from agent.service import reading
from agent.store import models
from tests.support.news import follow, read_newspaper, story

PICTURED = Entry(
    "Harbour opens",
    "https://news.example/1",
    "At last.",
    '<p>At last.</p><a href="https://news.example/big"><img src="https://cdn.example/a.jpg?a=1&amp;b"></a>'
    '<img src="https://cdn.example/b.jpg" alt="The quay &amp; crane">',
    enclosures=(Enclosure("https://news.example/talk.mp3", "audio/mpeg", 31_400_000),),
)


async def score(desk, scores):
    profile = await desk.account.profile()
    filings = {int(article): ["unsorted"] for article in scores}
    await models.file(desk.db, desk.account.id, profile.revision, filings, list(scores.values()))


async def test_counts_follow_reading(desk, visitor):
    await desk.categories("Sport/Tennis")
    await desk.arrive("First set", "Second set", into="Sport")
    page = await visitor.open("/list/1")
    assert page.headlines == ["Second set", "First set"]
    assert {"Sport 2 unread", "Tennis"} <= set(page.texts("#lists a"))
    assert "Sport 1 unread" in (await visitor.follow("First set")).texts("#lists a")
    assert (await visitor.open("/list/1")).headlines == ["Second set"]
    assert "All caught up" in (await visitor.press("Read")).text()
    assert len((await visitor.follow("Show read")).headlines) == 2
    assert len((await visitor.open("/list/all")).headlines) == 2  # the choice is remembered
    await visitor.press("Star", "#a1")
    assert (await visitor.follow("Starred")).headlines == ["First set"]


@pytest.mark.parametrize(
    "headers", [{"Sec-Purpose": "prefetch"}, {"Sec-Fetch-Site": "cross-site"}, {"Sec-Fetch-Dest": "image"}]
)
async def test_only_the_reader_marks_an_article_read_by_opening_it(account, desk, visitor, headers):
    await desk.arrive("Cup final", "Other")
    assert (await visitor.open("/articles/1", headers=headers)).text("h1") == "Cup final"
    assert not (await reading.get(account, "1")).read
    await visitor.open("/articles/1")
    assert (await visitor.press("Read")).notice == "Marked unread."
    assert not (await reading.get(account, "1")).read


async def test_mark_all_spares_what_arrived_since(desk, visitor):
    await desk.arrive("Seen", "Seen too")
    await visitor.open("/list/all")
    await desk.arrive("Late")
    page = await visitor.press("Mark 2 articles read")
    assert (page.notice, page.headlines) == ("Marked 2 articles read.", ["Late"])
    assert (await visitor.open("/list/all")).notice == ""


@pytest.mark.parametrize("order", ["newest", "best"])
async def test_reading_page_by_page_misses_nothing(desk, visitor, order, monkeypatch):
    monkeypatch.setattr(reading, "RANKED_TOGETHER", 80)
    ids = await desk.arrive(*(f"Item {number}" for number in range(170)))
    await score(desk, {article: [0, 0.5, -1e-05][int(article) % 3] for article in ids})
    page, seen = await visitor.open(f"/list/all?order={order}"), []
    while page.headlines:
        seen += page.headlines
        page = await visitor.press("Mark these read")
    assert sorted(seen) == sorted(f"Item {number}" for number in range(170))
    assert seen[:2] == (["Item 169", "Item 168"] if order == "newest" else ["Item 168", "Item 165"])


async def test_a_story_is_folded_and_marked_as_one(desk, visitor):
    await desk.arrive("Storm hits", "Other news", "Storm floods town")
    await models.save_stories(desk.db, {1: 1, 2: 2, 3: 1}, 0)
    for path in "/", "/list/top", "/list/all":
        page = await visitor.open(path)
        assert page.texts(".story > .item > h2") == ["Storm floods town", "Other news"]
        assert page.texts(".fold h3") == ["Storm hits"]
    assert (await visitor.press("Read", "#a3")).headlines == ["Other news"]
    assert (await visitor.open("/articles/3")).texts(".coverage h3") == ["Storm hits"]


async def test_the_front_page_shows_each_story_once_and_from_several_feeds(account, visitor):
    await read_newspaper(account)
    page = await visitor.open("/")
    assert len(page.headlines) == len(set(page.headlines)) > 20
    assert len(set(page.texts(".leads .story > .item .source"))) == 3
    assert {"Sport", "Food", "Unsorted"} <= set(page.texts(".sections h2 bdi"))
    lead, *coverage = page.texts(".leads > :first-child > :first-child :is(h2, h3)")
    await visitor.follow(lead)
    assert coverage and not {lead, *coverage} & set((await visitor.open("/")).texts(".leads h2"))


async def test_pictures_load_only_when_wanted(desk, visitor):
    await desk.arrive(PICTURED, replace(PICTURED, html="Bare text", image="https://cdn.example/cover.jpg"))
    assert "cdn.example" not in (await visitor.open("/list/all")).source
    page = await visitor.open("/articles/1")
    assert not page.all("img") and "img-src 'self';" in page.headers["Content-Security-Policy"]
    assert page.text(".withheld") == "The quay & crane" and page.text(".note").startswith("2 pictures not loaded")
    assert page.all("audio")[0].get("preload") == "none" and "audio/mpeg, 31.4 MB" in page.text(".enclosure")
    page = await visitor.follow("Show pictures")
    assert len(page.all("img")) == 2 and "img-src 'self' https:" in page.headers["Content-Security-Policy"]
    await visitor.open("/settings/account")
    await visitor.press("Save", pictures="load")
    assert (await visitor.open("/articles/2")).all("img")[0].get("src") == "https://cdn.example/cover.jpg"
    assert not (await visitor.open("/list/all?show=all")).all("img")


async def test_search(account, site, visitor):
    await follow(account, site, "/daily", story(1, "Rovers win the football final"), story(2, "Bank raises rates"))
    await visitor.open("/search")
    assert (await visitor.press("Search", q="FOOTBALL rovers")).headlines == ["Rovers win the football final"]
    assert "Nothing found" in (await visitor.press("Search", q="soccer")).text()
    assert (await visitor.follow("Search by meaning")).headlines[0] == "Rovers win the football final"
    page = await visitor.press("By words", q="?!")
    assert (page.status, page.text(".alert")) == (400, "Give at least one word to look for.")
    await visitor.open("/list/all")
    assert len((await visitor.follow("The daily paper")).headlines) == 2


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/articles/99", 404),
        ("/articles/x/why", 404),
        ("/list/99", 404),
        ("/list/feed/99", 404),
        ("/list/all?after=x", 400),
        ("/list/all?order=best&after=1~x~~", 400),
        ("/list/all?order=best&after=0~9_9~1_1~1_1", 200),
        ("/list/all?order=best&after=0~1_1~99999999999_1~5_5", 200),
        ("/settings/rules?field=nonsense&value=x", 400),
        ("/static/0/..%2fapp.py", 404),
        ("/search?q=%ff%00", 400),
    ],
)
async def test_a_bad_address_gets_a_page_that_says_so(desk, visitor, path, status):
    await desk.arrive("Cup final")
    page = await visitor.open(path)
    assert page.status == status and page.all("h1") and "newsieve list" not in page.text()
