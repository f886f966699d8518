"""Where a category ends and the rest of the news begins."""

import numpy as np

from classifiers.sorter.curves import ramp
from classifiers.sorter.space import Space
from classifiers.sorter.window import Window

_CUT = 0.425
_BACKGROUND, _BEST = 0.035, 0.01
_SHARPNESS = 22.0
_SIZE_PULL, _SMALL = 0.072, 8.9
_NEIGHBOUR_PULL = 0.19
_PASSES = 4
_BY_WORDS = 0.12


class Cut:
    """Places each category's cut part of the way from the window's background score to its best matches."""

    SLOPE = 12.0

    def __init__(self, window: Window, space: Space, rivals: np.ndarray) -> None:
        self._window, self._rivals = window, rivals.astype(np.float32)
        self._contest = self._rivals + np.eye(len(rivals), dtype=np.float32)
        if space.of_words:  # by words, a typical member is further from the best matches
            self._level = np.full(len(rivals), _CUT - _BY_WORDS, np.float32)
        else:  # if a name is what the whole stream has in common, its background belongs there too
            shared = window.reading.likeness.sum(axis=0) / (len(window) + 10) / (np.linalg.norm(space.centre) + 1e-6)
            self._level = _CUT - 0.5 * ramp(shared, 0.45, 0.6)

    def odds(self, scores: np.ndarray, common: np.ndarray, stricter: float) -> np.ndarray:
        """Log-odds from the scores of the `common` categories.

        The cut is higher for a small category, and gives way to what an article's neighbours seem to be. Both are
        judged from the articles that pass it by `stricter`.
        """
        size, ranked = len(scores), np.sort(scores, axis=0)
        background, best = ranked[int(_BACKGROUND * size)], ranked[-max(3, int(_BEST * size)) :].mean(axis=0)
        margins = plain = np.where(common, (scores - background) / (best - background + 1e-6) - self._level, -2)
        for _ in range(_PASSES):
            shares = self.shares(_SHARPNESS * (margins - stricter))
            near = self._window.around(shares)
            by_size = np.log(10 * (shares.mean(axis=0) + 0.003 + _SMALL / size))
            margins = plain + _SIZE_PULL * by_size + _NEIGHBOUR_PULL * (near - np.maximum(1 - near @ self._contest, 0))
        return self.SLOPE * margins

    def shares(self, odds: np.ndarray) -> np.ndarray:
        """Each category's chance against its rivals, and against being in none."""
        grown = np.exp(np.clip(odds, -40, 80))
        return grown / (1 + grown @ self._contest)

    def contested(self, odds: np.ndarray) -> np.ndarray:
        """`shares`, as log-odds."""
        return odds - np.log1p(np.exp(np.clip(odds, -40, 80)) @ self._rivals)
