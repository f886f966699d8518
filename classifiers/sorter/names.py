"""What a category's name and description say about an article, before any example."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from classifiers.documents import Documents, stem_column
from classifiers.features.packing import unit
from classifiers.features.terms import words
from classifiers.sorter.space import Space
from classifiers.sorter.types import Category, Encode

RARE_CUT, RARE_SLOPE = 0.33, 30.0
"""The likeness at which a name alone files an article, and the log-odds that one unit of likeness is worth."""

_PHRASES = ("News about {}", "Category: {}", "{} news")
_VAGUE = ("general", "other", "things", "miscellaneous", "topic", "stories")
_VAGUE_SHARE = 0.85
NOT_KEYWORDS = frozenset(
    words("about all an and any are as at but by etc for from in is it its my news not of on or other that the to with")
)
_MOST_KEYWORDS = 40
_MENTION = 0.08
_PRESENT, _PRESENT_SMALL, _BEST_SMALL = 0.22, 0.015, 0.04


@dataclass(frozen=True)
class Reading:
    """A batch as the sorter sees it. The last three have a column for each category.

    `closeness` is the centred cosine to the name, and compares articles with one another. `likeness` is the plain
    cosine plus a little for `mentions` of the name's words, and means the same in any stream.
    """

    vectors: np.ndarray
    points: np.ndarray
    closeness: np.ndarray
    likeness: np.ndarray
    mentions: np.ndarray

    @property
    def present(self) -> np.ndarray:
        """Whether at least one article in a hundred is plainly about each name. A small batch has weaker bests."""
        size, ranked = len(self.points), np.sort(self.likeness, axis=0)
        if size < 30:
            return np.zeros(self.likeness.shape[1], bool)
        smallness = max(0, np.log(1000 / size))
        enough = ranked[-max(2, round(size / 100))] > _PRESENT - _PRESENT_SMALL * smallness
        return enough & (ranked[-1] > RARE_CUT - _BEST_SMALL * smallness)


@dataclass(frozen=True)
class Names:
    """A unit vector for each category, and the weight that each category gives to the stems in `keywords`."""

    vectors: np.ndarray
    keywords: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, categories: Sequence[Category], space: Space, encode: Encode | None) -> Self:
        vectors = np.zeros((len(categories), len(space.centre)), np.float32)
        if encode and categories and not space.of_words:
            vectors = _meanings(categories, encode)
        each = [_keywords(category) for category in categories]
        keywords = sorted({column for own in each for column in own})
        weights = np.array([[own.get(column, 0) for own in each] for column in keywords], np.float32)
        return cls(vectors, np.array(keywords, np.int32), weights.reshape(len(keywords), len(categories)))

    def moved(self, sources: np.ndarray) -> Self:
        """Give each category the name of its source, or none if that is negative."""
        kept = sources >= 0
        return type(self)(self.vectors[sources] * kept[:, None], self.keywords, self.weights[:, sources] * kept)

    def read(self, documents: Documents, space: Space) -> Reading:
        uses = np.array([documents.column(column) for column in self.keywords], np.float32)
        uses = uses.reshape(len(self.keywords), len(documents))
        mentions = np.minimum((uses / (uses + 0.7 + documents.lengths / 150)).T @ self.weights, 1.2)
        vectors = space.vectors(documents)
        by_meaning = vectors @ self.vectors.T + _MENTION * mentions
        points = space.points(vectors)
        return Reading(
            vectors, points, points @ self.vectors.T, 1.5 * mentions if space.of_words else by_meaning, mentions
        )


def _meanings(categories: Sequence[Category], encode: Encode) -> np.ndarray:
    """Put each name into a few phrases, and take away what those phrases mean with a vague word in them."""
    parts = [(each.name.rpartition("/")[2], each.name.replace("/", " "), each.about.strip()) for each in categories]
    topics = list(dict.fromkeys([*_VAGUE, *(text for own in parts for text in own if text)]))
    phrased = encode([phrase.format(topic) for topic in topics for phrase in _PHRASES])
    phrased = phrased.reshape(len(topics), len(_PHRASES), -1).mean(axis=1)
    meaning = dict(zip(topics, phrased - _VAGUE_SHARE * phrased[: len(_VAGUE)].mean(axis=0), strict=True))
    nothing = np.zeros(phrased.shape[1], np.float32)
    summed = [
        sum(meaning.get(text, nothing) * share for text, share in zip(own, (0.6, 0.4, 1), strict=True)) for own in parts
    ]
    return unit(np.array(summed, np.float32))


def _keywords(category: Category) -> dict[int, float]:
    name, about = (
        list(dict.fromkeys(stem_column(word) for word in words(text) if word not in NOT_KEYWORDS))[:_MOST_KEYWORDS]
        for text in (category.name.rpartition("/")[2], category.about)
    )
    return {column: 0.7 / len(about) ** 0.25 for column in about} | {column: len(name) ** -0.5 for column in name}
