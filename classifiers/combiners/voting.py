"""Simple voting (Li 1998, section 3.4.1)."""

import numpy as np

from classifiers.combiners.committee import TIE_BREAK, Committee
from classifiers.members.targets import Matrix, one_hot, shares


class Voting(Committee):
    """Picks the class that most members pick. A tie goes to the larger mean probability."""

    def _proba(self, X: Matrix) -> np.ndarray:
        opinions = self._opinions(X)
        return shares(sum(map(one_hot, opinions)) + TIE_BREAK * opinions.mean(axis=0))
