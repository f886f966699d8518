"""The cascade from naive Bayes to SVMs (ACL Anthology W02-1026, section 3.2)."""

from collections.abc import Sequence

import numpy as np
from sklearn.base import clone

from classifiers.members.base import Classifier, out_of_fold
from classifiers.members.targets import Matrix, folds, shares


def best_threshold(proba: np.ndarray, marks: np.ndarray) -> float:
    """The probability above which to assign a class, so that the most yes-or-no decisions are right."""
    values, index = np.unique(np.append(proba, 0), return_inverse=True)
    gains = np.bincount(index, np.append(np.where(marks, 1, -1), 0))
    above = gains.sum() - np.cumsum(gains)
    best = len(values) - 1 - int(above[::-1].argmax())
    return float(values[best : best + 2].mean())


class Cascade(Classifier):
    """The `quick` classifier assigns every class whose probability passes a threshold; `careful` judges the rest.

    `careful` learns only the rows, `hard_`, that the quick one did not get exactly right in cross-validation over this
    many `folds`. If those hold fewer than two classes, the quick one's best class stands.

    `threshold_` is the one that makes the whole cascade most accurate on held-out rows. The candidates are the best
    for the quick classifier alone, and the `stricter` ones: naive Bayes is so sure of itself that the first leaves
    `careful` next to nothing to judge. With `stricter=()`, `careful` has no part in the choice.
    """

    def __init__(
        self,
        quick: Classifier,
        careful: Classifier,
        folds: int = 10,
        stricter: Sequence[float] = (0.99, 1 - 1e-4, 1 - 1e-8),
    ) -> None:
        self.quick = quick
        self.careful = careful
        self.folds = folds
        self.stricter = stricter

    def _fit(self, X: Matrix, marks: np.ndarray, weights: np.ndarray) -> None:
        self.quick_ = clone(self.quick).fit(X, marks, weights)
        held_out = out_of_fold(self.quick, X, marks, weights, self.folds)
        self.threshold_ = best_threshold(held_out[weights > 0], marks[weights > 0])
        if self.stricter:
            candidates = (self.threshold_, *self.stricter)
            self.threshold_ = max(candidates, key=lambda each: self._hits(each, held_out, X, marks, weights))
        self.hard_ = np.flatnonzero(_missed(self.threshold_, held_out, marks) & (weights > 0))
        self.careful_ = self._taught(self.hard_, X, marks, weights)

    def _hits(self, threshold: float, held_out: np.ndarray, X: Matrix, marks: np.ndarray, weights: np.ndarray) -> float:
        """The weight of the held-out rows whose best class is right, under this threshold."""
        hard, best = _missed(threshold, held_out, marks) & (weights > 0), held_out.argmax(axis=1)
        for train, test in folds(marks, self.FOLDS):
            left = test[held_out[test].max(axis=1) <= threshold]
            if len(left) and (careful := self._taught(train[hard[train]], X, marks, weights)):
                best[left] = careful.predict_proba(X[left]).argmax(axis=1)
        return float(weights @ marks[np.arange(len(best)), best])

    def _taught(self, rows: np.ndarray, X: Matrix, marks: np.ndarray, weights: np.ndarray) -> Classifier | None:
        return (
            clone(self.careful).fit(X[rows], marks[rows], weights[rows]) if marks[rows].any(axis=0).sum() > 1 else None
        )

    def _proba(self, X: Matrix) -> np.ndarray:
        return shares(self._judge(X)[0])

    def _judge(self, X: Matrix) -> tuple[np.ndarray, np.ndarray]:
        scores, best = self.quick_.judge(X)
        assigned = scores > self.threshold_
        if (left := ~assigned.any(axis=1)).any():
            scores[left], assigned[left] = self.careful_.judge(X[left]) if self.careful_ else (scores[left], best[left])
        return scores, assigned


def _missed(threshold: float, proba: np.ndarray, marks: np.ndarray) -> np.ndarray:
    return ((proba > threshold) != marks).any(axis=1)
