"""The one interface of every member and combiner."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from classifiers.errors import ClassifierError
from classifiers.members.targets import Matrix, classes_of, folds, membership, one_hot, row_weights, validated


class Classifier(ClassifierMixin, BaseEstimator):
    """A scikit-learn classifier that also takes several labels a row, and gives honest scores for its training rows.

    A sparse `X` holds term counts, which each algorithm weights in its own way. A dense `X` holds vectors, used as
    they are. `y` is one label a row, or a 0/1 matrix with a column for each class: a row is then an example of each
    class that it marks. A class with no example has probability zero.

    A subclass writes `_fit` and `_proba`.
    """

    FOLDS = 3
    classes_: np.ndarray
    n_features_in_: int

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Forget everything, and learn these rows."""
        X = self._checked(X, reset=True)
        self.classes_, self.multilabel_ = classes_of(y)
        marks, weights = self._targets(X, y, sample_weight)
        if not marks[weights > 0].any():
            raise ClassifierError("There is nothing to learn from: every row has no label or zero weight.")
        self._fit(X, marks, weights)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """A column for each of `classes_`. Rows add up to one."""
        return self._proba(self._checked(X))

    def judge(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """A score from 0 to 1 for each class, and a boolean matrix of the classes that each row is assigned to."""
        return self._judge(self._checked(X))

    def predict(self, X: Any) -> np.ndarray:
        """A label for each row, or a 0/1 matrix if that is what `fit` was given."""
        scores, assigned = self.judge(X)
        return assigned.astype(int) if self.multilabel_ else self.classes_[scores.argmax(axis=1)]

    def held_out_proba(self, X: Any, y: Any, sample_weight: Any = None) -> np.ndarray:
        """For rows that it has learnt: the probabilities given by a model that has not seen the row."""
        X = self._checked(X)
        return self._held_out(X, *self._targets(X, y, sample_weight))

    def _fit(self, X: Matrix, marks: np.ndarray, weights: np.ndarray) -> None:
        raise NotImplementedError

    def _proba(self, X: Matrix) -> np.ndarray:
        raise NotImplementedError

    def _judge(self, X: Matrix) -> tuple[np.ndarray, np.ndarray]:
        proba = self._proba(X)
        return proba, one_hot(proba)

    def _held_out(self, X: Matrix, marks: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return out_of_fold(self, X, marks, weights, self.FOLDS)

    def _targets(self, X: Matrix, y: Any, sample_weight: Any) -> tuple[np.ndarray, np.ndarray]:
        marks = membership(y, self.classes_)
        if len(marks) != X.shape[0]:
            raise ClassifierError(f"X has {X.shape[0]} rows, but y has {len(marks)}.")
        return marks, row_weights(sample_weight, len(marks))

    def _checked(self, X: Any, reset: bool = False) -> Matrix:
        if not reset and not hasattr(self, "classes_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        if not reset and _is_ready(X, self.n_features_in_):  # scikit-learn's checks cost more than a small batch does
            return X
        return validated(self, X, reset)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        values = self.get_params(deep=False).values()
        parts = [part for value in values for part in (value if isinstance(value, list | tuple) else [value])]
        inner = [part.__sklearn_tags__() for part in parts if isinstance(part, Classifier)]
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = any(each.input_tags.positive_only for each in inner)
        tags.classifier_tags.poor_score = any(each.classifier_tags.poor_score for each in inner)
        return tags


def out_of_fold(model: Classifier, X: Matrix, marks: np.ndarray, weights: np.ndarray, count: int) -> np.ndarray:
    """Each row's probabilities from a copy of `model` that learnt the other folds."""
    proba = np.full(marks.shape, 1 / marks.shape[1])
    for train, test in folds(marks, count):
        if marks[train][weights[train] > 0].any():
            proba[test] = clone(model).fit(X[train], marks[train], weights[train]).predict_proba(X[test])
    return proba


def _is_ready(X: Any, width: int) -> bool:
    if not (sparse.issparse(X) and X.format == "csr" and X.shape[1:] == (width,) and X.dtype.kind == "f"):
        return False
    return bool(X.has_canonical_format and X.data.all() and np.isfinite(X.data).all())
