"""How categories are related, and which of them compete for an article."""

from collections.abc import Sequence

import numpy as np

from classifiers.labels import with_parents


class Family:
    """`lineage[c]` marks category c and its ancestors. Categories that are not of one line are `rivals`."""

    def __init__(self, names: Sequence[str]) -> None:
        itself = np.eye(len(names), dtype=bool)
        self.lineage = with_parents(itself, names)
        self.ancestors = self.lineage & ~itself
        self.rivals = ~(self.lineage | self.lineage.T)
        self.parents = np.flatnonzero(self.ancestors.any(axis=0))

    def closed(self, yes: np.ndarray, no: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """What is in a child is in its parent. What is not in a parent is not in its children."""
        yes = self.raised(yes)
        return yes, (no & ~yes) @ self.lineage.T & ~yes

    def narrowest(self, yes: np.ndarray) -> np.ndarray:
        """Leave out the categories that only follow from a child."""
        return yes & ~(yes @ self.ancestors) if len(self.parents) else yes

    def raised(self, scores: np.ndarray) -> np.ndarray:
        """Lift each parent to its best child."""
        raised = scores.copy()
        for parent in self.parents:
            raised[:, parent] = scores[:, self.lineage[:, parent]].max(axis=1)
        return raised
