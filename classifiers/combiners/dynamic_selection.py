"""Dynamic classifier selection, DCS (Li 1998, section 3.4.2)."""

import numpy as np

from classifiers.combiners.committee import TIE_BREAK, LocalCommittee
from classifiers.members.targets import Matrix


class DynamicSelection(LocalCommittee):
    """Follows the one member with the best cosine-weighted accuracy on the document's neighbours.

    A tie goes to the member that is more accurate on the whole training set.
    """

    def _record(self, held_out: np.ndarray, marks: np.ndarray) -> np.ndarray:
        return np.take_along_axis(marks, held_out.argmax(axis=2).T, axis=1)

    def _proba(self, X: Matrix) -> np.ndarray:
        chosen = (self._local_record(X) + TIE_BREAK * self.record_.mean(axis=0)).argmax(axis=1)
        return self._opinions(X)[chosen, np.arange(len(chosen))]
