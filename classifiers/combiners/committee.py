"""What voting, dynamic selection and adaptive combination share."""

from collections.abc import Sequence

import numpy as np
from sklearn.base import clone

from classifiers.errors import ClassifierError
from classifiers.members.base import Classifier
from classifiers.members.neighbourhood import Neighbourhood
from classifiers.members.targets import Matrix

TIE_BREAK = 1e-9  # enough to order equal scores, and too little to change any other order


class Committee(Classifier):
    """Fits a copy of each of `members` on the same rows."""

    def __init__(self, members: Sequence[Classifier]) -> None:
        self.members = members

    def _fit(self, X: Matrix, marks: np.ndarray, weights: np.ndarray) -> None:
        if not self.members:
            raise ClassifierError(f"{type(self).__name__} needs at least one member.")
        self.members_ = [clone(member).fit(X, marks, weights) for member in self.members]

    def _opinions(self, X: Matrix) -> np.ndarray:
        """Probabilities by member, row and class."""
        return np.array([member.predict_proba(X) for member in self.members_])


class LocalCommittee(Committee):
    """A committee that looks at how its members did, held out, on a document's nearest training `neighbours`."""

    def __init__(self, members: Sequence[Classifier], neighbours: int = 20) -> None:
        self.members = members
        self.neighbours = neighbours

    def _fit(self, X: Matrix, marks: np.ndarray, weights: np.ndarray) -> None:
        super()._fit(X, marks, weights)
        held_out = np.array([member.held_out_proba(X, marks, weights) for member in self.members_])
        rows = np.flatnonzero(marks.any(axis=1) & (weights > 0))
        self.record_ = self._record(held_out[:, rows], marks[rows]) * weights[rows, None]
        self.neighbourhood_ = Neighbourhood(X[rows], self.neighbours)

    def _record(self, held_out: np.ndarray, marks: np.ndarray) -> np.ndarray:
        """What to remember of each training row."""
        raise NotImplementedError

    def _local_record(self, X: Matrix) -> np.ndarray:
        """For each row, the sum of its neighbours' records, each weighted by its cosine."""
        cosines, neighbours = self.neighbourhood_.around(X)
        total = np.zeros((X.shape[0], self.record_.shape[1]))
        for cosine, neighbour in zip(np.maximum(cosines, 0).T, neighbours.T, strict=True):
            total += cosine[:, None] * self.record_[neighbour]
        return total
