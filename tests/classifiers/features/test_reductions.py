import numpy as np
import pytest
from scipy import sparse
from scipy.linalg import eigh, null_space
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.feature_selection import mutual_info_classif
from sklearn.utils.estimator_checks import check_estimator

from classifiers.features.discriminant import LinearDiscriminant, OrthonormalDiscriminant
from classifiers.features.principal import PrincipalComponents
from classifiers.features.selection import BestTerms, mutual_information
from classifiers.features.term_groups import group_terms
from tests.support.topics import COMMON, VOCABULARY, topic_counts

X, Y = topic_counts(150)


def test_mutual_information_agrees_with_scikit_learn():
    np.testing.assert_allclose(mutual_information(X, Y[:, None] == np.unique(Y)), mutual_info_classif(X.sign(), Y))


def test_selection_drops_the_words_that_every_topic_uses_and_stays_sparse():
    selection = BestTerms(18).fit(X, Y)
    assert set(VOCABULARY) - set(selection.get_feature_names_out(VOCABULARY)) == set(COMMON)
    assert (selection.transform(X) != X[:, :18]).nnz == 0


def test_pca_keeps_ninety_per_cent_of_the_variance_as_an_exact_solver_does():
    expected = PCA(0.9).fit_transform(TfidfTransformer().fit_transform(X).toarray())
    np.testing.assert_allclose(abs(PrincipalComponents().fit_transform(X)), abs(expected), atol=1e-8)


def test_pca_stops_at_its_limit():
    projected = PrincipalComponents(limit=2).fit_transform(X)
    expected = PrincipalComponents().fit_transform(X)[:, :2]
    np.testing.assert_allclose(projected.var(axis=0), expected.var(axis=0), rtol=0.01)


def axes(reduction, points, labels):
    reduction.fit(points, labels)
    return reduction.transform(np.eye(points.shape[1])) - reduction.transform(np.zeros((1, points.shape[1])))


def test_oda_on_a_worked_example():
    # The means differ by (1, 1, 0) and the scatter is proportional to diag(1, 4, 1), so the best axis is (1, 1/4, 0).
    # At right angles to it, only (-1/4, 1, 0) still separates the classes. Two classes would give LDA one axis.
    cloud = np.vstack([np.diag([1, 2, 1]), -np.diag([1, 2, 1])])
    points, labels = np.vstack([cloud, cloud + np.array([1, 1, 0])]), [0] * 6 + [1] * 6
    found = axes(OrthonormalDiscriminant(components=3, variance=1, ridge=0), points, labels)
    np.testing.assert_allclose(abs(found.T), np.array([[4, 1, 0], [1, 4, 0], [0, 0, 17**0.5]]) / 17**0.5, atol=1e-9)


def test_each_oda_axis_has_the_best_fisher_ratio_that_the_earlier_ones_allow():
    random, labels = np.random.default_rng(0), np.arange(90) % 3
    points = random.normal(size=(90, 6)) @ random.normal(size=(6, 6)) + random.normal(size=(3, 6))[labels]
    within = np.cov(points - np.array([points[labels == k].mean(axis=0) for k in range(3)])[labels], rowvar=False)
    between = np.cov(points, rowvar=False) - within
    found = axes(OrthonormalDiscriminant(components=5, variance=1, ridge=0), points, labels)
    np.testing.assert_allclose(found.T @ found, np.eye(5), atol=1e-9)
    for number, axis in enumerate(found.T):
        free = null_space(found[:, :number].T) if number else np.eye(6)
        best = eigh(free.T @ between @ free, free.T @ within @ free)[0][-1]
        assert (axis @ between @ axis) / (axis @ within @ axis) == pytest.approx(best)


def test_lda_shares_its_first_axis_with_oda_and_has_fewer_axes_than_classes():
    linear = LinearDiscriminant(components=5).fit_transform(X, Y)
    orthonormal = OrthonormalDiscriminant(components=5).fit_transform(X, Y)
    assert (linear.shape[1], orthonormal.shape[1]) == (2, 5)
    assert abs(np.corrcoef(linear[:, 0], orthonormal[:, 0])[0, 1]) == pytest.approx(1)


def test_terms_that_occur_together_are_grouped():
    presence = sparse.csr_array([[1, 1, 1, 0, 0, 0]] * 3 + [[0, 0, 0, 1, 1, 0]] * 2 + [[0, 0, 0, 1, 1, 1]], dtype=float)
    groups = group_terms(presence, 2, limit=6)
    assert (groups == groups[0]).tolist() == [True, True, True, False, False, False]
    assert group_terms(presence, 2, limit=5)[5] == group_terms(presence, 2, limit=5)[0]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", [BestTerms, PrincipalComponents, LinearDiscriminant, OrthonormalDiscriminant])
def test_scikit_learns_own_checks(kind):
    assert sum(result["status"] == "passed" for result in check_estimator(kind(), on_skip=None)) > 30
