"""Choosing the articles whose answers would teach most."""

import numpy as np

from classifiers.sorter.curves import chance

_CANDIDATES = 1000
_SOFTNESS = 0.5
_POWER = 2
_COVER = 1.0
_SIZE = 1.0
_AIM = 0.0
_SPENT = 0.8


def most_telling(points: np.ndarray, odds: np.ndarray, taught: np.ndarray, count: int) -> list[int]:
    """Rows in order of use: each is doubtful, like many other doubtful articles, and unlike those asked before it.

    Doubt counts in proportion to a category's size, so that small categories get their turn. `taught` holds the points
    of the examples so far.
    """
    chances = chance(_SOFTNESS * (odds - _AIM))
    doubt = 4 * chances * (1 - chances)
    worth = 1 / ((odds > 0).sum(axis=0) + doubt.sum(axis=0) + 5) ** _SIZE
    rows = np.argsort(-(doubt * worth).max(axis=1, initial=0), kind="stable")[: max(_CANDIDATES, count)]
    points, doubt = points[rows], doubt[rows]
    ties = np.maximum(points @ points.T, 0) ** _POWER
    doubt *= 1 - np.minimum((points @ taught.T).max(axis=1, initial=0, keepdims=True), 1) ** _POWER
    unasked, chosen = np.ones(len(rows), bool), []
    for _ in range(min(count, len(rows))):
        gains = doubt * (ties @ doubt) * worth
        best = int(np.where(unasked, gains.sum(axis=1), -1).argmax())
        chosen.append(int(rows[best]))
        unasked[best] = False
        if gains.size:
            worth[gains[best].argmax()] *= _SPENT
        doubt *= 1 - np.minimum(_COVER * ties[best], 1)[:, None]
    return chosen
