"""Broad topics that tell when a category has slid away from its name."""

from functools import lru_cache

import numpy as np

from classifiers.features.packing import unit
from classifiers.sorter.names import Names, meanings_of
from classifiers.sorter.types import Encode

_SECTIONS = ("sports", "politics", "business", "technology", "entertainment", "health", "food", "science", "games")
_FOREIGN = (
    "Das hat man gestern nicht mehr gewusst, und auch heute weiß es keiner",
    "On ne le savait pas hier, et personne ne le sait aujourd'hui",
    "Ayer no se sabía, y hoy tampoco lo sabe nadie",
    "Вчера этого не знали, и сегодня никто не знает",
    "昨天没有人知道,今天也没有人知道",
)
_SAME = 0.65  # a section with this cosine to a name is another word for it


class Sections:
    """The usual sections of a newspaper, and text in other languages, which an English encoder lumps together."""

    def __init__(self, names: Names, encode: Encode | None) -> None:
        self.vectors = np.zeros((1, names.vectors.shape[1]), np.float32)
        if encode:
            self.vectors = unit(np.vstack([meanings_of(_SECTIONS, encode), _foreign(encode)]))
        self._likeness = self.vectors @ names.vectors.T

    def best(self, cosines: np.ndarray, handicap: float = 0) -> np.ndarray:
        """From cosines to each section: for each category, the best to a section that is not much the same as it.

        A section loses `handicap` times its own likeness to the name.
        """
        handicaps = np.where(self._likeness < _SAME, handicap * self._likeness, 2).astype(np.float32)
        return np.column_stack([(cosines - own).max(axis=1) for own in handicaps.T])


@lru_cache(4)
def _foreign(encode: Encode) -> np.ndarray:
    return encode(_FOREIGN).mean(axis=0)
