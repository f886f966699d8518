"""The feed-forward network with two hidden layers (Li 1998, section 3.3.4)."""

import math
import warnings

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from classifiers.features.principal import PrincipalComponents
from classifiers.members.base import Classifier
from classifiers.members.targets import Matrix, dense, shares

_BATCH = 32


def coded_targets(marks: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """1 / sqrt(class size) where a row is in the class, otherwise 0 (equation 3.11)."""
    return marks / np.sqrt(np.where(sizes > 0, sizes, np.inf))


def eigen_weights(points: np.ndarray, units: int) -> np.ndarray:
    """First-layer weights under which each unit sees one leading eigenvector of the input, at unit variance."""
    values, vectors = np.linalg.eigh(np.atleast_2d(np.cov(points, rowvar=False, bias=True)))
    leading = np.flatnonzero(values > 1e-6 * max(values[-1], 1e-6))[::-1][:units]
    return vectors[:, leading] / np.sqrt(values[leading])


class Perceptron(Classifier):
    """Two sigmoid layers and a linear output, trained by back-propagation on the squared error.

    Term counts are first reduced to their principal components. Training makes `epochs` passes, or more if that would
    be fewer than `steps` batches. An output estimates P(class) / sqrt(class size), which gives the probabilities.

    >>> Perceptron().fit([[1, 0], [0, 1]], ["sport", "money"]).predict([[1, 0]]).tolist()
    ['sport']
    """

    def __init__(
        self,
        layers: tuple[int, int] = (128, 128),
        epochs: int = 20,
        steps: int = 300,
        random_state: int = 0,
    ) -> None:
        self.layers = layers
        self.epochs = epochs
        self.steps = steps
        self.random_state = random_state

    def _fit(self, X: Matrix, marks: np.ndarray, weights: np.ndarray) -> None:
        X, marks, weights = X[weights > 0], marks[weights > 0], weights[weights > 0]
        self.principal_ = PrincipalComponents().fit(X) if sparse.issparse(X) else None
        points = self._points(X)
        self.sizes_, self.centre_ = weights @ marks, points.mean(axis=0)
        # Constant factors give inputs and targets a size that suits one learning rate, whatever the data.
        self.scale_ = float(np.sqrt(points.var(axis=0).mean())) or 1.0
        self.gain_ = math.sqrt(self.sizes_[self.sizes_ > 0].mean())
        points = (points - self.centre_) / self.scale_
        targets = (coded_targets(marks, self.sizes_) * self.gain_).astype(points.dtype)
        targets = targets if targets.shape[1] > 1 else targets.ravel()

        epochs = max(self.epochs, math.ceil(self.steps / math.ceil(len(points) / _BATCH)))
        network = MLPRegressor(
            hidden_layer_sizes=self.layers,
            activation="logistic",
            batch_size=min(_BATCH, len(points)),
            alpha=0.01,
            max_iter=epochs,
            n_iter_no_change=epochs,
            warm_start=True,
            random_state=self.random_state,
        )
        network.partial_fit(points[:_BATCH], targets[:_BATCH])  # makes the weights, so that they can be set
        start = eigen_weights(points, self.layers[0])
        network.coefs_[0][:, : start.shape[1]] = start
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            network.fit(points, targets, sample_weight=weights)
        self.network_ = network

    def _proba(self, X: Matrix) -> np.ndarray:
        points = (self._points(X) - self.centre_) / self.scale_
        outputs = self.network_.predict(points).reshape(len(points), -1).astype(float)
        estimates = outputs * np.sqrt(self.sizes_) / self.gain_
        return shares(np.logaddexp(0, 20 * estimates) * (self.sizes_ > 0))  # a soft floor at zero keeps the order

    def _points(self, X: Matrix) -> np.ndarray:
        return self.principal_.transform(X) if self.principal_ else dense(X)
