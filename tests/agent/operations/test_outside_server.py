import pytest
import redis

from agent.daemon.worker import working
from agent.errors import StoreError
from agent.service import backup, status, users
from agent.service.context import open_service
from agent.settings import Settings
from agent.store import trouble
from tests.support.processes import Newsieve, eventually, free_port, keys_under, redis_server

DURABLE = ("--appendonly", "yes", "--appendfsync", "always")
NO_CONFIG = ("--rename-command", "CONFIG", "")


async def health(url):
    async with open_service(Settings(redis_url=url)) as service:
        return await status.of_store(service)


async def test_a_durable_server_draws_no_comment(own_redis, caplog):
    found = await health(own_redis(*DURABLE, "--maxmemory", "100mb"))
    assert (found.problems, found.advice, caplog.text) == ([], [], "")


@pytest.mark.parametrize("options", [(), NO_CONFIG])
async def test_a_server_that_would_evict_is_refused_untouched(own_redis, options):
    url = own_redis(*DURABLE, "--maxmemory", "100mb", "--maxmemory-policy", "allkeys-lru", *options)
    with pytest.raises(StoreError, match=r"would evict articles.*allkeys-lru.*noeviction"):
        await health(url)
    assert not keys_under(url, "newsieve")


async def test_a_store_can_be_rescued_from_a_server_that_would_evict(own_redis, tmp_path):
    settings = Settings(redis_url=own_redis(*DURABLE, "--maxmemory", "100mb"))
    async with open_service(settings) as service:
        await users.add(service, "ann")
        await service.db.redis.config_set("maxmemory-policy", "allkeys-lfu")
    assert (await backup.write(settings, tmp_path / "file", False, lambda *_: None)).users == 1


async def test_every_command_warns_of_a_server_that_does_not_persist(own_redis):
    done = await Newsieve(redis_url=own_redis(*NO_CONFIG)).run("status")
    assert done.status == 0
    assert "does not persist" in done.err
    assert "does not persist" in done.out


async def test_a_server_that_is_loading_is_waited_for_before_it_is_judged(own_redis, tmp_path, caplog):
    with redis_server(tmp_path, *DURABLE) as url, redis.Redis.from_url(url) as client:
        writes = client.pipeline(transaction=False)
        for number in range(3000):
            writes.set(number, "")
        writes.execute()
    assert not (await health(own_redis(*DURABLE, "--key-load-delay", "300"))).problems
    assert not caplog.text


async def test_lesser_risks_are_advice(own_redis):
    found = await health(own_redis("--appendonly", "yes", "--maxmemory", "1gb", "--maxmemory-policy", "volatile-lru"))
    assert not found.problems
    assert ["sessions" in found.advice[0], "everysec" in found.advice[1]] == [True, True]


async def test_a_server_that_hides_info_is_used_and_said_to_be_unchecked(own_redis):
    assert "does not allow INFO" in (await health(own_redis(*DURABLE, "--rename-command", "INFO", ""))).advice[0]


@pytest.mark.parametrize(
    ("info", "words"),
    [({"redis_version": "6.2.14"}, "Redis 7 or later"), ({"redis_version": "8.0.0", "cluster_enabled": 1}, "cluster")],
)
def test_servers_that_cannot_run_the_scripts_are_refused(info, words):
    assert words in trouble.risks_of(info).refusals[0]
    assert not trouble.risks_of({"redis_version": "10.0.1"}).refusals


@pytest.mark.parametrize(
    ("command", "words"),
    [(("CONFIG", "SET", "maxmemory", "1"), "memory limit"), (("REPLICAOF", "127.0.0.1", free_port()), "replica")],
    ids=["full", "replica"],
)
async def test_a_server_that_refuses_writes_says_why_and_can_still_be_read(own_redis, command, words):
    url = own_redis(*DURABLE)
    with pytest.raises(StoreError, match=words):
        async with open_service(Settings(redis_url=url)) as service:
            await service.db.redis.execute_command(*command)
            await users.add(service, "ann")
    assert words in (await health(url)).problems[0]


async def test_a_wrong_password_is_named_but_not_shown(own_redis):
    url = own_redis(*DURABLE, "--requirepass", "right")
    with pytest.raises(StoreError, match="refused the user name or password") as raised:
        await health(url.replace("//", "//:mistaken@"))
    assert "mistaken" not in str(raised.value)
    assert not (await health(url.replace("//", "//:right@"))).problems


async def test_a_user_confined_to_the_prefix_can_do_everything(own_redis, tmp_path):
    url = own_redis(*DURABLE)
    with redis.Redis.from_url(url) as client:
        rights = "on >secret ~newsieve:* &newsieve:* +@all -@admin -@dangerous +info"
        client.execute_command(f"ACL SETUSER confined {rights}")
    settings, silent = Settings(redis_url=url.replace("//", "//confined:secret@")), lambda *_: None
    async with open_service(settings) as service:
        await users.add(service, "ann")
        assert not (await status.of_store(service)).problems
        with pytest.raises(StoreError, match=r"Add &newsieve:docket:cancel:\* to its ACL"):
            async with working(service):
                pass
        with redis.Redis.from_url(url) as client:
            client.execute_command("ACL SETUSER confined &newsieve:docket:cancel:*")

        async def has_tidied():
            return any(process.jobs for process in (await status.of_store(service)).processes)

        async with working(service):
            await eventually(has_tidied)
    await backup.write(settings, tmp_path / "file", False, silent)
    assert (await backup.restore(settings, tmp_path / "file", True, silent, silent)).users == 1
