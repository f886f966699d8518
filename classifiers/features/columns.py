"""Narrowing a term matrix to the columns that matter, at a cost that does not grow with its width."""

import numpy as np
from scipy import sparse

from classifiers.members.targets import Matrix


def occurring(X: Matrix) -> tuple[np.ndarray, Matrix]:
    """The columns that are not empty, and `X` without the others."""
    if X.nnz * 50 < X.shape[1]:
        terms, columns = np.unique(X.indices, return_inverse=True)
    else:  # marking every column is quicker than sorting this many entries
        numbers = np.zeros(X.shape[1], np.int32)
        numbers[X.indices] = 1
        terms = np.flatnonzero(numbers)
        numbers[terms] = np.arange(len(terms))
        columns = numbers[X.indices]
    return terms, _matrix(X.data, columns, X.indptr, len(terms))


def locate(wanted: np.ndarray, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each of `wanted` is, or would go, among the ascending `terms`, and whether it is there."""
    at = np.searchsorted(terms, wanted)
    known = at < len(terms)
    known[known] = terms[at[known]] == wanted[known]
    return at, known


def restricted(X: Matrix, terms: np.ndarray) -> Matrix:
    """A copy of `X` with only these ascending columns. With none it has one empty column, as estimators need one."""
    at, known = locate(X.indices, terms)
    return _matrix(X.data[known], at[known], np.append(0, np.cumsum(known))[X.indptr], max(1, len(terms)))


def _matrix(data: np.ndarray, columns: np.ndarray, starts: np.ndarray, width: int) -> Matrix:
    entries = data, columns.astype(np.int32), starts.astype(np.int32)  # liblinear and the trees take no other type
    return sparse.csr_array(entries, shape=(len(starts) - 1, width))
