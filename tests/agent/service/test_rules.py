import pytest

from agent.errors import Conflict, InvalidInput
from agent.service import categories, fetching, insight, reading, rules, subscriptions, teaching
from tests.support.news import follow, listed, story


@pytest.fixture
async def reader(account, site):
    await categories.add(account, "Folder")
    author = "<author>Weather Desk</author>"
    await follow(account, site, "/a", story(1, "Your HOROSCOPE today"), story(2, "Horoscopes sell", extra=author))
    await follow(account, site, "/b", story(3, "Bridge reopens"))
    return account


@pytest.mark.parametrize(
    ("field", "value", "title"),
    [
        ("word", "horoscope", "Your HOROSCOPE today"),
        ("author", "weather desk", "Horoscopes sell"),
        ("feed", "The b paper", "Bridge reopens"),
    ],
)
async def test_a_rule_does_what_its_preview_says_until_it_is_removed(reader, field, value, title):
    [article] = (await rules.preview(reader, field, value)).articles
    assert article.title == title
    await reading.mark(reader, [article.id])
    rule = await rules.add(reader, field, value)
    await fetching.settle(reader)
    assert list(await listed(reader, "muted")) == [title]
    assert title not in await listed(reader)
    assert (await insight.why(reader, article.id)).decided_by == "rule"
    await rules.remove(reader, rule.id)
    await fetching.settle(reader)
    assert (await listed(reader))[title].read


async def test_a_rule_forces_new_articles_and_a_move_beats_it(reader, site):
    await rules.add(reader, "word", "bridge", "folder")
    await follow(reader, site, "/b", story(4, "Bridge shuts again"))
    assert set(await listed(reader, "Folder")) == {"Bridge reopens", "Bridge shuts again"}
    await teaching.move(reader, (await listed(reader))["Bridge reopens"].id, ["unsorted"])
    await fetching.settle(reader)
    assert set(await listed(reader, "Folder")) == {"Bridge shuts again"}


async def test_a_feed_rule_follows_its_feed(reader):
    await rules.add(reader, "feed", "The b paper")
    await subscriptions.change(reader, "The b paper", subscriptions.Options(headers=(("X-Edition", "late"),)))
    await fetching.settle(reader)
    assert list(await listed(reader, "muted")) == ["Bridge reopens"]
    await subscriptions.remove(reader, "The b paper")
    assert await rules.every(reader) == []


async def test_empty_and_repeated_rules_are_refused(account):
    await rules.add(account, "word", "Café")
    with pytest.raises(Conflict):
        await rules.add(account, "word", "cafe")
    with pytest.raises(InvalidInput):
        await rules.add(account, "word", " ? ")
