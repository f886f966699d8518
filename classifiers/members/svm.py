"""Linear support vector machines, one against the rest (ACL Anthology W02-1026, section 2.2)."""

import warnings

import numpy as np
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from classifiers.features.weighting import TermWeights
from classifiers.members.base import Classifier
from classifiers.members.targets import Matrix, one_hot, softmax

_SLOPE = 3.0  # a document on the margin scores 0.95


class SupportVectors(Classifier):
    """A maximum-margin hyperplane for each class, over TF-IDF weights. The largest signed distance wins.

    A document is also assigned to every other class whose hyperplane it lies above.

    >>> SupportVectors().fit([[1, 0], [0, 1]], ["sport", "money"]).predict([[3, 1]]).tolist()
    ['sport']
    """

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def _fit(self, X: Matrix, marks: np.ndarray, weights: np.ndarray) -> None:
        X, marks, weights = X[weights > 0], marks[weights > 0], weights[weights > 0]
        self.weights_ = TermWeights().fit(X)
        X = self.weights_.transform(X).astype(float)
        self.coef_ = np.zeros((marks.shape[1], X.shape[1]))
        self.intercept_ = np.where(marks.any(axis=0), 1.0, -np.inf)  # for a class with all of the rows, or none
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            for number in np.flatnonzero(marks.any(axis=0) & ~marks.all(axis=0)):
                machine = LinearSVC(C=self.C, dual=True, tol=0.01, random_state=0).fit(X, marks[:, number], weights)
                self.coef_[number], self.intercept_[number] = machine.coef_[0], machine.intercept_[0]

    def _proba(self, X: Matrix) -> np.ndarray:
        return softmax(_SLOPE * self._margins(X))

    def _judge(self, X: Matrix) -> tuple[np.ndarray, np.ndarray]:
        margins = self._margins(X)
        return expit(_SLOPE * margins), (margins > 0) | one_hot(margins)

    def _margins(self, X: Matrix) -> np.ndarray:
        return self.weights_.transform(X) @ self.coef_.T + self.intercept_
