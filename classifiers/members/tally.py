"""Running sums of terms by class, which examples can be added to and taken from."""

import numpy as np

from classifiers.errors import ClassifierError
from classifiers.features.columns import locate, occurring
from classifiers.members.targets import Matrix

RESIDUE = 1e-7  # what rounding may leave of a sum whose parts were all taken away again


def settled(sums: np.ndarray) -> np.ndarray:
    """`sums`, with rounding residue turned to zero."""
    return np.where(sums > RESIDUE, sums, 0)


class Tally:
    """Only terms that occur get a row, so the width of the term matrix costs nothing."""

    def __init__(self, classes: int) -> None:
        self.terms = np.empty(0, np.int64)  # the columns that occur, ascending
        self.cells = np.empty((0, classes))  # the sum of each of those columns in each class
        self.holders = np.empty(0)  # how many documents hold each of those terms
        self.sizes = np.zeros(classes)  # how many documents each class has
        self.lengths = np.zeros(classes)  # the sum of each class's cells
        self.documents = 0.0

    @property
    def nbytes(self) -> int:
        return self.terms.nbytes + self.cells.nbytes + self.holders.nbytes

    def add(self, X: Matrix, marks: np.ndarray, weights: np.ndarray) -> None:
        """Add rows, or with negative weights take them away. A refusal changes nothing."""
        terms, local = occurring(X)
        worth = marks * weights[:, None]
        at, known = locate(terms, self.terms)
        cells = local.T @ worth
        holders = np.bincount(local.indices, np.repeat(weights, np.diff(X.indptr)), len(terms)).astype(float)
        lengths, sizes = self.lengths + cells.sum(axis=0), self.sizes + worth.sum(axis=0)
        cells[known] += self.cells[at[known]]
        holders[known] += self.holders[at[known]]
        if min(cells.min(initial=0), holders.min(initial=0), sizes.min()) < -RESIDUE:
            raise ClassifierError(
                "These rows cannot be unlearnt, as they were not learnt with these labels and weights."
            )

        self.lengths, self.sizes = settled(lengths), settled(sizes)
        self.documents += float(weights.sum())
        cells, holders = settled(cells), settled(holders)
        self.cells[at[known]], self.holders[at[known]] = cells[known], holders[known]
        if not known.all():
            self.terms = np.insert(self.terms, at[~known], terms[~known])
            self.cells = np.insert(self.cells, at[~known], cells[~known], axis=0)
            self.holders = np.insert(self.holders, at[~known], holders[~known])
        if not holders.all():
            kept = self.holders > 0
            self.terms, self.cells, self.holders = self.terms[kept], self.cells[kept], self.holders[kept]

    def widen(self, places: np.ndarray, classes: int) -> None:
        """Make room for more classes. The present ones move to `places`."""
        move = np.eye(classes)[places]
        self.cells, self.sizes, self.lengths = self.cells @ move, self.sizes @ move, self.lengths @ move

    def look_up(self, X: Matrix) -> tuple[Matrix, np.ndarray, np.ndarray]:
        """`X` over just the terms that occur in it, with their cells and holders: zero for a term never learnt."""
        terms, local = occurring(X)
        at, known = locate(terms, self.terms)
        cells, holders = np.zeros((len(terms), len(self.sizes))), np.zeros(len(terms))
        cells[known], holders[known] = self.cells[at[known]], self.holders[at[known]]
        return local, cells, holders
