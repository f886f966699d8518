"""Choosing the articles whose answers would teach most."""

import numpy as np

from classifiers.sorter.curves import chance

_CANDIDATES = 1000
_SOFTNESS = 0.2  # typical articles teach more than the oddities that sit right on the cut
_SPENT = 0.8  # what is left of a category's claim after a question about it


def most_telling(points: np.ndarray, odds: np.ndarray, taught: np.ndarray, count: int) -> list[int]:
    """Rows in order of use: each is doubtful, like many other doubtful articles, and unlike those asked before it.

    Doubt counts in proportion to a category's size, so that small categories get their turn. `taught` holds the points
    of the examples so far.
    """
    chances = chance(_SOFTNESS * odds)
    doubt = 4 * chances * (1 - chances)
    worth = 1 / ((odds > 0).sum(axis=0) + doubt.sum(axis=0) + 5)
    rows = np.argsort(-(doubt * worth).max(axis=1, initial=0), kind="stable")[: max(_CANDIDATES, count)]
    points, doubt = points[rows], doubt[rows]
    ties = np.maximum(points @ points.T, 0)
    doubt *= 1 - np.minimum((points @ taught.T).max(axis=1, initial=0, keepdims=True), 1)
    unasked, chosen = np.ones(len(rows), bool), []
    for _ in range(min(count, len(rows))):
        gains = doubt * (ties @ doubt) * worth
        best = int(np.where(unasked, gains.sum(axis=1), -1).argmax())
        chosen.append(int(rows[best]))
        unasked[best] = False
        if gains.size:
            worth[gains[best].argmax()] *= _SPENT
        doubt *= 1 - np.minimum(ties[best], 1)[:, None]
    return chosen
