import pytest

from agent.errors import Conflict, InvalidInput, NotFound
from agent.service import access, categories, fetching, rules, teaching
from tests.support.news import follow, listed, story


async def names(account):
    return [shelf.name for shelf in await categories.every(account)]


async def test_names_ignore_letter_case_and_parents_are_made(account):
    await categories.add(account, " Sport / Tennis ")
    await categories.add(account, "SPORT/Rowing")
    assert await names(account) == ["Sport", "Sport/Rowing", "Sport/Tennis"]
    with pytest.raises(Conflict, match="Sport/Tennis"):
        await categories.add(account, "sport/tennis")


@pytest.mark.parametrize("name", ["", " / ", "Unsorted", "all/news", "a\x1b[31m", "x" * 201, "a/b/c/d/e/f/g"])
async def test_unusable_names_are_refused(account, name):
    with pytest.raises(InvalidInput):
        await categories.add(account, name)
    assert await names(account) == []


async def test_a_mistyped_name_gets_a_suggestion(account):
    await categories.add(account, "Sport/Tennis")
    with pytest.raises(NotFound, match="Did you mean 'Sport/Tennis'"):
        await categories.describe(account, "tennis")


async def test_renaming_keeps_children_filing_and_address(account, site):
    before = await categories.add(account, "Sport/Tennis")
    await follow(account, site, "/a", story(1, "A quiet day"))
    article = (await listed(account))["A quiet day"]
    await teaching.move(account, article.id, ["Sport/Tennis"])
    await categories.change(account, "sport", "Leisure/Games")
    await fetching.settle(account)
    assert await names(account) == ["Leisure", "Leisure/Games", "Leisure/Games/Tennis"]
    assert (await categories.describe(account, "Leisure/Games/Tennis")).feed_url == before.feed_url
    assert (await listed(account, "Leisure"))["A quiet day"].categories == ["Leisure/Games/Tennis"]


async def test_renaming_can_change_only_the_letter_case_but_not_nest_in_itself(account):
    await categories.add(account, "sport")
    assert (await categories.change(account, "sport", "Sport")).name == "Sport"
    with pytest.raises(InvalidInput, match="inside itself"):
        await categories.change(account, "Sport", "Sport/Old")


async def test_removing_takes_children_rules_and_feeds_but_not_articles(account, site):
    shelf = await categories.add(account, "Sport/Tennis")
    await follow(account, site, "/a", story(1, "A quiet day"))
    await rules.add(account, "word", "quiet", "Sport/Tennis")
    await teaching.move(account, (await listed(account))["A quiet day"].id, ["Sport/Tennis"])
    assert await categories.remove(account, "Sport") == ["Sport", "Sport/Tennis"]
    await fetching.settle(account)
    assert list(await listed(account, "unsorted")) == ["A quiet day"]
    assert await rules.every(account) == []
    assert await access.by_feed_token(account.service, shelf.feed_url.split("/")[-1].removesuffix(".atom")) is None


async def test_rotating_an_address_ends_the_old_one(account):
    old = await categories.add(account, "Sport")
    new = await categories.rotate(account, "Sport")
    tokens = [shelf.feed_url.split("/")[-1].removesuffix(".atom") for shelf in (old, new)]
    assert [await access.by_feed_token(account.service, token) for token in tokens] == [None, (account, new.id)]


def test_every_suggested_category_has_a_description():
    assert categories.starters() and all(categories.starters().values())
