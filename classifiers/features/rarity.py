"""Comparing texts by the words that they share, rare words counting most."""

import numpy as np
from scipy.sparse import csr_array


class Rarity:
    """Inverse document frequencies of a stream, given as counts with hashed columns."""

    def __init__(self, stream: csr_array) -> None:
        self._size = stream.shape[0]
        columns, frequencies = np.unique(stream.indices, return_counts=True)
        self._columns = np.append(columns, stream.shape[1])  # an end mark for words beyond the last one seen
        self._frequencies = np.append(frequencies, 0)

    def cosines(self, left: csr_array, right: csr_array) -> np.ndarray:
        """Return the TF-IDF cosine of each left row with each right row."""
        columns, (left, right) = narrow(left, right)
        places = np.searchsorted(self._columns, columns)
        frequencies = np.where(self._columns[places] == columns, self._frequencies[places], 0)
        weights = np.log((self._size + 2) / (frequencies + 1)).astype(np.float32)
        return (_weigh(left, weights) @ _weigh(right, weights).T).toarray()


def narrow(*matrices: csr_array) -> tuple[np.ndarray, list[csr_array]]:
    """Keep only the columns in use, since a product costs time for each of the millions of empty ones."""
    columns, places = np.unique(np.concatenate([each.indices for each in matrices]), return_inverse=True)
    parts = np.split(places, np.cumsum([each.nnz for each in matrices[:-1]]))
    return columns, [
        csr_array((each.data, part, each.indptr), shape=(each.shape[0], len(columns)))
        for each, part in zip(matrices, parts, strict=True)
    ]


def _weigh(counts: csr_array, weights: np.ndarray) -> csr_array:
    values = (1 + np.log(counts.data)) * weights[counts.indices]
    rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    lengths = np.sqrt(np.bincount(rows, values**2)).astype(np.float32)
    return csr_array((values / lengths[rows], counts.indices, counts.indptr), shape=counts.shape)
