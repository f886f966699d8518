"""The subspace method over groups of terms (Li 1998, section 4.4)."""

import numpy as np
from scipy import sparse

from classifiers.features.columns import occurring, restricted
from classifiers.features.term_groups import group_terms
from classifiers.members.base import Classifier
from classifiers.members.subspace import term_weights
from classifiers.members.tally import Tally
from classifiers.members.targets import Matrix, shares


class GroupedSubspace(Classifier):
    """`Subspace`, where each class has an axis for each of its `groups` of terms, which adds up their weights.

    The groups belong to one class's subspace, so this reduction is a classifier, where the others are transformers.
    """

    def __init__(self, groups: int = 30, limit: int = 2000) -> None:
        self.groups = groups
        self.limit = limit

    def _fit(self, X: Matrix, marks: np.ndarray, weights: np.ndarray) -> None:
        presence, tally = sparse.csr_array(X != 0, dtype=np.float32), Tally(marks.shape[1])
        tally.add(presence, marks, weights)
        self.terms_, self.sizes_ = tally.terms, tally.sizes
        presence = restricted(presence, self.terms_)
        worth = term_weights(tally.cells, tally.holders, tally.sizes, tally.documents)
        blocks = []
        for number, members in enumerate(marks.T):
            terms, own = occurring(presence[members & (weights > 0)])
            cells = worth[terms, number], (terms, group_terms(own, self.groups, self.limit))
            blocks.append(sparse.csr_array(cells, shape=(presence.shape[1], self.groups)))
        self.axes_ = sparse.hstack(blocks, format="csr")

    def _proba(self, X: Matrix) -> np.ndarray:
        projection = restricted(sparse.csr_array(X != 0, dtype=np.float32), self.terms_) @ self.axes_
        by_class = np.repeat(np.eye(len(self.classes_)), self.groups, axis=0)
        return shares(projection.power(2) @ by_class, self.sizes_)
