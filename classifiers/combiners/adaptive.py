"""Adaptive classifier combination, ACC (Li 1998, section 3.4.3)."""

import numpy as np

from classifiers.combiners.committee import TIE_BREAK, LocalCommittee
from classifiers.members.targets import Matrix, one_hot, shares


class AdaptiveCombination(LocalCommittee):
    """Picks, among the classes that some member picked, the one with the most support from the neighbours.

    Each neighbour supports its true class with its cosine times every member's held-out probability of that class.
    Where no candidate has support, the members' mean probability decides between them.
    """

    def _record(self, held_out: np.ndarray, marks: np.ndarray) -> np.ndarray:
        return held_out.sum(axis=0) * marks

    def _proba(self, X: Matrix) -> np.ndarray:
        opinions = self._opinions(X)
        candidates, mean = np.any([one_hot(opinion) for opinion in opinions], axis=0), opinions.mean(axis=0)
        return shares(shares(self._local_record(X) * candidates, mean * candidates) + TIE_BREAK * mean)
