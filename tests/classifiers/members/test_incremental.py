from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from river import evaluate, metrics, naive_bayes
from scipy import sparse
from sklearn.naive_bayes import MultinomialNB

from classifiers.errors import ClassifierError
from classifiers.members.naive_bayes import NaiveBayes
from classifiers.members.subspace import Subspace
from tests.support.topics import topic_counts, topic_texts

both = pytest.mark.parametrize("kind", [NaiveBayes, Subspace])
seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
rows = st.lists(
    st.tuples(
        st.lists(st.sampled_from([0, 0, 1, 3]), min_size=6, max_size=6),
        st.lists(st.booleans(), min_size=3, max_size=3),
        st.sampled_from([0.1, 1, 1, 7.3]),
    ),
    min_size=2,
    max_size=8,
)
ASKED = np.vstack([np.eye(6), np.arange(6), np.zeros(6)])


def columns(rows):
    counts, marks, weights = map(np.array, zip(*rows, strict=True))
    return sparse.csr_array(counts, dtype=float), marks, weights


@both
@seeded
@given(rows=rows, toggles=st.lists(st.integers(0, 7), max_size=25))
def test_learning_and_unlearning_in_any_order_equals_a_refit(kind, rows, toggles):
    X, marks, weights = columns(rows)
    model, learnt = kind().partial_fit(X, marks, sample_weight=weights), np.ones(len(rows), bool)
    for row in ([toggle % len(rows)] for toggle in toggles):
        (model.unlearn if learnt[row][0] else model.partial_fit)(X[row], marks[row], sample_weight=weights[row])
        learnt[row] ^= True
    expected = np.full((len(ASKED), 3), 1 / 3)
    if marks[learnt].any():
        expected = kind().fit(X[learnt], marks[learnt], weights[learnt]).predict_proba(ASKED)
    np.testing.assert_allclose(model.predict_proba(ASKED), expected, atol=1e-9)


@both
@seeded
@given(rows=rows)
def test_leaving_one_out_equals_a_refit_without_it(kind, rows):
    X, marks, weights = columns(rows)
    held_out = kind().partial_fit(X, marks, sample_weight=weights).held_out_proba(X, marks, weights)
    for row, others in enumerate(~np.eye(len(rows), dtype=bool)):
        refit = kind().partial_fit(X[others], marks[others], sample_weight=weights[others])
        np.testing.assert_allclose(held_out[[row]], refit.predict_proba(X[[row]]), atol=1e-9)


@both
def test_classes_may_arrive_in_any_order(kind):
    X, y = topic_counts(9)
    model = kind()
    for row in reversed(range(9)):
        model.partial_fit(X[[row]], y[[row]])
    np.testing.assert_allclose(model.predict_proba(X), kind().fit(X, y).predict_proba(X))


@both
def test_unlearning_what_was_never_learnt_is_refused_and_changes_nothing(kind):
    model = kind().fit([[1, 0], [0, 1]], ["a", "b"])
    before = model.predict_proba([[1, 0]])
    with pytest.raises(ClassifierError, match="not learnt"):
        model.unlearn([[1, 0]], ["b"])
    assert (model.predict_proba([[1, 0]]) == before).all()


@both
def test_it_works_in_rivers_progressive_validation(kind):
    texts, labels = topic_texts(90)
    stream = [(Counter(text.split()), label) for text, label in zip(texts, labels, strict=True)]
    accuracy, loss = evaluate.progressive_val_score(stream, kind(), metrics.Accuracy() + metrics.CrossEntropy())
    assert accuracy.get() > 0.9
    assert loss.get() < 1.5


@pytest.mark.parametrize("alpha", [1, 0.1])
def test_naive_bayes_agrees_with_scikit_learn(alpha):
    (X, y), weights, new = topic_counts(40), np.linspace(0.5, 3, 40), topic_counts(10, seed=1)[0]
    expected = MultinomialNB(alpha=alpha).fit(X, y, weights).predict_proba(new)
    np.testing.assert_allclose(NaiveBayes(alpha).fit(X, y, weights).predict_proba(new), expected)


def test_naive_bayes_agrees_with_river():
    ours, theirs = NaiveBayes(), naive_bayes.MultinomialNB(alpha=1)
    for text, label in zip(*topic_texts(40), strict=True):
        for model in ours, theirs:
            model.learn_one(Counter(text.split()), label)
    for text in topic_texts(10, seed=1)[0]:
        assert ours.predict_proba_one(Counter(text.split())) == pytest.approx(
            theirs.predict_proba_one(Counter(text.split()))
        )


def test_subspace_on_a_worked_example():
    # Term 0 is in both of a's documents, and half of all. Term 1 is in one of a's, both of b's, and 3/4 of all.
    model = Subspace().fit([[2, 1, 0], [1, 0, 0], [0, 5, 0], [0, 1, 1]], ["a", "a", "b", "b"])
    a = (1 / np.log2(1.5)) ** 2 + (0.5 / np.log2(1.75)) ** 2
    b = (1 / np.log2(1.75)) ** 2
    np.testing.assert_allclose(model.predict_proba([[1, 9, 0]]), [[a / (a + b), b / (a + b)]])
