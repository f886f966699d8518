"""Finding each category in the unlabelled stream, from its name and whatever examples it has."""

import numpy as np

from classifiers.sorter.corrections import Corrections
from classifiers.sorter.curves import ramp
from classifiers.sorter.cut import Cut
from classifiers.sorter.lessons import Lessons
from classifiers.sorter.names import RARE_CUT, RARE_SLOPE, SMALLEST_STREAM
from classifiers.sorter.window import Window

_ROUNDS = 7
_CORE, _CORE_SHARPNESS = 0.14, 4.0  # a prototype is made of the articles that pass the cut by this margin
_REACH, _LAST_REACH = 0.76, 0.61  # of the smoothing

# The weights in a score, beside 1 for the cosine to the name.
_KEYWORD, _LITERAL = 0.3, 1.0
_PROTOTYPE, _BROAD_GAIN = 0.52, 1.9
_EXAMPLES, _ALONE = 0.25, 0.3  # with and without a name that works
_AGAINST = 0.15  # negative examples, beside 1 for positive ones

_FOCUS, _BROAD_FOCUS, _EXAMPLE_FOCUS = 2.0, 0.62, 0.25  # see `Window.like`; a broad category needs less
_BROAD_SHARE = 0.15  # of the stream
_SCATTERED, _TOGETHER = 0.2, 0.4  # the share of a mention's neighbours that also mention the name
_FEW = 6
_LIKE_EXAMPLES = 0.75
_UNNAMED = -5.0  # the lowest log-odds that a name can give, so that a few examples can overcome them


class Spreading:
    """Grows a prototype for each category, anchored to its name and examples, and scores the window by it.

    `rows` are the places of the `lessons` in the window. A category is `common` if the stream has enough of it to
    learn from. Any other is judged by its name and examples alone, so that it does not fill with near misses.
    The guesses made here are never kept as labels.
    """

    def __init__(self, window: Window, cut: Cut, rows: np.ndarray, lessons: Lessons) -> None:
        self._window, self._cut, self._rows, self._lessons = window, cut, rows, lessons
        self._corrections = Corrections(window.settled, rows, lessons) if len(rows) else None
        reading, named = window.reading, window.reading.present
        self._mentions, self._telling = reading.mentions * named, _telling(window)
        self._by_name = np.maximum(RARE_SLOPE * (reading.likeness - RARE_CUT), _UNNAMED)
        self._seed = reading.closeness * named + self._like_examples(named)
        self.common = named | self._shown()

    def odds(self) -> np.ndarray:
        """Each article's log-odds of being in each category."""
        window, lessons = self._window, self._lessons
        scores = window.smoothed(self._seed + _KEYWORD * (0.4 + 0.6 * self._telling) * self._mentions, _REACH)
        for left in reversed(range(_ROUNDS if self.common.any() else 0)):
            core = self._cut.shares(_CORE_SHARPNESS * (self._judged(scores, _CORE) - _CORE * Cut.SLOPE))
            core[self._rows] = np.where(lessons.known, lessons.yes, core[self._rows])
            scores = window.smoothed(self._grown(core), _REACH if left else _LAST_REACH)
        odds = self._cut.contested(self._judged(scores, 0))
        by_name_alone = window.reading.present & (lessons.yes.sum(axis=0) < _FEW)
        astray = by_name_alone & self._cut.astray(odds > 0)
        if astray.any():
            self.common = self.common & ~astray
            return self._cut.contested(self._judged(scores, 0))
        return odds

    def _grown(self, core: np.ndarray) -> np.ndarray:
        """Scores from the seed, and from the clearest members so far."""
        sizes = core.sum(axis=0)
        broad = np.minimum(1, sizes / (_BROAD_SHARE * len(core)))
        prototypes = self._window.like(core, _FOCUS * (1 - _BROAD_FOCUS * broad))
        trust = _PROTOTYPE * (1 + _BROAD_GAIN * broad) * sizes / (sizes + _FEW)
        literal = (core * self._mentions).sum(axis=0) / (sizes + 1)  # news of coffee says "coffee"; world news does not
        return self._seed + (_KEYWORD + _LITERAL * literal * self._telling) * self._mentions + trust * prototypes

    def _judged(self, scores: np.ndarray, stricter: float) -> np.ndarray:
        odds = self._by_name
        if self.common.any():
            odds = np.where(self.common, self._cut.odds(scores, self.common, stricter), odds)
        return self._corrections.applied(odds) if self._corrections else odds

    def _like_examples(self, named: np.ndarray) -> np.ndarray:
        """What the examples add to the seed: a little where the name works, and all of it where it does not."""
        yes, no = self._lessons.yes, self._lessons.no
        counts = yes.sum(axis=0, dtype=np.float32)
        groups = np.zeros((len(self._window), len(named)), np.float32)
        groups[self._rows] = yes - _AGAINST * no * counts / np.maximum(no.sum(axis=0), 3)
        return self._window.like(groups, _EXAMPLE_FOCUS) * np.where(named, _EXAMPLES * counts / (counts + 4), _ALONE)

    def _shown(self) -> np.ndarray:
        """Whether one article in a hundred is nearly as like a category's examples as those are like one another."""
        points, yes = self._window.points, self._lessons.yes.astype(np.float32)
        counts, sums = yes.sum(axis=0), yes.T @ points[self._rows]
        if len(points) < SMALLEST_STREAM:
            return np.zeros(len(counts), bool)
        mutual = ((sums**2).sum(axis=1) - counts + 0.2) / (counts * (counts - 1) + 1)
        cosines = points @ sums.T
        cosines[self._rows] -= yes
        level = np.sort(cosines, axis=0)[-max(2, round(len(points) / 100))] / np.maximum(counts, 1)
        return (counts >= 2) & (level > _LIKE_EXAMPLES * np.maximum(mutual, 0))


def _telling(window: Window) -> np.ndarray:
    """From 0 to 1: whether the articles that have a name's words lie together. Those that say "world" do not."""
    mentions = window.reading.mentions
    together = (mentions * window.around(mentions)).sum(axis=0) / ((mentions**2).sum(axis=0) + 1e-6)
    return ramp(together, _SCATTERED, _TOGETHER)
