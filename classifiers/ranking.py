"""A reader's own "best first" order, learnt from what they like and dislike."""

from typing import Self

import numpy as np

from classifiers.documents import Documents
from classifiers.features.packing import unit
from classifiers.features.rarity import Rarity

MAX_EXAMPLES = 500
"""How many of the latest likes, and of the latest dislikes, are used."""

_SHARPNESS = 6.0  # high enough that each of a reader's several interests draws its own articles
_WORDS = 0.5  # the weight of shared words beside shared meaning
_WORDS_ALONE = 3.0
_CHUNK = 2000


class Ranker:
    """Scores an article by a kernel density of the likes around it, over that of the dislikes.

    Vectors are centred on the stream and words are weighted by their rarity in it, so what all the news has in
    common counts for nothing. An article unlike anything taught scores about 0.5.

    >>> def batch(*texts):
    ...     return Documents(texts, texts, None)
    >>> stream = batch("Tennis final tonight", "Bank raises rates", "Otters return")
    >>> ranker = Ranker().fit(stream, liked=batch("Tennis star retires"), disliked=batch("Bank profits fall"))
    >>> np.argsort(-ranker.score(stream)).tolist()
    [0, 2, 1]
    """

    def __init__(self) -> None:
        self.fit(*[Documents([], [], None)] * 3)

    def fit(self, stream: Documents, liked: Documents, disliked: Documents) -> Self:
        """Learn everything. Likes and dislikes come oldest first, and either may be empty."""
        return self.observe(stream).teach(liked, disliked)

    def observe(self, stream: Documents) -> Self:
        """Learn what is usual in the news. One ranker can then be taught again and again."""
        self._rarity = Rarity(stream.counts)
        # Shrunk toward zero, since a handful of articles says little about what is usual.
        self._centre = 0 if stream.vectors is None else stream.vectors.sum(axis=0) / (len(stream) + 10)
        return self

    def teach(self, liked: Documents, disliked: Documents) -> Self:
        """Replace the likes and dislikes."""
        self._liked, self._disliked = (side.take(range(len(side))[-MAX_EXAMPLES:]) for side in (liked, disliked))
        return self

    def score(self, documents: Documents) -> np.ndarray:
        """Return a score from 0 to 1 for each document."""
        rows = range(len(documents))
        chunks = (documents.take(rows[start : start + _CHUNK]) for start in rows[::_CHUNK])
        odds = [self._closeness(chunk, self._liked) - self._closeness(chunk, self._disliked) for chunk in chunks]
        return 1 / (1 + np.exp(-np.concatenate([np.zeros(0), *odds])))

    def _closeness(self, documents: Documents, examples: Documents) -> np.ndarray:
        """The log of the mean kernel between each document and the examples."""
        if not len(examples):
            return np.zeros(len(documents))
        words = self._rarity.cosines(documents.counts, examples.counts)
        if documents.vectors is None or examples.vectors is None:
            likeness = _WORDS_ALONE * words
        else:
            likeness = unit(documents.vectors - self._centre) @ unit(examples.vectors - self._centre).T + _WORDS * words
        return np.log(np.exp(_SHARPNESS * likeness).mean(axis=1, dtype=float))
