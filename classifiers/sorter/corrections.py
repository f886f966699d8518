"""Bending the stream's scores to agree with the reader's examples."""

import numpy as np

from classifiers.sorter.curves import chance
from classifiers.sorter.lessons import Lessons

_EVERYWHERE, _BROAD, _LOCAL, _ONE_OFF = 0.5, 6.0, 5.0, 1.0  # the kernel's parts, in squared log-odds
_YES_WEIGHT = 2.0  # readers see what is misfiled more often than what is missed
_FARTHEST = 12.0
_STEPS = 8


class Corrections:
    """A Gaussian-process classifier whose prior mean is the score that an article would have had anyway.

    Corrections are a biased sample, as all of them are mistakes, and a model trained on them alone is worse than none.
    Here an example pulls only as hard as it is still wrong: a little on the whole category, more on related articles,
    and most on its close neighbours. `rows` are the examples' places among `points`.
    """

    def __init__(self, points: np.ndarray, rows: np.ndarray, lessons: Lessons) -> None:
        self._rows, self._yes = rows, lessons.yes.astype(np.float32)
        self._weights = (lessons.known * np.where(lessons.yes, _YES_WEIGHT, 1)).astype(np.float32)
        cosines = np.maximum(points @ points[rows].T, 0)
        self._reach = _EVERYWHERE + cosines * (_BROAD + _LOCAL * cosines * cosines)
        itself = np.eye(len(rows), dtype=np.float32)
        self._among = self._reach[rows] + _ONE_OFF * itself
        self._step = np.linalg.inv(itself + self._among * (_YES_WEIGHT / 4))  # Newton's, at the steepest slope

    def applied(self, odds: np.ndarray) -> np.ndarray:
        """Every point's log-odds, given the examples."""
        prior, pulls = np.clip(odds[self._rows], -_FARTHEST, _FARTHEST), np.zeros_like(self._yes)
        for _ in range(_STEPS):
            pulls += self._step @ (self._weights * (self._yes - chance(prior + self._among @ pulls)) - pulls)
        return odds + self._reach @ (pulls * (self._weights > 0))
