"""Retention and removal leave nothing behind, and take nothing that is kept."""

import time

import pytest

from agent.service import fetching, reading, search, subscriptions, teaching, users
from agent.service.context import open_service
from agent.settings import Settings
from agent.store import articles, grants, index
from tests.support.household import PRIVATE, PUBLIC, contents, furnish
from tests.support.news import follow, listed, story

EMPTY = {"meta", "due:tidy"}


async def age(service, days):
    """Run retention as if so many days had passed."""
    await articles.expire(service.db, time.time() + (days - service.settings.retention_days) * 86400)
    await index.compact(service.db)


async def test_removing_every_user_leaves_no_key(service, site):
    await furnish(service, site, sort=True)
    await users.remove(service, "me")
    assert not [key for key in await contents(service.db) if key.startswith(("u:1", "f:2", "grant"))]
    assert set(await listed(await users.account(service, "ann"))) == set(PUBLIC)
    await users.remove(service, "ann")
    assert set(await contents(service.db)) == EMPTY


async def test_a_removal_that_was_cut_short_is_finished_later(service, site, monkeypatch):
    await furnish(service, site)
    await users.remove(service, "ann")
    with monkeypatch.context() as patch, pytest.raises(AttributeError):
        patch.delattr(grants, "revoke")
        await users.remove(service, "me")
    await fetching.fetch(service, sort=False)
    assert not {key for key in await contents(service.db) if not key.startswith("due:")} - EMPTY


async def test_a_process_without_the_setting_keeps_to_the_longer_retention(configured, account, site):
    async def tidy(**settings):
        async with open_service(Settings(**configured, **settings)) as other:
            await fetching.fetch(other, sort=False)
        return list(await listed(account))

    await follow(account, site, "/paper", story(1, "One"), sort=False)
    await tidy(retention_days=365)
    await account.db.redis.zadd(account.db.key.arrivals(), {1: time.time() - 100 * 86400})
    assert await tidy() == ["One"]
    assert await tidy(retention_days=60) == []


async def test_removing_a_feed_leaves_no_key(account, site):
    before = set(await contents(account.db))
    feed = await follow(account, site, "/paper", story(1, "One"), story(2, "Two"))
    await reading.mark(account, [(await listed(account))["One"].id])
    await subscriptions.remove(account, str(feed.id))
    await fetching.fetch(account.service)
    assert set(await contents(account.db)) == before | EMPTY


async def test_retention_spares_what_each_user_starred_or_taught(service, site):
    home = await furnish(service, site)
    await age(service, 59)
    assert PRIVATE in await listed(home.me)
    await age(service, 61)
    assert set(await listed(home.me)) == set(PUBLIC)
    assert set(await listed(home.ann)) == {"Bank raises rates"}
    assert not (await search.by_words(home.me, "allotment")).articles
    assert (await search.by_words(home.me, "otters")).articles

    await reading.star(home.me, (await listed(home.me))[PUBLIC[3]].id, False)
    await teaching.undo(home.me)
    await age(service, 63)
    assert set(await listed(home.me)) == set(PUBLIC[:3])


async def test_a_starred_article_does_not_keep_its_whole_segment_of_the_index(account, site):
    db = account.db
    await db.remember("articles", "2044")  # the next three are the last of the first segment
    await follow(account, site, "/paper", *(story(number, title) for number, title in enumerate(PUBLIC)))
    otters = await reading.star(account, (await listed(account))[PUBLIC[1]].id)
    await age(account.service, 61)
    assert sum([await db.redis.memory_usage(key) async for key in db.redis.scan_iter(db.key.any("index*"))]) < 3000
    assert [hit.id for hit in (await search.by_meaning(account, "otters in a river")).articles] == [otters.id]
    await reading.star(account, otters.id, False)
    await age(account.service, 63)
    assert not [key for key in await contents(db) if key.startswith("index")]


async def test_expired_articles_leave_no_key_and_do_not_come_back(account, site):
    await follow(account, site, "/paper")
    before, items = set(await contents(account.db)), [story(number, f"Item {number}") for number in range(20)]
    await follow(account, site, "/paper", *items)
    await age(account.service, 61)
    assert set(await contents(account.db)) - before == set()
    await follow(account, site, "/paper", story(99, "New"), *items)
    assert set(await listed(account)) == {"New"}
