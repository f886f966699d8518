import asyncio

import pytest

from agent.errors import InvalidInput, NotFound
from agent.service import categories, fetching, insight, reading, rules, teaching
from tests.support.news import follow, listed, read_newspaper, story

BEES = "Beekeepers report a record honey harvest from rooftop hives"
MORE_BEES = "Rooftop hives give beekeepers another large honey harvest"


@pytest.fixture
async def paper(account):
    await read_newspaper(account)
    return account


async def test_names_alone_sort_the_sample_newspaper(paper):
    from agent.demo.newspaper import articles

    found = await listed(paper)
    meant = [each for each in articles() if each.category]
    assert sum(each.category in found[each.title].categories for each in meant) > 0.7 * len(meant)


async def test_a_move_shows_at_once_stays_and_teaches(paper, site):
    await follow(paper, site, "/a", story(1, BEES))
    article = (await listed(paper))[BEES]
    assert "Politics" not in article.categories
    await teaching.move(paper, article.id, ["politics"])
    assert BEES in await listed(paper, "Politics")
    await categories.add(paper, "Beekeeping")
    await fetching.settle(paper)
    assert (await listed(paper))[BEES].categories == ["Politics"]
    await categories.remove(paper, "Beekeeping")
    await follow(paper, site, "/a", story(2, MORE_BEES))
    assert "Politics" in (await listed(paper))[MORE_BEES].categories
    why = await insight.why(paper, (await listed(paper))[MORE_BEES].id)
    politics = next(opinion for opinion in why.opinions if opinion.category == "Politics")
    assert (why.decided_by, politics.chosen, politics.examples[0].title) == ("model", True, BEES)


async def test_unread_articles_are_sorted_again_and_read_ones_stay(paper, site):
    third = "Beekeepers hail the honey harvest from their rooftop hives"
    await follow(paper, site, "/a", story(1, BEES), story(2, MORE_BEES), story(3, third))
    before = await listed(paper)
    await reading.mark(paper, [before[third].id])
    await teaching.move(paper, before[BEES].id, ["Politics"])
    await fetching.settle(paper)
    after = await listed(paper)
    assert "Politics" in after[MORE_BEES].categories
    assert after[third].categories == before[third].categories


async def test_undo_walks_back_through_the_log(paper):
    article = next(iter((await listed(paper, "Sport")).values()))
    await teaching.move(paper, article.id, ["Food", "Health"])
    await teaching.reject(paper, article.id, "Food")
    assert (await teaching.rate(paper, article.id, "like")).categories == ["Health"]
    steps = [await teaching.undo(paper) for _ in range(3)]
    assert [(step.action, step.article.categories, step.article.opinion) for step in steps] == [
        ("like", ["Health"], ""),
        ("reject", ["Food", "Health"], ""),
        ("move", article.categories, ""),
    ]
    await fetching.settle(paper)
    assert (await reading.get(paper, article.id)).categories == article.categories
    with pytest.raises(NotFound, match="no feedback"):
        await teaching.undo(paper)


async def test_a_rejection_beats_the_model_and_a_rule(paper):
    article = next(iter((await listed(paper, "Sport")).values()))
    await rules.add(paper, "word", article.title, "Sport")
    await teaching.reject(paper, article.id, "Sport")
    await fetching.settle(paper)
    assert article.title not in await listed(paper, "Sport")
    assert "You said that it does not belong in Sport" in (await insight.why(paper, article.id)).summary


async def test_feedback_given_at_once_is_all_kept(account, site):
    for name in "ABCD":
        await categories.add(account, name)
    await follow(account, site, "/a", story(1, BEES), sort=False)
    article = (await listed(account))[BEES]
    await asyncio.gather(*(teaching.reject(account, article.id, name) for name in "ABCD"))
    assert len((await reading.held(account, article.id)).verdict.no) == 4
    with pytest.raises(InvalidInput):
        await teaching.move(account, article.id, ["A", "unsorted"])


async def test_likes_alone_order_every_list(paper):
    food = list((await listed(paper, "Food")).values())
    for article in food[:3]:
        await teaching.rate(paper, article.id, "like")
    await fetching.settle(paper)
    for name, options in [("all", {"best": True}), ("top", {})]:
        first = list((await listed(paper, name, **options)).values())[:6]
        assert sum("Food" in article.categories for article in first) >= 4


async def test_review_never_asks_twice(paper):
    first = await insight.questions(paper, 5)
    for article in first:
        await teaching.move(paper, article.id, article.categories)
    second = await insight.questions(paper, 5)
    assert len(first) == len(second) == 5
    assert not {article.id for article in first} & {article.id for article in second}
