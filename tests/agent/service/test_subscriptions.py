import time

import pytest

from agent.errors import NotFound
from agent.service import categories, fetching, reading, search, subscriptions, teaching, users
from agent.service.subscriptions import Options
from agent.store import articles, health
from tests.support.news import follow, listed, story
from tests.support.publisher import item, rss


@pytest.fixture
async def other(service):
    return await users.add(service, "other")


async def test_a_feed_is_polled_and_stored_once_for_all_its_subscribers(account, other, site):
    feed = await follow(account, site, "/a", story(1, "One"), story(2, "Two"))
    await subscriptions.add(other, feed.url)
    asked = len(site.asked("/a"))
    assert (await fetching.fetch(account.service)).row() == {"feeds": 1, "failed": 0, "new": 0, "errors": []}
    assert len(site.asked("/a")) == asked + 1
    assert list(await listed(other, "unsorted")) == list(await listed(account)) == ["One", "Two"]
    assert (await health.totals(account.db)).articles == 2


async def test_users_see_nothing_of_each_other(account, other, site):
    feed = await follow(account, site, "/a", story(1, "Private matter"))
    article = (await listed(account))["Private matter"]
    for attempt in (
        reading.get(other, article.id),
        reading.star(other, article.id),
        reading.mark(other, [article.id]),
        reading.feed_page(other, feed.id),
        teaching.move(other, article.id, []),
        subscriptions.remove(other, str(feed.id)),
    ):
        with pytest.raises(NotFound):
            await attempt
    assert (await search.by_words(other, "private")).articles == []
    assert (await search.by_meaning(other, "private matter")).articles == []


async def test_an_edit_keeps_the_article_and_its_marks(account, site):
    await categories.add(account, "Folder")
    await follow(account, site, "/a", story(1, "Ferry delayed"))
    before = (await listed(account))["Ferry delayed"]
    await reading.mark(account, [before.id])
    await teaching.move(account, before.id, ["Folder"])
    await follow(account, site, "/a", story(1, "Ferry cancelled"))
    [after] = (await listed(account)).values()
    assert (after.id, after.title, after.read, after.categories) == (before.id, "Ferry cancelled", True, ["Folder"])
    assert [len((await search.by_words(account, word)).articles) for word in ("delayed", "cancelled")] == [0, 1]


async def test_one_article_in_two_feeds_is_shown_once_with_both_sources(account, site):
    for path in "/a", "/b":
        await follow(account, site, path, item("Dam opens", f"https://news.example/dam?utm_source={path[1]}", path))
    assert (await listed(account))["Dam opens"].sources == ["The a paper", "The b paper"]
    await subscriptions.remove(account, "The a paper")
    assert (await listed(account))["Dam opens"].sources == ["The b paper"]


async def test_no_feed_can_change_what_the_subscribers_of_another_see(account, other, site):
    await follow(other, site, "/b", story(1, "Dam opens", "Forged words"))
    await follow(account, site, "/a", story(1, "Dam opens", "True words"))
    await follow(other, site, "/b", story(1, "Dam opens", "Edited forgery"))
    assert (await listed(account))["Dam opens"].text == "True words"
    assert (await listed(other))["Dam opens"].text == "Edited forgery"


async def test_secrets_are_neither_shared_nor_exported(account, other, site):
    url = site.serve("/paid", rss(story(1, "For members")))
    await subscriptions.add(account, url, Options(username="reader", password="open-sesame"))
    await fetching.fetch(account.service)
    await subscriptions.add(other, url)
    assert await listed(other) == {}
    site.requests.clear()
    await fetching.fetch(account.service, other)
    assert ["Authorization" in headers for headers in site.asked("/paid")] == [False]
    assert b"sesame" not in await subscriptions.export_opml(account)
    assert "sesame" not in str([feed.row() for feed in await subscriptions.every(account)])


async def test_changing_how_a_feed_is_fetched_affects_only_that_user(account, other, site):
    feed = await follow(account, site, "/a", story(1, "One"))
    await subscriptions.add(other, feed.url)
    await reading.mark(account, [(await listed(account))["One"].id])
    changed = await subscriptions.change(account, feed.url, Options(headers=(("X-Key", "1"),)), "Mine")
    assert (await fetching.fetch(account.service)).new == 0
    assert (changed.title, changed.private, (await listed(account))["One"].read) == ("Mine", True, True)
    assert [(each.title, each.private) for each in await subscriptions.every(other)] == [("The a paper", False)]


async def test_switching_to_a_feed_that_somebody_else_has_loses_no_article(account, other, site):
    feed = await follow(account, site, "/a", item("Gone from the feed", guid="1"))
    site.serve("/a", rss())
    await subscriptions.add(other, feed.url, Options(full_text=True))
    await subscriptions.change(account, feed.url, Options(full_text=True))
    assert (list(await listed(account)), await listed(other)) == (["Gone from the feed"], {})
    assert await articles.expire(account.db, time.time() + 1) == 1


async def test_adding_a_feed_again_takes_the_password_in_its_address(account, site):
    feed = await follow(account, site, "/a")
    again, new = await subscriptions.add(account, feed.url.replace("//", "//reader:open-sesame@"))
    assert (again.url, again.private, new) == (feed.url, True, False)


async def test_a_failing_feed_is_reported_and_stops_no_other(account, site):
    await follow(account, site, "/a")
    await follow(account, site, "/b")
    site.serve("/a", status=500)
    site.serve("/b", rss(story(1, "One"), title="The b paper"))
    result = await fetching.fetch(account.service)
    assert (result.feeds, result.failed, result.new) == (2, 1, 1)
    assert ["500" in (feed.error or "") for feed in await subscriptions.every(account)] == [True, False]


async def test_a_permanent_redirect_is_saved(account, site):
    await follow(account, site, "/a", story(1, "One"))
    site.redirect("/a", moved := site.serve("/moved", rss(story(1, "One"), story(2, "Two"))), 301)
    assert (await fetching.fetch(account.service)).new == 1
    assert (await subscriptions.add(account, moved))[1] is False
    assert [feed.url for feed in await subscriptions.every(account)] == [moved]


async def test_what_retention_removed_does_not_come_back(account, site):
    await follow(account, site, "/a", story(1, "Old"), story(2, "Starred"))
    await reading.star(account, (await listed(account))["Starred"].id)
    assert await articles.expire(account.db, time.time() + 1) == 1
    await follow(account, site, "/a", story(3, "New"), story(1, "Old"), story(2, "Starred"))
    assert set(await listed(account)) == {"New", "Starred"}


async def test_opml_round_trips_and_folders_can_become_categories(account, other, site):
    urls = [site.url("/a"), site.url("/b")]
    opml = (
        f'<opml><body><outline text="Sport"><outline text="Tennis"><outline text="A &amp; B" xmlUrl="{urls[0]}"/>'
        f'</outline></outline><outline text="All"><outline text="C" xmlUrl="{urls[1]}"/></outline></body></opml>'
    )
    result = await subscriptions.import_opml(account, opml.encode(), folders_as_categories=True)
    assert (result.added, result.categories, len(result.skipped), site.requests) == (2, ["Sport/Tennis"], 1, [])
    assert (await subscriptions.import_opml(account, opml.encode())).added == 0
    await subscriptions.import_opml(other, await subscriptions.export_opml(account))
    assert await subscriptions.every(other) == await subscriptions.every(account)
