import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from classifiers.members.grouped_subspace import GroupedSubspace
from classifiers.members.mlp import coded_targets, eigen_weights
from classifiers.members.nearest_neighbour import NearestNeighbour
from classifiers.members.subspace import Subspace
from classifiers.members.svm import SupportVectors
from classifiers.members.tree import BoostedTree
from tests.support.topics import topic_counts


def test_nearest_neighbour_is_the_cosine_rule_over_tf_idf():
    X, new = topic_counts(50)[0], topic_counts(30, seed=1)[0]
    y = np.random.default_rng(0).integers(0, 4, 50)
    plain = make_pipeline(TfidfTransformer(), KNeighborsClassifier(1, metric="cosine")).fit(X, y)
    assert (NearestNeighbour().fit(X, y).predict(new) == plain.predict(new)).all()


def test_nearest_neighbour_skips_the_row_itself():
    X, y = [[1, 0], [1, 0.1], [0, 1], [0.1, 1]], ["a", "b", "c", "c"]
    assert NearestNeighbour().fit(X, y).held_out_proba(X, y).argmax(axis=1).tolist() == [1, 0, 2, 2]


def test_nearest_neighbour_gives_unknown_words_to_the_largest_class():
    model = NearestNeighbour().fit(sparse.csr_array([[1, 0, 0], [0, 1, 0], [0, 2, 0]]), ["a", "b", "b"])
    assert model.predict(sparse.csr_array([[0, 0, 1]])).tolist() == ["b"]


def test_nearest_neighbour_sees_distance_on_a_single_axis():
    assert NearestNeighbour().fit([[0.1], [2], [3]], ["a", "b", "b"]).predict([[0.2]]).tolist() == ["a"]


def test_boosting_grows_several_information_gain_trees():
    X, y = topic_counts(150)
    y[:15] = np.roll(y[:15], 1)
    trees = BoostedTree().fit(X, y).trees_
    assert len(trees) > 1
    assert trees[0].criterion == "entropy"
    assert trees[0].get_n_leaves() < BoostedTree(pruning=0).fit(X, y).trees_[0].get_n_leaves()


def test_mlp_targets_are_one_over_the_root_of_the_class_size():
    marks = np.array([[1, 0, 0]] * 4 + [[0, 1, 0]], bool)
    assert coded_targets(marks, marks.sum(axis=0)).tolist() == [[0.5, 0, 0]] * 4 + [[0, 1, 0]]


def test_mlp_starts_from_the_whitened_leading_eigenvectors():
    points = np.random.default_rng(0).normal(size=(500, 3)) * [1, 10, 4]
    start = eigen_weights(points, 2)
    assert abs(start).argmax(axis=0).tolist() == [1, 2]
    np.testing.assert_allclose(np.cov(points @ start, rowvar=False, bias=True), np.eye(2), atol=1e-9)


def test_svm_assigns_every_class_whose_hyperplane_says_yes():
    marks = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0]] * 5)
    assert SupportVectors().fit(marks, marks).predict([[1, 1, 0], [0, 0, 1]]).tolist() == [[1, 1, 0], [0, 0, 1]]


def test_a_group_for_each_term_is_the_plain_subspace():
    X, y = topic_counts(30)
    np.testing.assert_allclose(GroupedSubspace().fit(X, y).predict_proba(X), Subspace().fit(X, y).predict_proba(X))


def test_terms_of_one_group_add_up_before_they_are_squared():
    model = GroupedSubspace(groups=1).fit([[1, 1, 0], [0, 0, 1]], ["a", "b"])
    np.testing.assert_allclose(model.predict_proba([[1, 1, 1]]), [[4 / 5, 1 / 5]])
