import random
import time

import pytest

from agent.service import categories, fetching, publishing, reading, subscriptions, teaching, users
from agent.store import articles
from tests.support.news import listed, read_newspaper
from tests.support.processes import keys_under


@pytest.fixture
async def feed(http, desk, account):
    await desk.categories("Sport", "Sport/Tennis", "Tech")

    async def titles(name):
        return (await http((await categories.describe(account, name)).feed_url)).titles

    return titles


async def age(desk, ids, seconds):
    for id in ids:
        await desk.db.redis.hset(desk.db.key.article(id), "seen", time.time() - seconds + int(id))


async def test_sorting_again_sends_nothing_twice_but_the_lists_follow_it(feed, desk, account):
    assert await feed("Tech") == []
    ids = await desk.arrive("match", into="Sport")
    assert await feed("Sport") == ["match"]
    await desk.file(ids, "Tech")
    assert (await feed("Sport"), await feed("Tech"), await feed("unsorted")) == (["match"], [], [])
    assert list(await listed(account, "Tech")) == ["match"] and not await listed(account, "Sport")


async def test_a_feed_that_is_first_fetched_later_does_not_repeat_it(feed, desk):
    ids = await desk.arrive("match", into="unsorted")
    assert await feed("unsorted") == ["match"]
    await desk.file(ids, "Sport")
    assert await feed("Sport") == []


async def test_until_it_is_fetched_an_article_follows_the_model(feed, desk, http, account):
    assert await feed("Sport") == await feed("Tech") == []
    ids = await desk.arrive("match", into="Sport")
    assert (await http((await categories.describe(account, "Sport")).feed_url, "HEAD")).status == 200
    await desk.file(ids, "Tech")
    assert (await feed("Sport"), await feed("Tech")) == ([], ["match"])


async def test_an_article_is_in_each_category_that_it_had_when_first_sent(feed, desk):
    both, left = await desk.arrive("both", "left")
    await desk.file([both, left], "Sport", "Tech")
    assert await feed("Sport") == ["left", "both"]
    await desk.file([left], "Sport")
    assert await feed("Tech") == ["both"]


async def test_a_move_shows_at_once_and_so_does_its_undoing(feed, desk, account):
    [id] = await desk.arrive("match", into="Tech")
    assert (await feed("Tech"), await feed("Sport")) == (["match"], [])
    await teaching.move(account, id, ["Sport/Tennis"])
    assert (await feed("Tech"), await feed("Sport/Tennis"), await feed("Sport")) == ([], ["match"], ["match"])
    await teaching.undo(account)
    assert (await feed("Tech"), await feed("Sport/Tennis"), await feed("Sport")) == (["match"], [], [])
    await teaching.reject(account, id, "Tech")
    assert (await feed("Tech"), await feed("unsorted")) == ([], ["match"])


async def test_a_move_to_where_the_model_has_since_put_it_sends_it(feed, desk, account):
    [id] = await desk.arrive("match", into="Tech")
    await feed("Tech")
    await desk.file([id], "Sport")
    await teaching.move(account, id, ["Sport"])
    assert (await feed("Tech"), await feed("Sport")) == ([], ["match"])


@pytest.mark.parametrize("fetched_before", [True, False])
async def test_a_move_of_old_news_shows_in_a_full_feed(feed, desk, account, fetched_before):
    [old] = await desk.arrive("old", into="Tech")
    await age(desk, [old], 30 * 86400)
    await desk.arrive(*map(str, range(1010)), into="Sport")
    if fetched_before:
        await feed("Sport")
    await teaching.move(account, old, ["Sport"])
    titles = await feed("Sport")
    assert "old" in titles and len(titles) == 1001


async def test_a_feed_keeps_a_days_entries_and_at_least_a_hundred(feed, desk):
    assert await feed("Sport") == []
    stale = await desk.arrive(*(f"stale {number}" for number in range(150)))
    await age(desk, stale, 3 * 86400)
    await desk.file(stale, "Sport")
    assert len(await feed("Sport")) == 150
    await desk.arrive("backdated", into="Sport", dated=1000)
    titles = await feed("Sport")
    assert len(titles) == 100 and "backdated" in titles and "stale 149" in titles
    await desk.arrive(*map(str, range(300)), into="Sport")
    assert len(await feed("Sport")) == 301


async def test_a_flood_between_two_polls_is_sent_whole_and_then_let_go(feed, desk):
    assert await feed("Sport") == []
    flood = await desk.arrive(*map(str, range(1200)))
    await age(desk, flood, 6 * 3600)
    await desk.file(flood, "Sport")
    assert len(await feed("Sport")) == 1200
    await desk.arrive("one more", into="Sport")
    assert len(await feed("Sport")) == 1000


async def test_the_real_sorter_moves_articles_in_the_lists_and_not_in_the_feeds(http, account):
    async def sent():
        shelves = await publishing.subscribable(account)
        return {(shelf.name, title) for shelf in shelves for title in (await http(shelf.feed_url)).titles}

    await read_newspaper(account)
    await categories.remove(account, "Sport")
    await fetching.settle(account)
    before = await sent()
    await categories.add(account, "Sport", "football, tennis and other games")
    await fetching.settle(account)
    assert await listed(account, "Sport") and await sent() == before


async def test_waiting_and_muted_articles_are_not_sent(feed, desk):
    await desk.arrive("waiting")
    await desk.arrive("muted", into="muted")
    later = await desk.arrive("muted later", into="unsorted")
    assert await feed("unsorted") == ["muted later"]
    await desk.file(later, "muted")
    assert await feed("unsorted") == []
    await desk.file(later, "Tech")
    assert (await feed("unsorted"), await feed("Tech")) == (["muted later"], [])


async def test_renaming_keeps_a_feed_and_removing_ends_it(feed, desk, account, http):
    ids = await desk.arrive("gadget", into="Tech")
    await feed("Tech")
    renamed = await categories.change(account, "Tech", "Science")
    assert await feed("Science") == ["gadget"]
    await categories.remove(account, "Science")
    await desk.file(ids, "Sport")
    assert (await http(renamed.feed_url)).status == 404
    assert await desk.keys() == {"sent"}
    assert await feed("Sport") == []


async def test_nothing_is_kept_for_a_user_with_no_app(feed, desk, account):
    [id] = await desk.arrive("match", into="Tech")
    await teaching.move(account, id, ["Sport"])
    await reading.mark(account, [id])
    await reading.star(account, id)
    assert await desk.keys() == set()


@pytest.mark.parametrize("way", ["retention", "unsubscribing", "user"])
async def test_the_record_goes_with_the_article(feed, desk, account, service, configured, way):
    ids = await desk.arrive("sent", into="Tech")
    await feed("Tech")
    await desk.file(ids, "Sport")
    await desk.arrive("unsent", into="Tech")
    if way == "retention":
        await articles.expire(desk.db, time.time() + 1)
    elif way == "unsubscribing":
        await subscriptions.remove(account, str(desk.feed))
    else:
        await users.remove(service, "me")
        assert not [key for key in keys_under(configured["redis_url"], configured["key_prefix"]) if key[:2] == "u:"]
    assert await desk.keys() <= {"outboxes"}


@pytest.mark.parametrize("seed", range(3))
async def test_whatever_happens_only_a_move_sends_an_article_again(feed, desk, account, seed):
    chance, names = random.Random(seed), ["Sport", "Tech", "unsorted"]
    ids = await desk.arrive(*map(str, range(1, 13)), into="unsorted")
    sent = {id: set() for id in ids}
    for _ in range(150):
        id, name, action = chance.choice(ids), chance.choice(names), chance.random()
        if action < 0.6:
            await desk.file([id], chance.choice([name, name, "muted"]))
        elif action < 0.7:
            await teaching.move(account, id, [name])
            sent[id] = set()
            assert id in await feed(name)
        if action >= 0.6:
            for title in await feed(name):
                sent[title].add(name)
    assert max(map(len, sent.values())) == 1
    for id in ids:
        await desk.file([id], "Tech")
    assert {title for name in names for title in await feed(name)} == set(ids)
