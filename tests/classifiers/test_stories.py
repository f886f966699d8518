import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform

from agent.demo.newspaper import articles
from classifiers.documents import Documents
from classifiers.features.packing import unit
from classifiers.grouping.linkage import link
from classifiers.stories import Heading, Stories
from tests.support.encoded import encoded

PAPER = [(article.title, article.text) for article in articles()]
FIRE = "Fire destroys the old windmill at Tarnby", "Crews fought the blaze all night after lightning struck."
FIRE_AGAIN = "Tarnby's old windmill lost to fire", "Lightning started a blaze that firefighters battled until dawn."
STOCK = "Subscribe to our weekly newsletter for the best stories, delivered free to your inbox every Friday morning."
DAY = 24 * 3600


def group(pairs, vectors=True, **details):
    headings = [Heading(title, **{k: v[row] for k, v in details.items()}) for row, (title, _) in enumerate(pairs)]
    return Stories().add(encoded(pairs, vectors), headings)


@pytest.mark.parametrize(("batch", "vectors", "least"), [(1, True, 7), (500, True, 7), (500, False, 4)])
def test_the_newspapers_repeats_are_folded_and_nothing_else(batch, vectors, least):
    stories, documents, keys = Stories(), encoded(PAPER, vectors), []
    for start in range(0, len(PAPER), batch):
        rows = range(len(PAPER))[start : start + batch]
        keys += stories.add(documents.take(rows), [Heading(PAPER[row][0]) for row in rows])
    truth = [article.story for article in articles()]
    assert all(truth[int(key)] == truth[row] and int(key) <= row for row, key in enumerate(keys))
    assert len(keys) - len(set(keys)) >= least


@pytest.mark.parametrize("vectors", [True, False])
@pytest.mark.parametrize(
    "pairs",
    [
        [("Episode 12", STOCK), ("Episode 13", STOCK)],
        [("Episode 12: Otters", "We talk about otters."), ("Episode 13: More otters", "We talk more about otters.")],
        [("Tindra 2.0.5 released", "A bugfix release is out."), ("Tindra 2.0.6 released", "A bugfix release is out.")],
        [("Tindra 3.5rc1", ""), ("Tindra 3.5", "")],
        [("Live from the fair: day one", ""), ("Live from the fair: day two", "")],
        [("A history of the harbour", ""), ("A history of the harbour, part two", "")],
        [("On gardens", STOCK), ("Some thoughts", STOCK)],
        [("River report", f"The level at noon today was {level} metres and steady.") for level in (3, 4)],
        [("", ""), ("", "")],
    ],
)
def test_instalments_and_stock_bodies_stay_apart(pairs, vectors):
    assert group(pairs, vectors) == ["0", "1"]


def test_a_script_that_the_encoder_cannot_read_is_not_one_big_story():
    draw = random.Random(0)
    titles = ["".join(chr(0x4E00 + int(draw.expovariate(1 / 300))) for _ in range(18)) for _ in range(150)]
    keys = group([(title, "") for title in [*titles, titles[0]]])
    assert keys[-1] == keys[0]
    assert len(set(keys)) == len(titles)


def test_one_feed_or_a_long_gap_keeps_reports_apart():
    pair = [FIRE, FIRE_AGAIN]
    assert group(pair, source=["a", "b"], published=[9 * DAY, 8 * DAY]) == ["1", "1"]
    assert group(pair, source=["a", "a"]) == ["0", "1"]
    assert group(pair, published=[DAY, 9 * DAY]) == ["0", "1"]


@pytest.mark.parametrize("vectors", [True, False])
def test_restored_stories_take_new_articles_and_adding_again_changes_nothing(vectors):
    stories, earlier = Stories(), encoded([*PAPER[:20], FIRE, FIRE], vectors)
    keys = [*earlier.ids[:20], "long-gone", "long-gone"]
    stories.restore(earlier, keys)
    assert stories.add(encoded([FIRE], prefix="new")) == ["long-gone"]
    assert stories.add(earlier) == keys
    assert stories.add(earlier.take([])) == []


def test_old_articles_leave_the_window(monkeypatch):
    monkeypatch.setattr(Stories, "WINDOW", 50)
    stories = Stories()
    stories.add(encoded([FIRE], False, "first"))
    for start in range(0, 60, 20):
        stories.add(encoded(PAPER[start : start + 20], False, f"{start}-"))
    assert stories.add(encoded([FIRE, FIRE], False, "late")) == ["late0", "late0"]


def test_copies_meet_across_a_large_import():
    draw = random.Random(0)
    texts = [" ".join("".join(draw.choices("abcdefgh", k=6)) for _ in range(8)) for _ in range(700)] * 2
    vectors = np.tile(unit(np.random.default_rng(0).normal(size=(700, 64))), (2, 1))
    keys = Stories().add(Documents([str(row) for row in range(len(texts))], texts, vectors))
    assert keys == [str(row) for row in range(700)] * 2


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.tuples(st.text(max_size=20), st.sampled_from(["", STOCK, FIRE[1]])), max_size=6), st.integers(0, 6))
def test_every_key_is_the_id_of_an_article_that_heads_its_story(pairs, cut):
    stories, documents = Stories(), encoded(pairs * 2, vectors=False)
    rows = range(len(documents))
    keys = stories.add(documents.take(rows[:cut])) + stories.add(documents.take(rows[cut:]))
    assert all(keys[int(key)] == key and int(key) <= row for row, key in enumerate(keys))


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 1000))
def test_linking_with_a_fixed_bar_is_average_linkage(seed):
    distances = pdist(np.random.default_rng(seed).random((25, 2)))
    ours = link(1 - squareform(distances), np.zeros(0), lambda pairs: 0.7)
    theirs = fcluster(linkage(distances, "average"), 0.3, "distance")
    assert len(Counter(zip(ours, theirs, strict=True))) == len(set(ours)) == len(set(theirs))
