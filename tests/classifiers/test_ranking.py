from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from agent.demo.newspaper import articles
from classifiers.documents import Documents
from classifiers.ranking import MAX_EXAMPLES, Ranker
from tests.support.encoded import encoded

DESKS = np.array([article.category or "" for article in articles()])


@cache
def paper():
    return encoded([(article.title, article.text) for article in articles()])


def taught(liked=(), disliked=(), each=4, stream=None):
    """Teach the first few articles of some desks. Return the scores and desks of the rest."""
    stream = stream or paper()
    sides = [[row for desk in side for row in np.flatnonzero(desk == DESKS)[:each]] for side in (liked, disliked)]
    rest = np.setdiff1d(np.arange(len(DESKS)), sides[0] + sides[1]).astype(int)
    return Ranker().fit(stream, *map(stream.take, sides)).score(stream.take(rest)), DESKS[rest]


def test_likes_alone_lift_each_of_several_interests():
    scores, desks = taught(liked=["Food", "Politics"])
    for desk, other in ("Food", "Politics"), ("Politics", "Food"):
        assert roc_auc_score(desks[desks != other] == desk, scores[desks != other]) > 0.9


def test_dislikes_sink_their_subject_with_or_without_likes():
    for liked in [], ["Food"]:
        scores, desks = taught(liked, disliked=["Sport"])
        assert roc_auc_score(desks == "Sport", -scores) > 0.9


def test_words_alone_still_rank():
    scores, desks = taught(["Politics"], each=6, stream=Documents(paper().ids, paper().texts, None))
    assert roc_auc_score(desks == "Politics", scores) > 0.8


def test_with_nothing_taught_everything_is_even():
    assert set(taught()[0]) == set(Ranker().score(paper())) == {0.5}
    assert len(Ranker().score(paper().take([]))) == 0


@pytest.mark.parametrize("size", [0, 1, 2])
def test_a_tiny_stream_is_enough(size):
    news = encoded([("Goalkeeper saves a penalty", ""), ("Bank raises its rates", "")])
    liked = encoded([("Striker scores twice in the cup", "")])
    sport, bank = Ranker().fit(news.take(range(size)), liked, liked.take([])).score(news)
    assert sport > bank


def test_only_the_latest_likes_count():
    ranker, none = Ranker().observe(paper()), paper().take([])
    latest = ranker.teach(paper().take([1] * MAX_EXAMPLES), none).score(paper())
    assert (ranker.teach(paper().take([0] * 50 + [1] * MAX_EXAMPLES), none).score(paper()) == latest).all()


ROWS = st.lists(st.integers(0, len(DESKS) - 1), max_size=6)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(ROWS, ROWS, ROWS)
def test_a_score_is_in_range_whatever_it_is_scored_with(liked, disliked, asked):
    ranker = Ranker().fit(paper(), paper().take(liked), paper().take(disliked))
    scores = ranker.score(paper())
    assert ((scores >= 0) & (scores <= 1)).all()
    np.testing.assert_allclose(ranker.score(paper().take(asked)), scores[asked], atol=1e-5)
