import asyncio
import os
import shutil
import stat
import subprocess

import pytest

from agent.errors import StoreError
from agent.service import categories, status, users
from agent.service.context import open_service
from agent.settings import Settings
from agent.store import keeper
from tests.support.fleet import keeper_of, redis_of
from tests.support.processes import Newsieve, eventually


def opened(data_dir, stop_after=True):
    return open_service(Settings(data_dir=data_dir), stop_after)


async def names(service):
    return [each.name for each in await users.every(service)]


async def test_an_acknowledged_write_survives_killing_redis_and_its_keeper(data_dir):
    async with opened(data_dir, stop_after=False) as service:
        await users.add(service, "ann")
        keeper_of(data_dir).kill()
        redis_of(data_dir).kill()
    async with opened(data_dir) as service:
        assert await names(service) == ["ann"]
    assert redis_of(data_dir) is None
    assert stat.S_IMODE((data_dir / "redis").stat().st_mode) == 0o700


async def test_commands_that_start_at_once_share_one_server_which_then_goes_away(data_dir):
    newsieve = Newsieve(data_dir=data_dir)
    await asyncio.gather(*(newsieve("user", "add", f"user{number}") for number in range(4)))
    server = redis_of(data_dir)
    assert len(await newsieve("user", "list")) == 4
    assert redis_of(data_dir) == server
    await eventually(lambda: not (server.is_running() or keeper_of(data_dir)), keeper.LINGER_SECONDS + 10)
    assert not (data_dir / "redis.pid").exists()


async def test_the_server_stays_for_a_client_that_is_still_there(data_dir):
    async with opened(data_dir) as staying:
        async with opened(data_dir) as leaving:
            await users.add(leaving, "ann")
        assert await names(staying) == ["ann"]


@pytest.mark.parametrize("name", ["long " * 40, "50% é?#&"])
async def test_any_folder_name_works(data_dir, name):
    for _ in range(2):
        async with opened(data_dir / name) as service:
            await users.account(service, "me")
            assert await names(service) == ["me"]
        assert redis_of(data_dir / name) is None


async def test_deleting_the_folder_ends_its_server(data_dir):
    async with opened(data_dir, stop_after=False):
        server = redis_of(data_dir)
    shutil.rmtree(data_dir)
    async with opened(data_dir):
        await eventually(lambda: not server.is_running() or server.status() == "zombie", 5)


async def test_a_damaged_file_is_named_and_left_alone(data_dir):
    async with opened(data_dir) as service:
        await users.add(service, "ann")
    [log] = data_dir.glob("redis/appendonlydir/*.incr.aof")
    whole = log.read_bytes()
    log.write_bytes(b"rubbish" + whole)
    with pytest.raises(StoreError, match=r"cannot run.*redis-check-aof|cannot run.*valkey-check-aof"):
        async with opened(data_dir):
            pass
    assert log.read_bytes() == b"rubbish" + whole


async def test_a_write_that_a_crash_cut_short_is_dropped_whole(data_dir):
    async with opened(data_dir) as service:
        await users.add(service, "ann")
        await users.add(service, "bo")
    [log] = data_dir.glob("redis/appendonlydir/*.incr.aof")
    log.write_bytes(log.read_bytes()[:-30])
    async with opened(data_dir) as service:
        assert await names(service) == ["ann"]


async def test_a_newer_store_is_refused_untouched(data_dir):
    async with opened(data_dir) as service:
        await service.db.remember("format", "2")
    before = {path: path.read_bytes() for path in data_dir.glob("redis/appendonlydir/*")}
    with pytest.raises(StoreError, match="format 2, from a newer newsieve"):
        async with opened(data_dir):
            pass
    assert {path: path.read_bytes() for path in data_dir.glob("redis/appendonlydir/*")} == before


async def test_a_missing_server_is_answered_with_the_command_that_installs_one(data_dir, monkeypatch):
    monkeypatch.setenv("PATH", str(data_dir))
    with pytest.raises(StoreError, match=r"no redis-server or valkey-server on PATH. Install one with: \w"):
        async with opened(data_dir):
            pass


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can open another user's folder")
async def test_root_does_not_write_into_another_users_store(data_dir):
    (data_dir / "redis").mkdir(parents=True)
    os.chown(data_dir / "redis", 12345, 12345)
    with pytest.raises(StoreError, match="belongs to another user"):
        async with opened(data_dir):
            pass
    assert not list((data_dir / "redis").iterdir())


@pytest.fixture
def small_disk(data_dir):
    data_dir.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", data_dir], capture_output=True).returncode:
        pytest.skip("mounting a small disk takes root on Linux")
    yield data_dir
    subprocess.run(["umount", "--lazy", data_dir], check=True)


def fill(disk):
    with pytest.raises(OSError, match="No space"):
        (disk / "filler").write_bytes(bytes(2**24))


async def accepts_writes(service):
    return (await service.db.redis.config_get(keeper.REFUSE_WRITES))[keeper.REFUSE_WRITES] == "0"


async def test_on_a_full_disk_writes_are_refused_while_reads_and_backups_go_on(small_disk, tmp_path):
    async with opened(small_disk) as service:
        await categories.add(await users.account(service, "me"), "Sport")
    fill(small_disk)
    with pytest.raises(StoreError, match=f"disk that holds {small_disk} is full"):
        async with opened(small_disk) as service:
            assert "is full" in (await status.of_store(service)).problems[0]
            assert (await Newsieve(data_dir=small_disk)("backup", tmp_path / "rescued"))[0]["users"] == 1
            await users.add(service, "ann")
    async with opened(small_disk) as service:
        (small_disk / "filler").unlink()
        await eventually(lambda: accepts_writes(service), 5)
        await users.add(service, "bo")
        assert await names(service) == ["me", "bo"]


async def test_a_write_larger_than_the_space_left_loses_nothing_else(small_disk):
    with pytest.raises(StoreError, match="is full"):
        async with opened(small_disk) as service:
            await users.add(service, "ann")
            await service.db.remember("large", "x" * 2**23)
    async with opened(small_disk) as service:
        assert await names(service) == ["ann"]


async def test_a_first_start_on_a_full_disk_says_so(small_disk):
    fill(small_disk)
    with pytest.raises(StoreError, match=r"is full|No space left"):
        async with opened(small_disk):
            pass
