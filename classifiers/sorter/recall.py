"""Following an example at once when an article is nearly the same."""

import numpy as np

from classifiers.sorter.curves import ramp
from classifiers.sorter.lessons import Lessons

_SURE = 5.0  # log-odds
_NEAR, _NEAR_BY_WORDS, _NEAREST = 0.55, 0.25, 0.95  # the cosine at which an example starts to have a say
_RAMP = 0.15  # this much closer, or identical, it has all of it
_HALF_WAY = 200  # in later examples


def recalled(
    cosines: np.ndarray, neighbours: np.ndarray, lessons: Lessons, by_words: bool
) -> tuple[np.ndarray, np.ndarray]:
    """For each article and category: the say of the closest example that speaks of it, and that example's log-odds.

    The older an example is, the closer it must be, as the other members have had time to weigh it against the rest.
    Of two that are equally close, the newer wins.
    """
    say, odds = np.zeros((2, len(cosines), lessons.yes.shape[1]), np.float32)
    ages, near = len(lessons) - 1 - neighbours, _NEAR_BY_WORDS if by_words else _NEAR
    bars = near + (_NEAREST - near) * ages / (ages + _HALF_WAY)
    strengths = ramp(cosines, bars, np.minimum(bars + _RAMP, 0.99))
    if len(rows := np.flatnonzero(strengths.any(axis=1))):
        cosines, neighbours, strengths = cosines[rows], neighbours[rows], strengths[rows]
        claims = np.where(lessons.known[neighbours], (cosines + 0.02 * neighbours / len(lessons))[:, :, None], -2)
        best, columns = claims.argmax(axis=1), np.arange(say.shape[1])
        example = np.take_along_axis(neighbours, best, axis=1)
        say[rows] = np.take_along_axis(strengths, best, axis=1) * lessons.known[example, columns]
        odds[rows] = np.where(lessons.yes[example, columns], _SURE, -_SURE)
    return say, odds
