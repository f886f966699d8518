"""What the members' held-out scores say about how far to trust each of them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from classifiers.sorter.curves import chance, ramp
from classifiers.sorter.lessons import Lessons
from classifiers.sorter.names import SMALLEST_STREAM

_STEADY, _STEADY_BIAS = 5.0, 0.5  # what it costs to leave the prior weights, and the shared bias
_ENOUGH = 15.0  # the examples of a category at which its record gets half of the trust
_FAIR, _UNFAIR = 0.15, 0.3  # Kolmogorov-Smirnov distances
_HOPELESS = 6.0  # a category this far behind a rival teaches nothing
_LENIENCE = 0.3  # precision and recall balance best a little below even odds


@dataclass(frozen=True)
class Merit:
    """The best fit to the examples: a weight for each member, a bias for each category, and the cost of trailing a
    rival. `trust` is how far, from 0 to 1 for each category, that fit should replace the prior weights.
    """

    weights: np.ndarray
    biases: np.ndarray
    rivalry: np.ndarray
    trust: np.ndarray
    rivals: np.ndarray

    @classmethod
    def unknown(cls, members: int, categories: int) -> Self:
        return cls(np.zeros(members), np.zeros(categories), np.zeros(1), np.zeros(categories), np.zeros((0, 0), bool))

    @classmethod
    def of(cls, held_out: np.ndarray, lessons: Lessons, rivals: np.ndarray, prior: np.ndarray, fairness: float) -> Self:
        """Logistic regression on the members' `held_out` log-odds, with no weight below zero."""
        members, counts = len(held_out), lessons.yes.sum(axis=0)
        worth = (counts + lessons.known.sum(axis=0) / 100) * (counts > 0)
        trust = fairness * worth**2 / (worth**2 + _ENOUGH**2)
        if not trust.any():
            return cls.unknown(members, len(counts))
        weights = start = np.append(0.7 * prior, 0)
        for _ in range(2):  # who trails whom depends on the weights
            behind = trailing(np.tensordot(weights[:-1].astype(np.float32), held_out, 1), rivals)
            rows, columns = np.nonzero(lessons.known & (counts > 0) & (lessons.yes | (behind < _HOPELESS)))
            features = np.vstack([held_out[:, rows, columns], -behind[rows, columns]])
            weights, biases = _logistic(features, lessons.yes[rows, columns], columns, len(counts), start)
        return cls(weights[:-1], biases + _LENIENCE, weights[-1:], trust, rivals)


def _logistic(
    features: np.ndarray, yes: np.ndarray, groups: np.ndarray, count: int, start: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Weights of no less than zero, held near `start`, and a bias for each of `count` groups, held near one another."""
    from scipy.optimize import minimize

    size, means = len(start), features.mean(axis=1)
    features = features - means[:, None]
    spread = np.r_[features.std(axis=1) + 1, 1, np.sqrt((np.bincount(groups, yes, count) + 5) / (yes.sum() + 5))]
    anchor = np.r_[start, np.zeros(count + 1)]
    steadiness = np.r_[np.full(size, _STEADY), 0.01, np.full(count, _STEADY_BIAS)]

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        values = scaled / spread  # the search is quicker when every unknown has about the same effect
        odds = values[:size] @ features + values[size] + values[size + 1 :][groups]
        wrong = chance(odds) - yes
        cost = (np.logaddexp(0, odds) - yes * odds).sum() + steadiness @ (values - anchor) ** 2
        slopes = np.r_[features @ wrong, wrong.sum(), np.bincount(groups, wrong, count)]
        return cost, (slopes + 2 * steadiness * (values - anchor)) / spread

    bounds = [(0, None)] * size + [(None, None)] * (count + 1)
    values = minimize(loss, anchor * spread, method="L-BFGS-B", jac=True, bounds=bounds, tol=1e-7).x / spread
    return values[:size], values[size] + values[size + 1 :] - values[:size] @ means


def trailing(odds: np.ndarray, rivals: np.ndarray) -> np.ndarray:
    """How far each score is below that of its best rival, or zero."""
    behind = np.zeros_like(odds)
    for column, others in enumerate(rivals):
        behind[:, column] = odds[:, others].max(axis=1, initial=-np.inf) - odds[:, column]
    return np.maximum(behind, 0)


def fairness(on_examples: np.ndarray, on_stream: np.ndarray) -> float:
    """From 0 to 1: how much the examples look like a fair sample of the stream, by one member's log-odds on both.

    Corrections crowd around the cut, and favourites leave out the news that belongs nowhere. Weights fitted to either
    would be wrong for the stream, however many there are.
    """
    if len(on_stream) < SMALLEST_STREAM:
        return 1.0
    gaps = []
    for examples, stream in zip(_profile(on_examples), _profile(on_stream), strict=True):
        marks = np.quantile(stream, np.linspace(0.05, 0.95, 19))
        gaps.append(np.abs((examples[:, None] <= marks).mean(axis=0) - (stream[:, None] <= marks).mean(axis=0)).max())
    return float(ramp(max(gaps), _UNFAIR, _FAIR))


def rightness(odds: np.ndarray, lessons: Lessons) -> np.ndarray:
    """For each member and example, the chance that it puts the right categories above the wrong ones."""
    worst_yes = np.where(lessons.yes.any(axis=1), np.where(lessons.yes, odds, np.inf).min(axis=-1, initial=np.inf), 0)
    best_no = np.where(lessons.no, odds, -np.inf).max(axis=-1, initial=-np.inf)
    return chance(worst_yes - np.where(lessons.yes.any(axis=1), np.maximum(best_no, 0), best_no)).astype(np.float32)


def _profile(odds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's best log-odds, and how sure it is."""
    return odds.max(axis=1), np.abs(odds).min(axis=1)
