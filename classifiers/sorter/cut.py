"""Where a category ends and the rest of the news begins."""

import numpy as np

from classifiers.sorter.curves import ramp
from classifiers.sorter.sections import Sections
from classifiers.sorter.space import Space
from classifiers.sorter.window import Window

_BACKGROUND, _BEST = 0.035, 0.01  # the shares of the window that set the two ends of the scale

# Places on, and moves along, that scale from 0 to 1.
_CUT = 0.42
_BY_WORDS = 0.12  # by words, a typical member is further from the best matches
_SIZE_PULL, _SMALL, _LARGE = 0.082, 8.9, 0.21  # a category counts as at least so many articles, at most this share
_NEIGHBOUR_PULL = 0.21
_EASING, _EASED_FROM = 0.38, 0.58  # for the share of the news that the categories cover
_ASTRAY, _OUTDONE = 7.0, 0.09  # for a section's lead in cosine

_TAKEN, _RELATED = 0.01, 0.07  # the lead at which a section has taken a category over; more for a related one
_SHARPNESS = 22.0
_PASSES = 4


class Cut:
    """Places each category's cut part of the way from the window's background score to its best matches."""

    SLOPE = 12.0

    def __init__(self, window: Window, space: Space, sections: Sections, rivals: np.ndarray) -> None:
        self._window, self._rivals = window, rivals.astype(np.float32)
        self._contest = self._rivals + np.eye(len(rivals), dtype=np.float32)
        self._sections, self._to_sections = sections, window.points @ sections.vectors.T
        self._level = _CUT - _BY_WORDS if space.of_words else _CUT + self._allowance(space)

    def astray(self, members: np.ndarray) -> np.ndarray:
        """Whether each category's `members`, taken together, are better described by a broad section."""
        members = members / (members.sum(axis=0) + 1e-6)
        by_section = self._sections.best(members.T @ self._to_sections, _RELATED).diagonal()
        return by_section - (members * self._window.reading.closeness).sum(axis=0) > _TAKEN

    def odds(self, scores: np.ndarray, common: np.ndarray, stricter: float) -> np.ndarray:
        """Log-odds from the scores of the `common` categories.

        The cut is higher for a small category, and gives way to what an article's neighbours seem to be. Both are
        judged from the articles that pass it by `stricter`, a margin that eases when the categories cover most news.
        """
        size, ranked = len(scores), np.sort(scores, axis=0)
        background, best = ranked[int(_BACKGROUND * size)], ranked[-max(3, int(_BEST * size)) :].mean(axis=0)
        margins = plain = np.where(common, (scores - background) / (best - background + 1e-6) - self._level, -2)
        for _ in range(_PASSES):
            shares = self.shares(_SHARPNESS * (margins - stricter))
            near = self._window.around(shares)
            by_size = np.log(10 * (np.minimum(shares.mean(axis=0), _LARGE) + 0.003 + _SMALL / size))
            by_neighbours = near - np.maximum(1 - near @ self._contest, 0)
            covered = np.minimum(shares.sum(axis=1), 1).mean() if stricter else 0
            margins = (
                plain + _SIZE_PULL * by_size + _NEIGHBOUR_PULL * by_neighbours + _EASING * max(0, covered - _EASED_FROM)
            )
        return self.SLOPE * margins

    def _allowance(self, space: Space) -> np.ndarray:
        """The cut is lower if a name is what the whole stream has in common, since the background then belongs too.

        Otherwise it is higher in a neighbourhood that a broad section describes much better than any name does.
        """
        window, reading = self._window, self._window.reading
        shared = reading.likeness.sum(axis=0) / (len(window) + 10) / (np.linalg.norm(space.centre) + 1e-6)
        by_section, by_name = (window.smoothed(each, 0.6, hops=3) for each in (self._to_sections, reading.closeness))
        lead = self._sections.best(by_section) - by_name.max(axis=1, keepdims=True)
        outdone = np.maximum(lead - _OUTDONE, 0) * reading.present
        return _ASTRAY * outdone * ramp(shared, 0.45, 0.35) - 0.5 * ramp(shared, 0.45, 0.6)

    def shares(self, odds: np.ndarray) -> np.ndarray:
        """Each category's chance against its rivals, and against being in none."""
        grown = np.exp(np.clip(odds, -40, 80))
        return grown / (1 + grown @ self._contest)

    def contested(self, odds: np.ndarray) -> np.ndarray:
        """`shares`, as log-odds."""
        return odds - np.log1p(np.exp(np.clip(odds, -40, 80)) @ self._rivals)
