"""Worked examples of the papers' combiners."""

import numpy as np
import pytest
from sklearn.base import clone

from classifiers.combiners.adaptive import AdaptiveCombination
from classifiers.combiners.cascade import Cascade, best_threshold
from classifiers.combiners.dynamic_selection import DynamicSelection
from classifiers.combiners.hierarchy import Hierarchy
from classifiers.combiners.voting import Voting
from classifiers.members.base import Classifier
from classifiers.members.naive_bayes import NaiveBayes
from classifiers.members.svm import SupportVectors
from tests.support.topics import topic_counts


class Scripted(Classifier):
    """Gives one answer to everything, and a fixed record on the training rows."""

    def __init__(self, answer, record=None):
        self.answer = answer
        self.record = record

    def _fit(self, X, marks, weights):
        pass

    def _proba(self, X):
        return np.tile(self.answer, (X.shape[0], 1))

    def _held_out(self, X, marks, weights):
        return np.array(self.record)


# The cosines of [1, 0] to these are 1, 0.8, 0.6 and 0; those of [0, 1] are 0, 0.6, 0.8 and 1.
POINTS, LABELS = [[1, 0], [0.8, 0.6], [0.6, 0.8], [0, 1]], ["c", "a", "b", "b"]
FIRST = Scripted([0.9, 0.1, 0], [[0, 0, 1], [0.6, 0.4, 0], [0.7, 0.3, 0], [1, 0, 0]])  # right on rows 0 and 1
SECOND = Scripted([0.4, 0.6, 0], [[0, 0.1, 0.9], [0.2, 0.8, 0], [0.1, 0.9, 0], [0, 1, 0]])  # right on 0, 2 and 3


def test_voting_follows_the_majority_however_sure_the_rest_are():
    members = [Scripted([1, 0, 0]), Scripted([0.4, 0.6, 0]), Scripted([0.4, 0.6, 0])]
    np.testing.assert_allclose(Voting(members).fit(POINTS, LABELS).predict_proba([[1, 0]]), [[1 / 3, 2 / 3, 0]])


def test_a_tied_vote_goes_to_the_surer_member():
    assert Voting([Scripted([0.6, 0.4, 0]), Scripted([0, 1, 0])]).fit(POINTS, LABELS).predict([[1, 0]]) == ["b"]


def test_dcs_follows_the_member_that_is_best_nearby():
    # Near [1, 0] the first scores 1 + 0.8 and the second 1 + 0.6. Near [0, 1] they score 0.6 and 0.8 + 1.
    model = DynamicSelection([FIRST, SECOND], neighbours=3).fit(POINTS, LABELS)
    assert model.predict_proba([[1, 0], [0, 1]]).tolist() == [FIRST.answer, SECOND.answer]


def test_dcs_with_no_similar_neighbour_follows_the_best_member_overall():
    assert DynamicSelection([FIRST, SECOND]).fit(POINTS, LABELS).predict([[0, 0]]) == ["b"]


def test_acc_adds_up_cosine_times_held_out_probability_for_the_candidates():
    # Class c has the most support, 1 * (1 + 0.9), but no member picked it.
    a, b = 0.8 * (0.6 + 0.2), 0.6 * (0.3 + 0.9)
    model = AdaptiveCombination([FIRST, SECOND], neighbours=3).fit(POINTS, LABELS)
    np.testing.assert_allclose(model.predict_proba([[1, 0]]), [[a / (a + b), b / (a + b), 0]], atol=1e-8)


def test_acc_with_no_support_for_any_candidate_asks_the_members():
    model = AdaptiveCombination([FIRST, SECOND], neighbours=1).fit(POINTS, LABELS)
    np.testing.assert_allclose(model.predict_proba([[1, 0]]), [[0.65, 0.35, 0]], atol=1e-8)


def test_the_threshold_makes_the_most_decisions_right():
    proba, marks = np.array([[0.9, 0.1], [0.7, 0.3], [0.2, 0.8]]), np.array([[1, 0], [0, 1], [0, 1]], bool)
    assert best_threshold(proba, marks) == pytest.approx(0.75)


def test_the_cascade_teaches_the_svm_only_what_bayes_missed_and_asks_it_only_what_bayes_left():
    X, y = topic_counts(90)
    y[:6] = np.roll(y[:6], 1)
    model = Cascade(NaiveBayes(), SupportVectors(), stricter=()).fit(X, y)
    assert set(range(6)) <= set(model.hard_)
    assert len(model.hard_) < 15
    asked = X[10:13].multiply([[1], [1], [0]]).tocsr()
    scores = model.judge(asked)[0]
    np.testing.assert_allclose(scores[:2], NaiveBayes().fit(X, y).predict_proba(asked)[:2])
    np.testing.assert_allclose(scores[2], SupportVectors().fit(X[model.hard_], y[model.hard_]).judge(asked)[0][2])


def test_the_cascade_takes_a_stricter_threshold_where_the_careful_classifier_is_better():
    X, y = topic_counts(60)
    model = Cascade(Scripted([0.7, 0.3]), SupportVectors(), stricter=[0.99])
    marks = y != "money"
    assert model.fit(X, ~marks).threshold_ == 0.99
    assert model.score(X, ~marks) > clone(model).set_params(stricter=()).fit(X, ~marks).score(X, ~marks)


def test_the_hierarchy_descends_greedily():
    # Each node gives its first branch 0.6. Money has 0.6 * 0.6 for its best leaf, less than Sport's 0.4, yet wins.
    model = Hierarchy(Scripted([0.6, 0.4])).fit(np.eye(3), ["Money/Banks", "Money/Tax", "Sport"])
    assert model.predict([[1, 0, 0]]) == ["Money/Banks"]
    np.testing.assert_allclose(model.predict_proba([[1, 0, 0]]), [[(1 + 0.36) / 2, 0.24 / 2, 0.4 / 2]])


def test_a_parent_can_be_an_answer_and_each_node_learns_only_its_own_rows():
    labels = ["Sport", "Sport/Tennis/Open", "sport/Golf", "Money"]
    model = Hierarchy(NaiveBayes()).fit(9 * np.eye(4), labels)
    assert model.predict(9 * np.eye(4)).tolist() == labels
    assert [node.classifier.tally_.documents for node in model.nodes_] == [4, 3]
