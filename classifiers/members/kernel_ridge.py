"""Kernel ridge regression on words and sentence vectors together."""

from typing import Self

import numpy as np
from scipy.linalg import lapack

from classifiers.features.weighting import TermWeights
from classifiers.members.targets import Matrix

_ROWS_AT_ONCE = 1000


class KernelRidge:
    """Estimates each class's 0/1 mark from a text's TF-IDF cosine plus a radial kernel on its vector.

    It is the one member that reads both, so unlike the others it takes two inputs. The examples are dealt into blocks
    of at most `block`, whose estimates are averaged: that keeps memory flat, and leave-one-out exact. An example's
    estimate less its row of `own_` is what a fit without it would give.

    >>> from scipy.sparse import csr_array
    >>> counts, vectors = csr_array(np.eye(2)), np.eye(2, dtype=np.float32)
    >>> KernelRidge().fit(counts, vectors, np.eye(2, dtype=bool)).estimate(counts, vectors).argmax(axis=1).tolist()
    [0, 1]
    """

    def __init__(self, ridge: float = 0.6, meaning: float = 0.5, sharpness: float = 2.0, block: int = 4000) -> None:
        self.ridge = ridge
        self.meaning = meaning
        self.sharpness = sharpness
        self.block = block

    def fit(self, counts: Matrix, vectors: np.ndarray, marks: np.ndarray) -> Self:
        """Learn from term counts, unit vectors and a boolean column for each class."""
        self.classes_, self.vectors_, self.weights_ = np.arange(marks.shape[1]), vectors, TermWeights().fit(counts)
        terms, blocks = self.weights_.transform(counts).astype(np.float32), -(-len(marks) // self.block)
        self.means_ = marks.mean(axis=0, dtype=np.float32)
        self.dual_, self.own_ = np.zeros((2, *marks.shape), np.float32)
        for rows in (slice(first, None, blocks) for first in range(blocks)):
            kernel = self._radial(vectors[rows], vectors[rows])
            for part in _parts(len(kernel)):
                kernel[part] += (terms[rows][part] @ terms[rows].T).toarray()
            kernel[np.diag_indices(len(kernel))] += self.ridge / blocks
            factor = lapack.spotrf(kernel.T, lower=True, overwrite_a=True)[0]
            dual = lapack.spotrs(factor, marks[rows] - self.means_, lower=True)[0]
            inverse = lapack.strtri(factor, lower=True, overwrite_c=True)[0]
            self.dual_[rows] = dual / blocks
            self.own_[rows] = (
                dual * (1 / np.einsum("ij,ij->j", inverse, inverse) - self.ridge / blocks)[:, None] / blocks
            )
        self.by_term_ = terms.T @ self.dual_
        return self

    def estimate(self, counts: Matrix, vectors: np.ndarray) -> np.ndarray:
        """Near one for a class that the row is in, and near zero for the others."""
        by_meaning = [self._radial(vectors[part], self.vectors_) @ self.dual_ for part in _parts(len(vectors))]
        return self.weights_.transform(counts) @ self.by_term_ + np.vstack(by_meaning) + self.means_

    def _radial(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        kernel = (self.sharpness * left) @ right.T
        kernel += np.float32(np.log(self.meaning) - self.sharpness)
        return np.exp(kernel, out=kernel)


def _parts(count: int) -> list[slice]:
    return [slice(start, start + _ROWS_AT_ONCE) for start in range(0, count, _ROWS_AT_ONCE)]
