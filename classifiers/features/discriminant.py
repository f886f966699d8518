"""Linear and orthonormal discriminant analysis (Li 1998, section 4.3; Okada and Tomita 1985)."""

from typing import Any, Self

import numpy as np
from scipy.linalg import cholesky, eigh, solve_triangular
from sklearn.base import BaseEstimator
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from classifiers.features.base import Transformer
from classifiers.features.principal import PrincipalComponents
from classifiers.members.targets import Matrix, examples


class Discriminant(Transformer):
    """Projects on the axes that best separate the classes: by default, one fewer than there are classes.

    Text has more terms than documents, so its within-class scatter is singular. The analysis therefore runs on the
    principal components that keep this share of the `variance`, and `ridge` times their mean variance is added to the
    scatter's diagonal.
    """

    SUPERVISED = True

    def __init__(self, components: int | None = None, variance: float = 0.9, ridge: float = 1.0) -> None:
        self.components = components
        self.variance = variance
        self.ridge = ridge

    def _fit(self, X: Matrix, marks: np.ndarray) -> None:
        rows, classes = examples(marks)
        principal = PrincipalComponents(self.variance).fit(X)
        points = principal.transform(X)[rows].astype(float)
        wanted = self.components or len(set(classes)) - 1
        if len(set(classes)) > 1 and points.var(axis=0).any():
            axes = self._axes(points, classes, self.ridge * points.var(axis=0).mean(), min(wanted, points.shape[1]))
            principal.axes_ = principal.axes_ @ axes
        self.projection_ = principal

    def _transform(self, X: Matrix) -> np.ndarray:
        return self.projection_.transform(X)

    def _axes(self, points: np.ndarray, classes: np.ndarray, ridge: float, count: int) -> np.ndarray:
        raise NotImplementedError


class LinearDiscriminant(Discriminant):
    """LDA: uncorrelated axes, never more than one fewer than there are classes."""

    def _axes(self, points: np.ndarray, classes: np.ndarray, ridge: float, count: int) -> np.ndarray:
        most = len(set(classes)) - 1
        if len(classes) == most + 1:  # scikit-learn wants more rows than classes; doubling them changes no scatter
            points, classes = np.tile(points, (2, 1)), np.tile(classes, 2)
        analysis = LinearDiscriminantAnalysis(solver="eigen", covariance_estimator=_RidgedScatter(ridge))
        return analysis.fit(points, classes).scalings_[:, : min(count, most)]


class OrthonormalDiscriminant(Discriminant):
    """ODA: each axis has the best Fisher ratio of those at right angles to the axes before it.

    `components` may be as large as the number of dimensions.
    """

    def _axes(self, points: np.ndarray, classes: np.ndarray, ridge: float, count: int) -> np.ndarray:
        _, index, sizes = np.unique(classes, return_inverse=True, return_counts=True)
        means = np.array([points[index == each].mean(axis=0) for each in range(len(sizes))])
        root = cholesky(_RidgedScatter(ridge).fit(points - means[index]).covariance_, lower=True)
        # Whitened by `root`, the ratio is the squared length of the class means' projection, so a small
        # eigenproblem finds the best axis once the directions that earlier axes forbid are projected out.
        spread = solve_triangular(root, (means - points.mean(axis=0)).T * np.sqrt(sizes), lower=True)
        axes, forbidden = np.zeros((2, points.shape[1], count))
        noise = 1e-16 * np.square(spread).sum()
        for number in range(count):
            values, vectors = eigh(spread.T @ spread)
            if values[-1] > noise:
                axis = solve_triangular(root.T, spread @ vectors[:, -1])
            else:  # nothing separates the classes any further, so any new direction is as good as another
                axis = np.eye(len(axes))[np.square(axes).sum(axis=1).argmin()]
            axes[:, number] = _orthonormal(axis, axes)
            forbidden[:, number] = _orthonormal(solve_triangular(root, axes[:, number], lower=True), forbidden)
            spread -= np.outer(forbidden[:, number], forbidden[:, number] @ spread)
        return axes


class _RidgedScatter(BaseEstimator):
    def __init__(self, ridge: float) -> None:
        self.ridge = ridge

    def fit(self, X: np.ndarray, y: Any = None) -> Self:
        centred = X - X.mean(axis=0)
        self.covariance_ = centred.T @ centred / len(X) + self.ridge * np.eye(X.shape[1])
        return self


def _orthonormal(vector: np.ndarray, basis: np.ndarray) -> np.ndarray:
    vector = vector - basis @ (basis.T @ vector)
    return vector / np.linalg.norm(vector)
