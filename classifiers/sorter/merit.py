"""What the members' held-out scores say about how far to trust each of them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from classifiers.sorter.curves import chance, ramp
from classifiers.sorter.family import Family
from classifiers.sorter.lessons import Lessons

_STEADY, _STEADY_BIAS = 5.0, 1.0
_ENOUGH = 15.0
_FAIR, _UNFAIR = 0.15, 0.3
_LENIENCE = 0.6


@dataclass(frozen=True)
class Merit:
    """The best fit to the examples: a weight for each member, a bias for each category, and the cost of trailing a
    rival. `trust` is how far, from 0 to 1 for each category, that fit should replace the prior weights.
    """

    weights: np.ndarray
    biases: np.ndarray
    rivalry: np.ndarray
    trust: np.ndarray

    @classmethod
    def unknown(cls, members: int, categories: int) -> Self:
        return cls(np.zeros(members), np.zeros(categories), np.zeros(1), np.zeros(categories))

    @classmethod
    def of(cls, held_out: np.ndarray, lessons: Lessons, family: Family, prior: np.ndarray, fairness: float) -> Self:
        """Logistic regression on the members' `held_out` log-odds, with no weight below zero."""
        from scipy.optimize import minimize

        members, counts = len(held_out), lessons.yes.sum(axis=0)
        worth = (counts + lessons.known.sum(axis=0) / 100) * (counts > 0)
        trust = fairness * worth**2 / (worth**2 + _ENOUGH**2)
        if not trust.any():
            return cls.unknown(members, len(counts))
        yes, counted = lessons.yes.astype(np.float32), (lessons.known & (counts > 0)).astype(np.float32)
        start = np.r_[prior, 0, 0, np.zeros(len(counts))]
        steadiness = np.r_[np.full(members + 1, _STEADY), 0.01, np.full(len(counts), _STEADY_BIAS)]

        def loss(values: np.ndarray, features: np.ndarray) -> tuple[float, np.ndarray]:
            weights, shared, own = np.split(values.astype(np.float32), [members + 1, members + 2])
            odds = np.tensordot(weights, features, 1) + shared + own
            wrong = counted * (chance(odds) - yes)
            cost = (counted * (np.logaddexp(0, odds) - yes * odds)).sum(dtype=float)
            slopes = np.r_[np.tensordot(features, wrong, 2), wrong.sum(), wrong.sum(axis=0)]
            return cost + steadiness @ (values - start) ** 2, slopes + 2 * steadiness * (values - start)

        values, bounds = start, [(0, None)] * (members + 1) + [(None, None)] * (len(counts) + 1)
        for _ in range(2):  # who trails whom depends on the weights
            behind = family.behind(np.tensordot(values[:members].astype(np.float32), held_out, 1))
            features = np.concatenate([held_out, -behind[None]])
            values = minimize(loss, values, (features,), "L-BFGS-B", jac=True, bounds=bounds, options={"maxiter": 40}).x
        weights, rivalry, shared, own = np.split(values, [members, members + 1, members + 2])
        return cls(weights, shared + own + _LENIENCE, rivalry, trust)


def fairness(on_examples: np.ndarray, on_stream: np.ndarray) -> float:
    """From 0 to 1: how much the examples look like a fair sample of the stream, by one member's log-odds on both.

    Corrections crowd around the cut, and favourites leave out the news that belongs nowhere. Weights fitted to either
    would be wrong for the stream, however many there are.
    """
    if len(on_stream) < 30:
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
