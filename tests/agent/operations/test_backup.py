import hashlib
import json
import os
import stat
from dataclasses import replace
from pathlib import Path

import pytest
import zstandard

from agent.errors import Conflict, InvalidInput, StoreError
from agent.service import access, backup, categories, fetching, reading, rules, search, subscriptions, teaching, users
from agent.service.context import Account, open_service
from agent.settings import Settings
from agent.store import feeds, presence, restoring, snapshots
from tests.support.household import FEED_PASSWORD, PASSWORD, PRIVATE, PUBLIC, contents, furnish
from tests.support.news import follow, listed, story
from tests.support.processes import Newsieve, keys_under

FORMAT_1 = Path(__file__).with_name("format-1.backup")  # of `furnish`, sorted; its texts are model-written


def silent(*_):
    pass


async def write(service, path, force=False):
    return await backup.write(service.settings, path, force, silent)


async def restore(service, path, force=False):
    return await backup.restore(service.settings, path, force, silent, silent)


def keys(service):
    return keys_under(service.settings.redis_url, service.settings.key_prefix)


def lines_of(path):
    return zstandard.ZstdDecompressor().decompressobj().decompress(path.read_bytes()).splitlines(keepends=True)


def sealed(lines):
    body = b"".join(lines)
    return zstandard.compress(body + json.dumps({"sha256": hashlib.sha256(body).hexdigest()}).encode() + b"\n")


@pytest.fixture
async def home(service, site):
    return await furnish(service, site)


@pytest.fixture
async def file(home, service, tmp_path):
    await access.start_session(home.me)
    await write(service, tmp_path / "file")
    return tmp_path / "file"


@pytest.fixture
async def other(configured):
    """An empty store under another prefix."""
    async with open_service(Settings(**configured | {"key_prefix": f"{configured['key_prefix']}.2"})) as opened:
        yield opened


async def check_furnished(service):
    me = await access.check_password(service, "me", PASSWORD, "test")
    cup, otters, bank, cafe = [(await listed(me))[title] for title in PUBLIC]
    assert (cup.categories, cup.read, otters.read, bank.opinion, cafe.starred) == (["Sport"], True, False, "like", True)
    assert list(await listed(await users.account(service, "ann"), "starred")) == [bank.title]
    assert [hit.title for hit in (await search.by_words(me, "allotment")).articles] == [PRIVATE]
    assert [rule.value for rule in await rules.every(me)] == ["horoscope"]
    assert [feed.source["password"] for feed in await feeds.load(me.db, [1, 2])] == ["", FEED_PASSWORD]
    assert otters.categories == ["Sport"]
    assert (await teaching.undo(me)).article.categories == ["Nature/Rivers"]
    return me


async def test_a_restore_under_another_prefix_gives_back_everything(home, service, file, other):
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert [path.name for path in file.parent.iterdir()] == ["file"]
    restored = await restore(other, file)
    assert (restored.users, restored.feeds, restored.articles) == (2, 2, 5)
    assert await contents(other.db) == await contents(service.db)
    assert keys(other) == keys(service)

    me = await check_furnished(other)
    assert (await access.by_token(other, home.token)).id == me.id
    assert (await categories.describe(me, "Sport")).feed_url == (await categories.describe(home.me, "Sport")).feed_url
    assert (await fetching.fetch(other, sort=False)).new == 0


async def test_a_backup_of_format_1_still_opens_and_sorts(service):
    await restore(service, FORMAT_1)
    me = await check_furnished(service)
    await categories.add(me, "Money", "Banks and interest rates")
    await fetching.settle(me)
    assert "Otters return to the Wendle" in await listed(me, "Nature")
    assert not (await me.profile()).pending


async def test_the_commands_move_a_store_to_a_private_server(home, newsieve, data_dir, tmp_path):
    [written] = await newsieve("backup", tmp_path / "file")
    elsewhere = Newsieve(data_dir=data_dir)
    assert await elsewhere("restore", tmp_path / "file") == [written]
    assert await elsewhere("list") == await newsieve("list")


async def test_a_backup_can_be_piped_into_a_restore(home, service, newsieve, other):
    reading_end, writing_end = os.pipe()
    writer = await newsieve.start("backup", "-", stdout=writing_end)
    elsewhere = Newsieve(redis_url=other.settings.redis_url, key_prefix=other.settings.key_prefix)
    reader = await elsewhere.start("restore", "-", stdin=reading_end)
    os.close(reading_end)
    os.close(writing_end)
    assert (await writer.wait(), await reader.wait()) == (0, 0)
    assert await contents(other.db) == await contents(service.db)


async def test_a_backup_shows_one_moment_whatever_changes_meanwhile(home, service, site, other, monkeypatch):
    monkeypatch.setattr(snapshots, "KEYS_AT_ONCE", 10)
    monkeypatch.setattr(snapshots, "ITEMS_AT_ONCE", 100)
    await follow(home.me, site, "/long", *(story(number, f"Item {number}") for number in range(100, 700)), sort=False)
    ids, before, parts = [article.id for article in (await listed(home.me)).values()], await contents(service.db), []
    async for some in snapshots.read(service.db):
        if not parts:
            await follow(home.ann, site, "/new", story(20, "Late news"), sort=False)
            await users.remove(service, "ann")
            await categories.remove(home.me, "Nature")
        parts += some
        if len(some) == 1 and some[0].key.startswith("u:1:"):  # between the parts of its longest keys
            await teaching.move(home.me, ids.pop(), ["Sport"])
            await reading.mark(home.me, [ids.pop()])
        if any(part.key == "u:1:held" for part in some) and len(await subscriptions.every(home.me)) == 3:
            await subscriptions.remove(home.me, "1")
    await restoring.restore(other.db, await other.presence(), parts, "me", False)
    assert await contents(other.db) == before != await contents(service.db)

    assert any(key.startswith("snapshots") for key in keys(service))
    await fetching.fetch(service, sort=False)
    assert not any(key.startswith("snapshots") for key in keys(service))


async def test_a_backup_that_loses_its_snapshot_fails_and_keeps_the_older_file(own_redis, tmp_path, monkeypatch):
    async with open_service(Settings(redis_url=own_redis("--appendonly", "yes"))) as service:
        await write(service, path := tmp_path / "file")
        older, read = path.read_bytes(), snapshots.read

        async def interrupted(db):
            async for parts in read(db):
                await service.db.redis.client_kill_filter(_type="pubsub")
                yield parts

        monkeypatch.setattr(snapshots, "read", interrupted)
        with pytest.raises(StoreError, match="lost during the backup"):
            await write(service, path)
    assert path.read_bytes() == older
    assert not list(tmp_path.glob("*.partial"))


async def test_only_a_backup_of_the_same_store_is_replaced_unasked(service, file, other, tmp_path):
    await write(service, file)
    (notes := tmp_path / "notes").write_text("mine")
    for store, path in (other, file), (service, notes):
        before = path.read_bytes()
        with pytest.raises(Conflict, match="--force"):
            await write(store, path)
        assert path.read_bytes() == before
        await write(store, path, force=True)
        assert path.read_bytes() != before
    for path, words in (tmp_path, "not a plain file"), (tmp_path / "no" / "folder", "No such file"):
        with pytest.raises(InvalidInput, match=words):
            await write(service, path, force=True)


async def test_a_store_in_use_is_replaced_only_when_asked(service, file, other):
    await categories.every(me := await users.account(other, "me"), built_in=True)
    await categories.add(me, "Knitting")
    before = await contents(other.db)
    with pytest.raises(Conflict, match="--force"):
        await restore(other, file)
    async with presence.present(other.db, worker=True):
        with pytest.raises(Conflict, match="Stop them all"):
            await restore(other, file, force=True)
    assert await contents(other.db) == before
    await restore(other, file, force=True)
    assert await contents(other.db) == await contents(service.db)


async def test_a_store_that_was_only_looked_at_counts_as_empty(file, other):
    await categories.every(await users.account(other, "me"), built_in=True)
    assert (await restore(other, file)).users == 2


async def test_a_bad_file_changes_nothing(file, other):
    whole, (header, *records, _) = file.read_bytes(), lines_of(file)
    task = b'{"key":"docket:stream","type":"string","items":["x"]}\n'
    bad = [
        *[(data, "not a newsieve backup") for data in (b"", b"REDIS0010", zstandard.compress(b"[1]\n"))],
        *[(whole[:end], "damaged") for end in (len(whole) // 2, -1)],
        (zstandard.compress(b"".join(lines_of(file)).replace(b"horoscope", b"telescope")), "damaged"),
        (zstandard.compress(header + b"".join(records)), "cut short"),
        (sealed([header, task, *records]), "damaged"),
        (sealed([header.replace(b'"format":1', b'"format":2'), *records]), "format 2, from a newer newsieve"),
    ]
    before = await contents(other.db)
    for data, words in bad:
        file.write_bytes(data)
        with pytest.raises(InvalidInput, match=words):
            await restore(other, file, force=True)
    assert await contents(other.db) == before
    assert keys(other) == {"meta"}


async def test_a_restore_that_fails_part_way_leaves_the_old_store(home, service):
    before, names = await contents(service.db), keys(service)
    good = snapshots.Part("big", "string", [bytes(2 * snapshots.BYTES_AT_ONCE)])
    with pytest.raises(Exception, match="not a valid float"):
        parts = [good, replace(good, key="bad", type="zset", items=[b"member", b"score"])]
        await restoring.restore(service.db, await service.presence(), parts, "me", True)
    assert (await contents(service.db), keys(service)) == (before, names)


async def test_what_a_killed_restore_staged_is_cleared_and_never_swapped_in(service, file, other):
    async def begin_and_die():
        async with presence.present(other.db) as doomed:
            await restoring._take(other.db, doomed)
            await restoring._stage(other.db, [snapshots.Part("stray", "string", [b"x"])])
            with pytest.raises(Conflict, match="Another restore"):
                await restore(other, file)

    await begin_and_die()
    await fetching.fetch(other, sort=False)
    assert not [key for key in keys(other) if "restor" in key]
    await begin_and_die()
    await restore(other, file)
    assert keys(other) == keys(service)
    assert await listed(Account(other, 1))
