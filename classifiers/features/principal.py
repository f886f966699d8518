"""Principal component analysis (Li 1998, section 4.2)."""

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.utils.extmath import randomized_svd

from classifiers.features.base import Transformer
from classifiers.features.weighting import TermWeights
from classifiers.members.targets import Matrix


class PrincipalComponents(Transformer):
    """Projects TF-IDF rows, or vectors, on the fewest axes that keep a share of the `variance`, `limit` at most.

    A truncated solver first finds the leading directions of the sparse matrix, so only that much is ever dense.
    """

    def __init__(self, variance: float = 0.9, limit: int = 700) -> None:
        self.variance = variance
        self.limit = limit

    def _fit(self, X: Matrix, marks: np.ndarray) -> None:
        self.weights_ = TermWeights().fit(X)
        X = self.weights_.transform(X)
        self.mean_ = np.ravel(X.mean(axis=0))
        squares = np.square(X.data if sparse.issparse(X) else X, dtype=float).sum() / X.shape[0]
        total = squares - np.square(self.mean_, dtype=float).sum()
        if total <= 1e-6 * squares:  # every row is the same
            self.axes_ = np.eye(X.shape[1], 1, dtype=X.dtype)
            return
        rank = min(*X.shape, self.limit + 1)  # one direction goes to the mean
        whole = min(X.shape) <= 1.5 * rank  # then a single pass over every direction is exact, and quicker
        spare = min(X.shape) - rank if whole else 10
        directions = randomized_svd(X, rank, n_oversamples=spare, n_iter=0 if whole else 2, random_state=0)[2].T
        analysis = PCA(svd_solver="covariance_eigh").fit(X @ directions)
        kept = np.cumsum(analysis.explained_variance_) * (1 - 1 / X.shape[0]) / total
        count = min(int(np.searchsorted(kept, self.variance - 1e-6)) + 1, self.limit)
        self.axes_ = directions @ analysis.components_[:count].T

    def _transform(self, X: Matrix) -> np.ndarray:
        return self.weights_.transform(X) @ self.axes_ - self.mean_ @ self.axes_
