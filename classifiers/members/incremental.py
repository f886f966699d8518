"""What naive Bayes and the subspace classifier share: they are sums, so they learn and unlearn exactly."""

from collections.abc import Hashable, Mapping
from typing import Any, Self

import numpy as np
import river.base
from scipy import sparse
from sklearn.utils import Tags

from classifiers.errors import ClassifierError
from classifiers.members.base import Classifier
from classifiers.members.tally import Tally
from classifiers.members.targets import Matrix, classes_of

Bag = Mapping[Hashable, float]
_BAG_WIDTH = 2**31 - 1
_CELLS_AT_ONCE = 500_000


@river.base.Classifier.register
class Incremental(Classifier):
    """A classifier whose whole state is a `Tally`. In any order, learning and unlearning equal a refit.

    A subclass writes `_proba` and `_left_out`.
    """

    _supervised = _multiclass = True  # what river asks of a classifier

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Learn more rows. New labels become classes; `classes` names some ahead of their first example."""
        first = not hasattr(self, "classes_")
        X = self._checked(X, reset=first)
        labels, multilabel = classes_of(y)
        if classes is not None and not multilabel:
            labels = np.union1d(labels, classes)
        if first:
            self.classes_, self.multilabel_, self.tally_ = labels, multilabel, Tally(len(labels))
        elif not multilabel and len(labels := np.union1d(self.classes_, labels)) > len(self.classes_):
            self.tally_.widen(np.searchsorted(labels, self.classes_), len(labels))
            self.classes_ = labels
        self.tally_.add(X, *self._targets(X, y, sample_weight))
        return self

    def unlearn(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Take back rows that were learnt with these labels and weights."""
        X = self._checked(X)
        marks, weights = self._targets(X, y, sample_weight)
        self.tally_.add(X, marks, -weights)
        return self

    def learn_one(self, x: Bag, y: Hashable, w: float = 1.0) -> None:
        """river's interface: learn one mapping from terms to their counts."""
        if not hasattr(self, "columns_"):
            self.columns_: dict[Hashable, int] = {}
        for term in x:
            self.columns_.setdefault(term, len(self.columns_))
        self.partial_fit(self._row(x), [y], sample_weight=[w])

    def predict_proba_one(self, x: Bag) -> dict[Hashable, float]:
        """river's interface: the probability of each class, or nothing before the first example."""
        if not hasattr(self, "classes_"):
            return {}
        return dict(zip(self.classes_.tolist(), self.predict_proba(self._row(x))[0].tolist(), strict=True))

    def predict_one(self, x: Bag) -> Hashable:
        """river's interface: the likeliest class, or None before the first example."""
        proba = self.predict_proba_one(x)
        return max(proba, key=proba.__getitem__, default=None)

    def _row(self, x: Bag) -> Matrix:
        columns = getattr(self, "columns_", {})
        known = [term for term in x if term in columns]
        entries = [float(x[term]) for term in known], [columns[term] for term in known], [0, len(known)]
        return sparse.csr_array(entries, shape=(1, _BAG_WIDTH))

    def _fit(self, X: Matrix, marks: np.ndarray, weights: np.ndarray) -> None:
        self.tally_ = Tally(marks.shape[1])
        self.tally_.add(X, marks, weights)

    def _held_out(self, X: Matrix, marks: np.ndarray, weights: np.ndarray) -> np.ndarray:
        proba = np.empty(marks.shape)
        step = max(1, _CELLS_AT_ONCE * len(marks) // max(1, X.nnz * marks.shape[1]))
        for start in range(0, len(marks), step):
            rows = slice(start, start + step)
            local, cells, holders = self.tally_.look_up(X[rows])
            owners = np.repeat(np.arange(local.shape[0]), np.diff(local.indptr))
            worth = marks[rows] * weights[rows, None]
            proba[rows] = self._left_out(
                sparse.csr_array((local.data, np.arange(local.nnz), local.indptr), shape=(len(worth), local.nnz)),
                cells[local.indices] - worth[owners] * local.data[:, None],
                holders[local.indices] - weights[rows][owners],
                worth,
                weights[rows],
            )
        return proba

    def _left_out(
        self, X: Matrix, cells: np.ndarray, holders: np.ndarray, worth: np.ndarray, weights: np.ndarray
    ) -> np.ndarray:
        """Each row's probabilities without itself.

        Every entry of `X` has a column of its own, whose `cells` and `holders` already lack that entry's row.
        `worth` is what each row added to the size of each class.
        """
        raise NotImplementedError

    def _checked(self, X: Any, reset: bool = False) -> Matrix:
        X = super()._checked(X, reset)
        X = X if sparse.issparse(X) else sparse.csr_array(X)
        if X.data.min(initial=0) < 0:
            raise ClassifierError(f"Negative values in data: {type(self).__name__} needs term counts.")
        return X

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        tags.classifier_tags.poor_score = True  # on scikit-learn's test points, which are not counts
        return tags
