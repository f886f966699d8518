from agent.service import categories, fetching, status, teaching
from agent.service.context import Account, open_service
from agent.settings import Settings
from agent.store import jobs, models
from classifiers.sorter import Sorter
from tests.support.news import follow, listed, read_newspaper, story

MATCH = "Wendle Rovers win the football cup final with a late goal"


async def test_enough_feedback_brings_a_retrain(configured, account):
    await read_newspaper(account)
    async with open_service(Settings(**configured, retrain_after=3)) as service:
        for article in list((await listed(account, "Sport")).values())[:3]:
            await teaching.move(account, article.id, ["Sport"])
        await fetching.settle(Account(service, account.id))
        assert (await models.load(account.db, account.id))[2]["since_training"] == 3
        await fetching.fetch(service)
    assert (await models.load(account.db, account.id))[2]["since_training"] == 0


async def test_a_failed_retrain_keeps_the_old_model_and_shows_in_status(account, site, monkeypatch):
    await read_newspaper(account)

    def broken(*_):
        raise MemoryError("no room to fit")

    monkeypatch.setattr(Sorter, "fit", broken)
    await jobs.request(account.db, jobs.RETRAIN, [account.id])
    await fetching.fetch(account.service)
    await follow(account, site, "/a", story(1, MATCH))
    assert MATCH in await listed(account, "Sport")
    assert (await status.of(account)).retrain_error == "no room to fit"


async def test_a_damaged_model_is_rebuilt_from_the_log(configured, account, site):
    await read_newspaper(account)
    await account.db.redis.hset(account.db.key.model(account.id), "sorter", b"rubbish")
    async with open_service(Settings(**configured)) as service:
        await follow(Account(service, account.id), site, "/a", story(1, MATCH))
    assert MATCH in await listed(account, "Sport")


async def test_without_the_encoder_words_carry_on_until_it_is_back(configured, account, site, tmp_path):
    async with open_service(Settings(**configured, encoder=str(tmp_path))) as service:
        limited = Account(service, account.id)
        await read_newspaper(limited)
        await categories.add(limited, "Folder")
        await follow(limited, site, "/a", story(1, "Rooftop hives yield record honey harvest"))
        await teaching.move(limited, (await listed(limited))["Rooftop hives yield record honey harvest"].id, ["Folder"])
        await follow(limited, site, "/a", story(2, "Record honey harvest from rooftop hives"))
        assert "Record honey harvest from rooftop hives" in await listed(limited, "Folder")
        assert str(tmp_path) in (await status.of(limited)).encoder_error
    await follow(account, site, "/a", story(3, MATCH))
    assert len(await listed(account, "Sport")) > 10
    assert (await status.of(account)).encoder_error is None


async def test_a_category_added_later_takes_in_stored_articles(account):
    await read_newspaper(account)
    await categories.remove(account, "Sport")
    await fetching.settle(account)
    await categories.add(account, "Sports")
    await fetching.settle(account)
    assert len(await listed(account, "Sports")) > 10
