"""What a category's name and description say about an article, before any example."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from classifiers.documents import Documents, stem_column
from classifiers.features.packing import unit
from classifiers.features.terms import words
from classifiers.sorter.space import Space
from classifiers.sorter.types import Category, Encode

RARE_CUT, RARE_SLOPE = 0.33, 30.0
"""The likeness at which a name alone files an article, and the log-odds that one unit of likeness is worth."""

SMALLEST_STREAM = 30
"""Nothing is learnt from the shape of a stream with fewer articles than this."""

_PHRASES = ("News about {}", "Category: {}", "{} news")
_VAGUE = ("general", "other", "things", "miscellaneous", "topic", "stories")
_VAGUE_SHARE = 0.85
_ABOUT, _OF_PARENT = 2.0, 0.2  # the weights of a description and a parent, beside 1 for the name
NOT_KEYWORDS = frozenset(
    words("about all an and any are as at but by etc for from in is it its my news not of on or other that the to with")
)
_MOST_KEYWORDS = 40
_MENTION, _BY_WORDS = 0.08, 1.5  # the likeness that a mention adds, and gives when there is nothing else
_PRESENT = 0.22  # the likeness that one article in a hundred must reach
_PRESENT_SMALL, _BEST_SMALL = 0.015, 0.04  # how fast the bars drop as a batch shrinks


@dataclass(frozen=True)
class Reading:
    """A batch as the sorter sees it. All but `points` have a column for each category.

    `closeness` is the centred cosine to the name, and compares articles with one another. `likeness` is the plain
    cosine plus a little for `mentions` of the name's words, and means the same in any stream.
    """

    points: np.ndarray
    closeness: np.ndarray
    likeness: np.ndarray
    mentions: np.ndarray

    @property
    def present(self) -> np.ndarray:
        """Whether about one article in a hundred is plainly about each name. A small batch has weaker bests."""
        size, ranked = len(self.points), np.sort(self.likeness, axis=0)
        if size < SMALLEST_STREAM:
            return np.zeros(self.likeness.shape[1], bool)
        smallness = max(0, np.log(1000 / size))
        enough = ranked[-2 - size // 110] > _PRESENT - _PRESENT_SMALL * smallness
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
        if encode and not space.of_words:
            vectors = _vectors(categories, encode)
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
        likeness = _BY_WORDS * mentions if space.of_words else vectors @ self.vectors.T + _MENTION * mentions
        points = space.points(vectors)
        return Reading(points, points @ self.vectors.T, likeness, mentions)


def meanings_of(topics: Sequence[str], encode: Encode) -> np.ndarray:
    """Put each topic into a few phrases, and take away what those phrases mean with a vague word in them."""
    vague = _VAGUE_SHARE * np.mean([_phrased(word, encode) for word in _VAGUE], axis=0)
    return np.array([_phrased(topic, encode) - vague if topic else np.zeros_like(vague) for topic in topics])


@lru_cache(4096)
def _phrased(topic: str, encode: Encode) -> np.ndarray:
    return encode([phrase.format(topic) for phrase in _PHRASES]).mean(axis=0)


def _vectors(categories: Sequence[Category], encode: Encode) -> np.ndarray:
    """A child's vector is mostly what sets it apart from its parent, or "Sport/Tennis" would match any sport."""
    parts = [(*each.name.rpartition("/")[::2], each.about.strip()) for each in categories]
    meanings = meanings_of([text for own in parts for text in own], encode).reshape(len(parts), 3, -1)
    parents, own = unit(meanings[:, 0]), unit(unit(meanings[:, 1]) + _ABOUT * unit(meanings[:, 2]))
    return unit(own - parents * ((own * parents).sum(axis=1, keepdims=True) - _OF_PARENT))


def _keywords(category: Category) -> dict[int, float]:
    name, about = (
        list(dict.fromkeys(stem_column(word) for word in words(text) if word not in NOT_KEYWORDS))[:_MOST_KEYWORDS]
        for text in (category.name.rpartition("/")[2], category.about)
    )
    return {column: 0.7 / len(about) ** 0.25 for column in about} | {column: len(name) ** -0.5 for column in name}
