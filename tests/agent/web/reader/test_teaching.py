"""Feedback, without JavaScript."""

import time

import pytest

from agent.service import reading, teaching, trends
from agent.store import health
from tests.support.news import read_newspaper


@pytest.fixture
async def filed(desk):
    await desk.categories("Sport", "Food")
    await desk.arrive("Pie contest", "Cup final", into="Sport")


async def test_links_from_feed_apps_only_ask(account, filed, visitor):
    before = await reading.get(account, "1")
    for lesson in "wrong", "more", "less":
        assert "Pie contest" in (await visitor.open(f"/teach/1/{lesson}")).text()
    assert await reading.get(account, "1") == before
    assert (await visitor.press("Yes, less")).text(".done") == "You asked for less like this."
    assert (await reading.get(account, "1")).opinion == "dislike"
    await visitor.press("Take that back")
    assert (await reading.get(account, "1")).opinion == ""


async def test_moving_and_undoing(account, filed, visitor):
    await visitor.open("/list/1")
    await visitor.follow("Move", "#a1")
    assert (await visitor.press("Food")).text(".done") == "You filed it in Food."
    assert (await visitor.press("Undo")).notice == "Undid the move of “Pie contest”."
    assert (await reading.get(account, "1")).categories == ["Sport"]
    assert (await visitor.press("File it there", to=["1", "2"])).notice == "Filed in Sport and Food."
    await visitor.press("Only take it out of Sport")
    assert (await reading.get(account, "1")).categories == ["Food"]
    assert (await visitor.press("None of these")).notice == "Filed in none of your categories."
    assert (await visitor.press("File it there", to=[])).status == 400


async def test_a_like_returns_to_the_same_row(account, filed, visitor):
    await visitor.open("/list/1?show=all")
    page = await visitor.press("More like this", "#a1")
    assert (page.path, page.url.fragment) == ("/list/1?show=all", "a1")
    assert [each.get("title") for each in page.all("[aria-pressed=true]")] == ["More like this"]
    await visitor.press("Undo")
    assert await health.feedback_count(account.db, account.id) == 0
    assert (await visitor.open("/undo", "POST", data={"csrf": page.csrf})).notice == "There is no feedback to undo."


async def test_review_and_why(account, visitor):
    await read_newspaper(account)
    asked = [(await visitor.open("/review")).text(".subject h2")]
    asked.append((await visitor.follow("Skip", "main")).text(".subject h2"))
    await visitor.press("Food")
    assert (await visitor.press("Undo")).text(".subject h2") == asked[1]
    for _ in range(6):
        asked.append((await visitor.press("Yes,")).text(".subject h2"))
    assert len(set(asked)) == 8 and "6 answered" in visitor.page.text(".heading")
    taught = await teaching.taught(account)
    assert [article.title for article in taught] == asked[1:-1]
    assert "yourself" in (await visitor.open(f"/articles/{taught[0].id}/why")).text(".verdict")
    guessed = next(each for each in (await reading.page(account, "Sport")).articles if not each.placed)
    page = await visitor.open(f"/articles/{guessed.id}/why")
    assert "for Sport" in page.text(".verdict") and page.all(".reasons details[open] tbody tr")


async def test_trends_tell_corrections_from_confirmations(account, desk, visitor):
    assert (await visitor.open("/trends")).texts(".figures dd") == ["0", "0%", "0"]
    await desk.categories("Sport", "Food")
    await desk.arrive(*"abcd", into="Sport", dated=time.time() - 3 * 86400)
    await desk.arrive("long ago", into="unsorted")
    await teaching.move(account, "1", ["Food"])
    await teaching.move(account, "2", ["Sport"])
    await teaching.reject(account, "3", "Sport")
    await teaching.move(account, "5", [])
    await teaching.rate(account, "4", "like")
    page = await visitor.open("/trends")
    assert page.texts("figcaption span") == ["2 corrections", "2 confirmations", "1 rating"]
    assert page.texts(".volumes tbody th") == ["Sport", "Food", "Unsorted", "The Gazette"]
    assert page.texts(".volumes tbody td:nth-child(2)") == ["2", "1", "1", "5"]
    assert (await trends.of(account)).articles[-1] == 0
    await visitor.open("/articles/1")
    assert "The Gazette" not in (await visitor.open("/trends")).text()
