"""The cascade from naive Bayes to SVMs (ACL Anthology W02-1026, section 3.2)."""

import numpy as np
from sklearn.base import clone

from classifiers.members.base import Classifier, out_of_fold
from classifiers.members.targets import Matrix, shares


def best_threshold(proba: np.ndarray, marks: np.ndarray) -> float:
    """The probability above which to assign a class, so that the most yes-or-no decisions are right."""
    values, index = np.unique(np.append(proba, 0), return_inverse=True)
    gains = np.bincount(index, np.append(np.where(marks, 1, -1), 0))
    above = gains.sum() - np.cumsum(gains)
    best = len(values) - 1 - int(above[::-1].argmax())
    return float(values[best : best + 2].mean())


class Cascade(Classifier):
    """The `quick` classifier assigns every class whose probability passes a threshold; `careful` judges the rest.

    Cross-validation in this many `folds` picks `threshold_`. `careful` learns only the rows, `hard_`, that the quick
    one did not then get exactly right. If those hold fewer than two classes, the quick one's best class stands.
    """

    def __init__(self, quick: Classifier, careful: Classifier, folds: int = 10) -> None:
        self.quick = quick
        self.careful = careful
        self.folds = folds

    def _fit(self, X: Matrix, marks: np.ndarray, weights: np.ndarray) -> None:
        self.quick_ = clone(self.quick).fit(X, marks, weights)
        held_out = out_of_fold(self.quick, X, marks, weights, self.folds)
        self.threshold_ = best_threshold(held_out[weights > 0], marks[weights > 0])
        self.hard_ = hard = np.flatnonzero(((held_out > self.threshold_) != marks).any(axis=1) & (weights > 0))
        enough = marks[hard].any(axis=0).sum() > 1
        self.careful_ = clone(self.careful).fit(X[hard], marks[hard], weights[hard]) if enough else None

    def _proba(self, X: Matrix) -> np.ndarray:
        return shares(self._judge(X)[0])

    def _judge(self, X: Matrix) -> tuple[np.ndarray, np.ndarray]:
        scores, best = self.quick_.judge(X)
        assigned = scores > self.threshold_
        if (left := ~assigned.any(axis=1)).any():
            scores[left], assigned[left] = self.careful_.judge(X[left]) if self.careful_ else (scores[left], best[left])
        return scores, assigned
