"""The linear subspace method (Li 1998, section 3.3.5)."""

from typing import Any

import numpy as np

from classifiers.members.incremental import Incremental
from classifiers.members.tally import RESIDUE, settled
from classifiers.members.targets import Matrix, shares


def term_weights(
    cells: np.ndarray, holders: np.ndarray, sizes: np.ndarray, documents: np.ndarray | float
) -> np.ndarray:
    """CLASSFREQ / log2(DOCFREQ + 1): the shares of a class's documents, and of all documents, that hold the term."""
    class_frequency = cells / np.maximum(sizes, RESIDUE)
    document_frequency = np.maximum(holders, RESIDUE) / np.maximum(documents, RESIDUE)
    return class_frequency / np.log2(document_frequency + 1)[:, None]


class Subspace(Incremental):
    """Picks the class on whose weighted terms the document's binary term vector has the longest projection.

    A class's probability is its share of the squared lengths. A document with no known term gets the class sizes.

    >>> model = Subspace().fit([[1, 1, 0], [0, 1, 1]], ["sport", "money"])
    >>> model.predict([[5, 1, 0]]).tolist()
    ['sport']
    """

    def _proba(self, X: Matrix) -> np.ndarray:
        tally = self.tally_
        local, cells, holders = tally.look_up(X)
        return shares(local @ term_weights(cells, holders, tally.sizes, tally.documents) ** 2, tally.sizes)

    def _left_out(
        self, X: Matrix, cells: np.ndarray, holders: np.ndarray, worth: np.ndarray, weights: np.ndarray
    ) -> np.ndarray:
        sizes, entries = settled(self.tally_.sizes - worth), np.diff(X.indptr)
        documents = np.repeat(self.tally_.documents - weights, entries)
        return shares(
            X @ term_weights(settled(cells), holders, np.repeat(sizes, entries, axis=0), documents) ** 2, sizes
        )

    def _checked(self, X: Any, reset: bool = False) -> Matrix:
        return super()._checked(X, reset).sign()
