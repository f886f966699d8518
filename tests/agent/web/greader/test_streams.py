import asyncio
import time
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.entry import Enclosure, Entry
from agent.service import categories, reading
from agent.store import feedback
from agent.web.greader import names
from tests.support.apps import ATOM, HOSTILE, READ, STARRED, STATE
from tests.support.news import listed

LONG = "tag:google.com,2005:reader/item/"


@pytest.fixture
async def paper(desk):
    """Four articles, oldest first, that arrived at 1000, 2000, 3000 and 4000 seconds past 1.7 billion."""
    await desk.categories("Sport/Tennis", "Tech")
    filings = {"rally": ["Sport/Tennis", "Sport"], "goal": ["Sport"], "chip": ["Tech", "Sport"], "rain": ["unsorted"]}
    for place, (title, shelves) in enumerate(filings.items(), 1):
        [id] = await desk.arrive(title, dated=1_600_000_000 - 10 * place)
        await desk.db.redis.hset(desk.db.key.article(id), "seen", 1_700_000_000 + 1000 * place)
        await desk.file([id], *shelves)


@given(st.integers(1, 10**15 - 1))
def test_four_spellings_of_an_id_mean_the_same(id):
    assert {names.item_id(text) for text in (f"{LONG}{id:016x}", f"{LONG}{id:x}", f"{id:016X}", str(id))} == {id}


async def test_ids_are_listed_in_decimal_and_accepted_in_four_forms(app, paper):
    ids = await app.ids(r="o")
    numbers = list(map(int, ids))
    assert numbers == sorted(set(numbers)) and numbers[-1] < 10**15 and list(map(str, numbers)) == ids
    a, b, c, d = numbers
    items = (await app.post("stream/items/contents", i=[f"{LONG}{a:016x}", f"{LONG}{b:x}", f"{c:016x}", d, 5])).json
    assert [item["id"] for item in items["items"]] == [f"{LONG}{each:016x}" for each in numbers]
    assert (await app.post("stream/items/contents", i="nonsense")).status == 400


async def test_an_item_has_the_fields_and_types_that_apps_decode(app, desk):
    await desk.categories("Sport")
    episode = Enclosure("https://news.example/a.mp3", "audio/mpeg", 9)
    [id] = await desk.arrive(
        Entry(HOSTILE, "https://news.example/a", html="<p>A</p>", enclosures=(episode,)), into="Sport"
    )
    for reply in [await app.get("stream/contents"), await app.post("stream/items/contents", i=await app.ids())]:
        assert (reply.json["id"], type(reply.json["updated"])) == (f"{STATE}reading-list", int)
        [item] = reply.json["items"]
        assert (item["title"], item["author"], item["origin"]["title"]) == (HOSTILE, "The Gazette", "Sport")
        assert item["origin"]["streamId"] == (await app.feeds())["Sport"]
        assert item["published"] == item["updated"] == 1_700_000_000 + int(id)
        assert item["timestampUsec"][:-3] == item["crawlTimeMsec"]
        assert abs(int(item["crawlTimeMsec"]) / 1000 - time.time()) < 60
        assert item["alternate"][0]["href"] == item["canonical"][0]["href"] == "https://news.example/a"
        assert item["summary"]["content"].startswith("<p>A</p>") and f"/teach/{id}/wrong" in item["summary"]["content"]
        assert (item["categories"], item["enclosure"][0]["href"]) == ([f"{STATE}reading-list"], episode.url)


async def test_an_item_has_one_origin_and_a_label_holds_a_family(app, paper):
    found = {title: await app.titles(s=stream) for title, stream in (await app.feeds()).items()}
    assert found == {"Sport": ["goal"], "Sport/Tennis": ["rally"], "Tech": ["chip"], "Unsorted": ["rain"]}
    assert await app.titles(s="user/-/label/Sport") == await app.titles(s="user/1/label/sport") == ["goal", "rally"]
    assert await app.titles(s=f"{STATE}broadcast") == []
    assert (await app.get("stream/items/ids", s="feed/99")).status == 404


async def test_streams_in_paths_may_be_percent_encoded(http, app, desk):
    name = "Café & 100%2F? #1"
    await desk.categories(name)
    await desk.arrive("beans", into=name)
    for stream in [f"user/-/label/{name}", "feed/1", "user/7/state/com.google/reading-list"]:
        for path in (quote(stream, safe=""), quote(stream)):
            assert [item["title"] for item in (await app.get(f"stream/contents/{path}")).json["items"]] == ["beans"]
            assert (await http(f"/reader/atom/{path}?n=5", headers=app.headers)).titles == ["beans"]


async def test_order_and_times_go_by_arrival_and_not_by_date(app, paper):
    assert await app.titles() == await app.titles(r="d") == ["rain", "chip", "goal", "rally"]
    assert await app.titles(r="o", ot=1_700_002_000) == ["goal", "chip", "rain"]
    assert await app.titles(nt=1_700_002_500) == ["goal", "rally"]
    assert await app.titles(ot=1_700_001_001, nt=1_700_003_000_000_000) == ["chip", "goal"]
    assert (await app.get("stream/items/ids", ot="yesterday")).status == 400


async def test_what_is_sorted_after_a_sync_is_newer_than_that_sync(app, desk, paper):
    ids = await desk.arrive("slow to sort")
    await desk.db.redis.hset(desk.db.key.article(ids[0]), "seen", time.time() - 3600)
    await app.ids()
    synced = int(time.time())
    await desk.file(ids, "Tech")
    assert await app.titles(ot=synced) == ["slow to sort"]


async def test_streams_are_narrowed_by_it_and_xt(app, paper):
    rain, chip, goal, _ = await app.ids()
    await app.change("edit-tag", i=[rain, goal], a=READ)
    await app.change("edit-tag", i=[chip, goal], a=STARRED)
    assert await app.titles(xt=READ) == await app.titles(xt="user/1/state/com.google/read") == ["chip", "rally"]
    assert await app.titles(it=READ) == await app.titles(s=READ) == ["rain", "goal"]
    assert await app.titles(s=STARRED) == await app.titles(it=STARRED) == ["chip", "goal"]
    assert await app.titles(s=STARRED, xt=READ) == ["chip"]
    assert await app.titles(xt=[STARRED, READ]) == ["rally"]
    assert await app.titles(s="user/-/label/Sport", it=STARRED) == ["goal"]
    assert await app.titles(xt="user/-/label/Sport") == ["rain", "chip"]
    assert await app.titles(xt=STARRED, n=1, c=rain) == ["rally"]
    assert await app.titles(s=STARRED, xt=STARRED) == []


@pytest.mark.parametrize("order", ["n", "o"])
async def test_a_continuation_is_the_last_id_and_survives_changes(app, desk, paper, order):
    every = await app.ids(r=order)
    first = (await app.get("stream/items/ids", n=2, r=order, xt=READ)).json
    assert first == {"itemRefs": [{"id": id} for id in every[:2]], "continuation": every[1]}
    await app.change("edit-tag", i=every[:2], a=READ)
    last = (await app.get("stream/items/ids", n=2, r=order, xt=READ, c=first["continuation"])).json
    assert last == {"itemRefs": [{"id": id} for id in every[2:]]}
    assert (await app.get("stream/contents", n=3, r=order)).json["continuation"] == every[2]
    assert "continuation" not in (await app.get("stream/contents", n=4)).json


async def test_apps_list_ten_thousand_ids_and_post_a_thousand(app, desk):
    for _ in range(3):
        await desk.arrive(*["news"] * 3400, into="unsorted")
    first, again = await asyncio.gather(app.ids(), app.ids())
    rest = await app.ids(c=first[-1])
    assert first == again and (len(first), len({*first, *rest})) == (10_000, 10_200)
    posted = [f"{LONG}{int(id):016x}" for id in first[:1000]]
    assert [item["id"] for item in (await app.post("stream/items/contents", i=posted)).json["items"]] == posted
    await app.change("edit-tag", i=posted, a=READ)
    assert await app.ids(xt=READ) == first[1000:] + rest
    await app.change("mark-all-as-read", s=f"{STATE}reading-list")
    assert await app.ids(xt=READ) == []


async def test_read_marks_sync_both_ways_and_teach_nothing(http, app, paper, account):
    rain, chip, *_ = await app.ids()
    await app.change("edit-tag", i=[rain, chip], a=READ, r=f"{STATE}kept-unread")
    await app.change("edit-tag", i=chip, r=READ, a=[f"{STATE}kept-unread", f"{STATE}tracking-kept-unread"])
    articles = await listed(account)
    assert [title for title, article in articles.items() if article.read] == ["rain"]
    await reading.mark(account, [articles["goal"].id])
    assert [READ in item["categories"] for item in await app.items()] == [True, False, True, False]
    entries = (await http("/reader/atom/", headers=app.headers)).xml
    assert entries.xpath("a:entry/a:category/@label", namespaces=ATOM) == ["read", "fresh", "read", "fresh"]
    assert await feedback.latest(account.db, account.id, 9) == []


async def test_a_star_is_a_like(app, paper, account):
    rain, *_ = await app.ids()
    for _ in range(2):
        await app.change("edit-tag", i=rain, a=STARRED)
    article = (await listed(account))["rain"]
    assert (article.starred, article.opinion, len(await feedback.latest(account.db, account.id, 9))) == (
        True,
        "like",
        1,
    )
    await app.change("edit-tag", i=rain, r=STARRED)
    article = await reading.get(account, article.id)
    assert (article.starred, article.opinion, await app.ids(s=STARRED)) == (False, "", [])
    await reading.star(account, article.id)
    assert [STARRED in item["categories"] for item in await app.items(s=STARRED)] == [True]


@pytest.mark.parametrize(
    ("form", "left"),
    [
        ({"s": f"{STATE}reading-list", "ts": 1_700_002_000}, ["rain", "chip"]),
        ({"s": f"{STATE}reading-list", "ts": 1_700_003_000_000_000}, ["rain"]),
        ({"s": f"{STATE}reading-list", "ts": 1_700_002_999_999_990}, ["rain", "chip"]),
        ({"s": "user/-/label/Sport"}, ["rain", "chip"]),
        ({"s": "feed/0", "ts": 0}, ["chip", "goal", "rally"]),
    ],
)
async def test_marking_all_stops_at_a_time_in_seconds_or_microseconds(app, paper, account, form, left):
    await app.change("mark-all-as-read", **form)
    assert await app.titles(xt=READ) == left
    assert set(await listed(account, unread=True)) == set(left)


async def test_unread_counts_cover_feeds_folders_and_the_whole(app, paper, account):
    await categories.add(account, "Empty")
    newest = (await app.items())[0]["timestampUsec"]
    await app.change("mark-all-as-read", s=(await app.feeds())["Tech"])
    rows = (await app.get("unread-count")).json["unreadcounts"]
    titles = {stream: title for title, stream in (await app.feeds()).items()}
    assert {titles.get(row["id"], row["id"]): row["count"] for row in rows} == {
        f"{STATE}reading-list": 3,
        "user/-/label/Sport": 2,
        **{"Sport": 1, "Sport/Tennis": 1, "Tech": 0, "Empty": 0, "Unsorted": 1},
    }
    assert rows[0]["newestItemTimestampUsec"] == newest
