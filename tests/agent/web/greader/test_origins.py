import random
import time

import pytest

from agent.service import categories, reading, subscriptions, teaching
from agent.store import articles
from tests.support.apps import READ, STARRED
from tests.support.news import listed, story
from tests.support.publisher import rss


@pytest.fixture
async def feeds(app, desk):
    await desk.categories("Sport/Tennis", "Tech")
    assert await app.ids() == []
    return await app.feeds()


async def origins(app, **query):
    return [item["origin"]["title"] for item in await app.items(**query)]


async def test_sorting_again_changes_neither_the_id_nor_the_origin(app, desk, feeds, account):
    article = await desk.arrive("match", into="Sport")
    ids = await app.ids()
    await desk.file(article, "Tech")
    assert (await app.ids(), await origins(app), await app.ids(s=feeds["Tech"])) == (ids, ["Sport"], [])
    assert list(await listed(account, "Tech")) == ["match"]


async def test_until_it_is_listed_an_item_follows_the_model(app, desk, feeds):
    article = await desk.arrive("match", into="Sport")
    await desk.arrive("gadget", into="Tech")
    [gadget] = await app.ids(s=feeds["Tech"])
    await desk.file(article, "Tech")
    assert await app.titles(s=feeds["Tech"], r="o", c=gadget) == ["match"]
    assert await app.ids(s=feeds["Sport"]) == []


async def test_a_move_makes_a_new_item_and_marks_the_old_one_read(app, desk, feeds, account):
    [article] = await desk.arrive("match", into="Tech")
    [old] = await app.ids()
    await app.change("edit-tag", i=old, a=STARRED)
    await teaching.move(account, article, ["Sport/Tennis"])
    [new] = await app.ids(xt=READ)
    assert int(new) > int(old) and await app.ids(s=STARRED) == [new]
    assert (await origins(app, xt=READ), await origins(app, it=READ)) == (["Sport/Tennis"], ["Tech"])
    assert READ in (await app.post("stream/items/contents", i=old)).json["items"][0]["categories"]
    await app.change("edit-tag", i=old, a=READ, r=STARRED)  # an app reports what it has seen happen
    assert await app.ids(xt=READ) == await app.ids(s=STARRED) == [new]
    await teaching.move(account, article, ["Sport/Tennis"])
    assert await app.ids() == [new, old]


async def test_moving_to_and_fro_keeps_few_old_items(app, desk, feeds, account):
    [article] = await desk.arrive("match", into="Tech")
    for name in ["Sport", "Tech"] * 5:
        await app.ids()
        await teaching.move(account, article, [name])
    assert (len(await app.ids()), await origins(app, xt=READ)) == (5, ["Tech"])


async def test_a_categorys_label_moves_an_article(app, desk, feeds, account):
    await desk.arrive("match", into="Tech")
    await app.change("edit-tag", i=await app.ids(), a=["user/-/label/sport", "user/-/label/Read later"])
    assert (await listed(account))["match"].categories == ["Sport"]
    await app.change("edit-tag", i=await app.ids(), r="user/-/label/Sport")
    assert await origins(app, xt=READ) == ["Unsorted"]


async def test_waiting_and_muted_articles_are_not_sent(app, desk, feeds):
    await desk.arrive("waiting")
    await desk.arrive("muted", into="muted")
    later = await desk.arrive("muted later", into="Tech")
    [id] = await app.ids()
    await desk.file(later, "muted")
    assert await app.ids() == []
    await desk.file(later, "Sport")
    assert (await app.ids(xt=READ), await origins(app)) == ([id], ["Tech"])


async def test_a_removed_categorys_items_keep_their_ids_and_stars(app, desk, feeds, account):
    article = await desk.arrive("gadget", into="Tech")
    ids = await app.ids(s=feeds["Tech"])
    await app.change("edit-tag", i=ids, a=STARRED)
    await categories.remove(account, "Tech")
    await desk.file(article, "Sport")
    assert await app.ids(s=feeds["Unsorted"], xt=READ) == await app.ids(s=STARRED) == ids
    assert not [key for key in await desk.keys() if f":{feeds['Tech'][5:]}:" in key]


async def test_the_record_goes_with_the_article(app, desk, feeds, account):
    moved, _ = await desk.arrive("moved", "other", into="Tech")
    ids = await app.ids()
    await teaching.move(account, moved, ["Sport"])
    await teaching.undo(account)
    await articles.expire(desk.db, time.time() + 1)
    assert await desk.keys() == {"sync"}
    await app.change("edit-tag", i=ids, a=[READ, STARRED])


@pytest.mark.parametrize("seed", range(3))
async def test_whatever_happens_the_app_agrees_with_the_lists(app, desk, feeds, account, seed):
    chance, names = random.Random(seed), ["Sport", "Tech", "unsorted"]
    ids = await desk.arrive(*map(str, range(1, 9)), into="unsorted")
    seen = {id: set() for id in ids}
    for _ in range(120):
        id, name, action = chance.choice(ids), chance.choice(names), chance.randrange(7)
        if action < 3:
            await desk.file([id], chance.choice([name, name, "muted"]))
        elif action == 3:
            await teaching.move(account, id, [name])
            seen[id] = set()
        elif action == 4:
            await reading.mark(account, [id], chance.random() < 0.5)
        elif action == 5:
            await reading.star(account, id, chance.random() < 0.5)
        for item in await app.items(s=feeds[name.title()], xt=READ):
            seen[item["title"]].add((item["id"], name))
            assert len(seen[item["title"]]) == 1
    starred = await listed(account, "starred")
    unread = [title for title, article in (await listed(account) | starred).items() if not article.read]
    assert sorted(await app.titles(xt=READ)) == sorted(unread)
    assert sorted(await app.titles(s=STARRED)) == sorted(starred)
    assert (await app.get("unread-count")).json["max"] == len(unread)


async def test_families_are_folders_and_no_address_is_secret(app, feeds, account):
    reply = await app.get("subscription/list")
    folders = {each["title"]: [folder["id"] for folder in each["categories"]] for each in reply.json["subscriptions"]}
    sport = ["user/-/label/Sport"]
    assert folders == {"Sport": sport, "Sport/Tennis": sport, "Tech": [], "Unsorted": []}
    assert [tag["id"] for tag in (await app.get("tag/list")).json["tags"]] == [STARRED, *sport]
    assert "/feeds/" not in reply.text


async def test_editing_feeds_and_folders_edits_categories(app, feeds):
    async def after(path, **form):
        await app.change(path, **form)
        return list(await app.feeds())[:-1]

    tech, tennis, sport = feeds["Tech"], feeds["Sport/Tennis"], "user/-/label/Sport"
    assert await after("subscription/edit", ac="edit", s=tennis, t="Golf") == ["Sport", "Sport/Golf", "Tech"]
    assert await after("subscription/edit", ac="edit", s=tech, a=sport) == ["Sport", "Sport/Golf", "Sport/Tech"]
    assert await after("subscription/edit", ac="edit", s=tech, r=sport) == ["Sport", "Sport/Golf", "Tech"]
    assert await after("rename-tag", s=sport, dest="user/-/label/Games") == ["Games", "Games/Golf", "Tech"]
    assert await after("disable-tag", s="user/-/label/Games") == ["Golf", "Tech"]
    assert await after("disable-tag", s="user/-/label/Games") == ["Golf", "Tech"]
    assert await after("subscription/edit", ac="unsubscribe", s=tech) == ["Golf"]
    assert (await app.feeds())["Golf"] == tennis
    assert (await app.post("subscription/edit", ac="unsubscribe", s=feeds["Unsorted"])).status == 400
    assert (await app.get("subscription/edit", ac="unsubscribe", s=tennis)).status == 405


async def test_removing_a_parent_never_takes_its_children(app, feeds, desk):
    await desk.categories("Tennis")
    assert (await app.post("subscription/edit", ac="unsubscribe", s=feeds["Sport"])).status == 409
    assert "Sport/Tennis" in await app.feeds()


async def test_an_app_adds_and_removes_real_sources(app, feeds, account, site):
    first, second = (site.serve(path, rss(story(1, "Hello"))) for path in ("/first", "/second"))
    added = (await app.post("subscription/quickadd", quickadd=first)).json
    assert added["numResults"] == 1 and added["streamId"] in feeds.values()
    await app.change("subscription/edit", ac="edit", s=added["streamId"], t="Mine", a="user/-/label/Sport")
    await app.change("subscription/edit", ac="subscribe", s=f"feed/{second}", t="Second")
    await app.change("subscription/edit", ac="unsubscribe", s=f"feed/{first}")
    assert [(feed.url, feed.title) for feed in await subscriptions.every(account)] == [(second, "Second")]
    assert await app.feeds() == feeds
    assert (await app.post("subscription/quickadd", quickadd=site.url("/missing"))).json["numResults"] == 0
