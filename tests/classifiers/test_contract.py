"""What every member and combiner promises."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import check_estimator

from classifiers.catalogue import METHODS
from classifiers.combiners.hierarchy import Hierarchy
from classifiers.errors import ClassifierError
from classifiers.methods import classifier
from tests.support.topics import topic_counts

MODELS = {
    **{method: classifier(method) for method in METHODS},
    "hierarchy": Hierarchy(classifier("naive-bayes")),
    "acc of batch members": classifier("acc", members=["svm", "nearest-neighbour"]),
    "select": classifier("naive-bayes", "select"),
    "term-groups": classifier("subspace", "term-groups"),
    **{reduce: classifier("nearest-neighbour", reduce) for reduce in ("pca", "lda", "oda")},
}
MODELS["mlp"].set_params(layers=(48, 48), steps=150)
MODELS["cascade"].set_params(folds=3)
X, Y = topic_counts(60)
NEW, TRUTH = topic_counts(30, seed=1)
MARKS = Y[:, None] == np.unique(Y)


@pytest.fixture(params=MODELS)
def model(request):
    return clone(MODELS[request.param])


def assert_probabilities(proba, shape):
    assert proba.shape == shape
    assert (proba >= 0).all()
    np.testing.assert_allclose(proba.sum(axis=1), 1, rtol=1e-5)


def test_it_learns_and_its_answers_agree(model):
    before = X.copy()
    proba = model.fit(X, Y).predict_proba(NEW)
    scores, assigned = model.judge(NEW)
    assert_probabilities(proba, (30, 3))
    assert model.score(NEW, TRUTH) >= 0.8
    assert (model.predict(NEW) == model.classes_[proba.argmax(axis=1)]).all()
    assert assigned[np.arange(30), scores.argmax(axis=1)].all()
    assert ((scores >= 0) & (scores <= 1)).all()
    assert (before != X).nnz == 0


def test_it_works_in_cross_validation(model):
    assert cross_val_score(model, X, Y, cv=2, error_score="raise").mean() > 0.7


def test_a_matrix_of_labels_gives_the_same_model(model):
    expected = clone(model).fit(X, Y).predict_proba(NEW)
    np.testing.assert_allclose(model.fit(X, MARKS.astype(int)).predict_proba(NEW), expected, atol=1e-6)
    assert model.predict(NEW).shape == (30, 3)


def test_rows_may_have_several_labels_or_none_and_a_class_no_example(model):
    marks = np.column_stack([MARKS, np.zeros(60, bool)])
    marks[:3], marks[3:6, 0] = False, True
    proba = model.fit(X, marks).predict_proba(NEW)
    assert_probabilities(proba, (30, 4))
    assert not proba[:, 3].any()


def test_rows_without_weight_teach_nothing(model):
    lies = sparse.vstack([X, NEW, NEW, NEW], format="csr"), np.concatenate([Y, *[np.roll(TRUTH, 1)] * 3])
    assert model.fit(*lies, sample_weight=[1] * 60 + [0] * 90).score(NEW, TRUTH) >= 0.8


def test_held_out_scores_have_not_seen_the_row(model):
    random = np.random.default_rng(0)
    noise, labels = sparse.csr_array(random.random((60, 300)) < 0.05, dtype=float), random.permutation(Y)
    proba = model.fit(noise, labels).held_out_proba(noise, labels)
    assert_probabilities(proba, (60, 3))
    assert (model.classes_[proba.argmax(axis=1)] == labels).mean() < 0.55


def test_hashed_columns_cost_nothing(model):
    def spread(counts):
        return sparse.csr_array(
            (counts.data, counts.indices * 2**26, counts.indptr), shape=(counts.shape[0], 2**31 - 1)
        )

    assert model.fit(spread(X), Y).score(spread(NEW), TRUTH) >= 0.8


@pytest.mark.parametrize(
    ("counts", "labels"),
    [
        pytest.param(X[:1], Y[:1], id="one example"),
        pytest.param(X[:3], Y[:3], id="one of each"),
        pytest.param(X[[0, 0, 0, 0]], Y[[0, 1, 0, 1]], id="the same text"),
        pytest.param(X[:4] * 0, Y[:4], id="no words"),
    ],
)
def test_the_smallest_training_sets_give_probabilities(model, counts, labels):
    asked = sparse.vstack([NEW[:2], NEW[:1] * 0], format="csr")
    assert_probabilities(model.fit(counts, labels).predict_proba(asked), (3, len(set(labels))))


def test_misuse_is_refused(model):
    with pytest.raises(NotFittedError):
        model.predict(X)
    with pytest.raises(ClassifierError, match="60 rows, but y has 59"):
        model.fit(X, Y[1:])
    with pytest.raises(ClassifierError, match="negative"):
        model.fit(X, Y, -np.ones(60))
    with pytest.raises(ClassifierError, match="nothing to learn"):
        model.fit(X, MARKS & False)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", [*METHODS, "hierarchy"])
def test_scikit_learns_own_checks(name):
    reason = "a repeated row changes the IDF, the folds and the batches, and a weight does not"
    checks = [f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse")]
    excused = {} if name in ("naive-bayes", "subspace", "hierarchy") else dict.fromkeys(checks, reason)
    results = check_estimator(MODELS[name], expected_failed_checks=excused, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40
