"""Multinomial naive Bayes (Li 1998, section 3.3.1)."""

import numpy as np

from classifiers.members.incremental import Incremental
from classifiers.members.tally import RESIDUE, settled
from classifiers.members.targets import Matrix, softmax


class NaiveBayes(Incremental):
    """Picks the class under which the document's terms are likeliest, as if they were independent.

    A term's probability in a class is (its count there + alpha) / (all counts there + alpha * vocabulary size), which
    is Laplace's law when alpha is 1. The vocabulary is the terms learnt so far; other terms are ignored.

    >>> model = NaiveBayes().fit([[3, 0], [0, 3]], ["sport", "money"])
    >>> model.predict_proba([[1, 0]]).round(2).tolist(), model.classes_.tolist()
    ([[0.2, 0.8]], ['money', 'sport'])
    """

    def __init__(self, alpha: float = 1.0) -> None:
        self.alpha = alpha

    def _proba(self, X: Matrix) -> np.ndarray:
        tally = self.tally_
        return softmax(self._joint(*tally.look_up(X), tally.sizes, tally.lengths + self.alpha * len(tally.terms)))

    def _left_out(
        self, X: Matrix, cells: np.ndarray, holders: np.ndarray, worth: np.ndarray, weights: np.ndarray
    ) -> np.ndarray:
        tally = self.tally_
        vocabulary = len(tally.terms) - (X.sign() @ (holders <= RESIDUE)) * (weights > 0)
        totals = settled(tally.lengths - worth * X.sum(axis=1)[:, None]) + self.alpha * vocabulary[:, None]
        return softmax(self._joint(X, settled(cells), holders, settled(tally.sizes - worth), totals))

    def _joint(
        self, X: Matrix, cells: np.ndarray, holders: np.ndarray, sizes: np.ndarray, totals: np.ndarray
    ) -> np.ndarray:
        known = holders > RESIDUE
        numerators = X @ (np.log(cells + self.alpha) * known[:, None])
        denominators = (X @ known)[:, None] * np.log(np.maximum(totals, RESIDUE))
        with np.errstate(divide="ignore"):
            return np.log(sizes) + numerators - denominators
