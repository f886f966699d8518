"""The member that learns from the unlabelled stream."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from classifiers.sorter.curves import chance
from classifiers.sorter.names import RARE_CUT, RARE_SLOPE, Reading

_COMMON_SLOPE = 6.0
_LIMIT = 9.0
_RIDGE, _STEPS = 0.02, 25
_FOCUS, _FAR = 0.7, 0.003  # how fast the care taken falls away from the cut, and what is left of it
_LENIENCE = 0.3  # precision and recall balance best a little below even odds


@dataclass(frozen=True)
class StreamMember:
    """A linear model that gives any article the score that it would have had in the window.

    It is the name's likeness times `slopes`, which is all that a rare category has, plus what the window adds to that.
    """

    slopes: np.ndarray
    weights: np.ndarray

    @classmethod
    def imitating(cls, reading: Reading, odds: np.ndarray, common: np.ndarray) -> Self:
        """Fit the window's `odds`, most closely where they are near the cut."""
        slopes = np.where(common, _COMMON_SLOPE, RARE_SLOPE).astype(np.float32)
        by_name = slopes * (reading.likeness - RARE_CUT)
        odds = np.clip(odds, -_LIMIT, _LIMIT)
        doubt = chance(_FOCUS * odds)
        care = (doubt * (1 - doubt) + _FAR) * (common | (odds > -4) | (by_name > -4))
        features = np.hstack([reading.points, reading.mentions / 2, np.ones((len(odds), 1), np.float32)])
        return cls(slopes, _ridge(features, odds - by_name, care.astype(np.float32)))

    def odds(self, reading: Reading) -> np.ndarray:
        axes = reading.points.shape[1]
        learnt = reading.points @ self.weights[:axes] + reading.mentions @ self.weights[axes:-1] / 2 + self.weights[-1]
        return self.slopes * (reading.likeness - RARE_CUT) + learnt + _LENIENCE


def _ridge(features: np.ndarray, targets: np.ndarray, care: np.ndarray) -> np.ndarray:
    """Weighted ridge regression of every column at once, by conjugate gradients."""
    residual = features.T @ (care * targets)
    weights, direction, size = np.zeros_like(residual), residual.copy(), (residual**2).sum(axis=0)
    for _ in range(_STEPS):
        image = features.T @ (care * (features @ direction)) + _RIDGE * direction
        step = size / ((direction * image).sum(axis=0) + 1e-12)
        weights += step * direction
        residual -= step * image
        size, before = (residual**2).sum(axis=0), size
        direction = residual + size / (before + 1e-12) * direction
    return weights
