"""Finding the training documents that are most like a given one."""

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.neighbors import NearestNeighbors

from classifiers.features.weighting import TermWeights
from classifiers.members.targets import Matrix

_MEGABYTES_AT_ONCE = 32


class Neighbourhood:
    """The `size` nearest rows of `X`, by the cosine of their TF-IDF weights or of their vectors."""

    def __init__(self, X: Matrix, size: int) -> None:
        self.size = min(size, X.shape[0])
        self.weights = TermWeights().fit(X)
        self.points = self._points(X)

    def around(self, X: Matrix) -> tuple[np.ndarray, np.ndarray]:
        """For each row, its neighbours' cosines and row numbers, nearest first."""
        search = NearestNeighbors(n_neighbors=self.size, metric="cosine", algorithm="brute").fit(self.points)
        with config_context(working_memory=_MEGABYTES_AT_ONCE):
            distances, rows = search.kneighbors(self._points(X))
        return 1 - distances.astype(float), rows

    def _points(self, X: Matrix) -> Matrix:
        points = self.weights.transform(X)
        if points.shape[1] == 1 and not sparse.issparse(points):  # on one axis, a cosine would see only the sign
            return np.column_stack([points, np.ones(len(points))])
        return points
