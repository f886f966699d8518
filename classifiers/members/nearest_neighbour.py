"""The nearest neighbour rule (Li 1998, section 3.3.2)."""

import numpy as np

from classifiers.members.base import Classifier
from classifiers.members.neighbourhood import Neighbourhood
from classifiers.members.targets import Matrix, softmax

_RUNNERS_UP = 20


class NearestNeighbour(Classifier):
    """Picks the class of the training document with the largest cosine, over TF-IDF weights.

    To rank the other classes too, probabilities are a softmax of each class's best cosine at this `temperature`.
    A tie, or a document with no known term, goes to the larger class.

    >>> NearestNeighbour().fit([[1, 0], [0, 1]], ["sport", "money"]).predict([[3, 1]]).tolist()
    ['sport']
    """

    def __init__(self, temperature: float = 0.05) -> None:
        self.temperature = temperature

    def _fit(self, X: Matrix, marks: np.ndarray, weights: np.ndarray) -> None:
        self.rows_ = np.flatnonzero(marks.any(axis=1) & (weights > 0))
        self.marks_, self.sizes_ = marks[self.rows_], weights @ marks
        self.neighbourhood_ = Neighbourhood(X[self.rows_], _RUNNERS_UP)

    def _proba(self, X: Matrix) -> np.ndarray:
        return self._ranked(*self.neighbourhood_.around(X))

    def _held_out(self, X: Matrix, marks: np.ndarray, weights: np.ndarray) -> np.ndarray:
        model = NearestNeighbour(self.temperature).fit(X, marks, weights)  # so that row numbers are those of X
        cosines, neighbours = model.neighbourhood_.around(X)
        itself = model.rows_[neighbours] == np.arange(len(marks))[:, None]
        return model._ranked(np.where(itself, -np.inf, cosines), neighbours)

    def _ranked(self, cosines: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
        best = np.full((len(cosines), len(self.classes_)), -np.inf)
        for cosine, neighbour in zip(cosines.T, neighbours.T, strict=True):
            best = np.maximum(best, np.where(self.marks_[neighbour], cosine[:, None], -np.inf))
        with np.errstate(divide="ignore"):
            prior = np.log(self.sizes_)
        unrelated = ~(np.isfinite(cosines) & (cosines != 0)).any(axis=1, keepdims=True)
        return softmax(np.where(unrelated, prior, best / self.temperature + 1e-9 * prior))
