import numpy as np
import pytest
from sklearn.metrics import f1_score

from classifiers.evaluation.corpus import Corpus
from classifiers.evaluation.metrics import break_even, largest_classes, measure


def test_a_worked_example():
    scores = np.array([[0.7, 0.2, 0.1], [0.3, 0.6, 0.1], [0.5, 0.4, 0.1], [0.8, 0.15, 0.05], [0.1, 0.1, 0.9]])
    truth = np.array([[1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]], bool)
    filed = scores >= 0.5
    found = measure(scores, filed, truth)
    assert (found.accuracy, found.top2_recall, found.break_even) == (2 / 4, 3 / 4, 2 / 5)
    assert found.confusion.tolist() == [[1, 0, 0], [1, 1, 0], [1, 0, 0]]
    assert found.micro_f1 == pytest.approx(f1_score(truth, filed, average="micro"))
    assert found.macro_f1 == pytest.approx(f1_score(truth, filed, average="macro"))


def test_break_even_does_not_depend_on_the_order_of_ties():
    assert break_even(np.ones((2, 2)), np.array([[1, 0], [0, 0]], bool)) == 0.25


def test_small_classes_are_merged_for_display():
    confusion, names = largest_classes(np.array([[1, 1, 0], [2, 9, 1], [1, 0, 1]]), ["a", "b", "c"], 2)
    assert (confusion.tolist(), names) == ([[9, 3], [1, 3]], ["b", "(2 others)"])


def test_folds_test_each_row_once_and_spread_each_class():
    corpus = Corpus(list("abcdefghijkl"), [["x"]] * 9 + [["y"]] * 3)
    splits = corpus.splits(3)
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(12))
    for train, test in splits:
        assert not set(train) & set(test)
        assert corpus.marks[test].sum(axis=0).tolist() == [3, 1]
