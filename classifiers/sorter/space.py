"""Where articles lie relative to the reader's stream, so that a dot product measures their likeness."""

import codecs
from dataclasses import dataclass
from typing import Self

import numpy as np

from classifiers.documents import Documents
from classifiers.features.packing import unit
from classifiers.sorter.types import Encode

_WORD_AXES = 768
_RARITY_SLOTS = 2**15
_CENTRE_PRIOR = 10  # the centre of a handful of articles is mostly those articles
_SAMPLE = 6
_LIKE_GIBBERISH = 0.55


@dataclass(frozen=True)
class Space:
    """Sentence vectors or, where those are missing or meaningless, TF-IDF weights hashed onto a few axes.

    `rarity` is empty for sentence vectors, and `encoded` says whether there are any.
    Taking away the stream's `centre` leaves what sets an article apart.
    """

    centre: np.ndarray
    rarity: np.ndarray
    encoded: np.ndarray

    @classmethod
    def of(cls, articles: Documents, encode: Encode | None) -> Self:
        """The space that suits these articles."""
        rarity, encoded = np.zeros(0, np.float16), np.array(articles.vectors is not None)
        if articles.vectors is None or (encode and _unreadable(articles, articles.vectors, encode)):
            holders = np.bincount(articles.terms.indices % _RARITY_SLOTS, minlength=_RARITY_SLOTS)
            rarity = np.log((len(articles) + 2) / (holders + 1)).astype(np.float16)
        vectors = cls(np.zeros(0), rarity, encoded).vectors(articles)
        return cls(vectors.sum(axis=0) / (len(articles) + _CENTRE_PRIOR), rarity, encoded)

    @property
    def of_words(self) -> bool:
        return len(self.rarity) > 0

    def vectors(self, documents: Documents) -> np.ndarray:
        """Unit rows, not yet centred."""
        if not self.of_words:
            given = documents.vectors
            return np.zeros((len(documents), len(self.centre)), np.float32) if given is None else given
        terms = documents.terms
        turn, axis = np.divmod(terms.indices, _WORD_AXES)
        values = terms.data * self.rarity[terms.indices % _RARITY_SLOTS] * (1 - 2 * (turn & 1))
        folded = type(terms)((values.astype(np.float32), axis, terms.indptr), shape=(len(documents), _WORD_AXES))
        return unit(folded.toarray())

    def dense(self, documents: Documents) -> np.ndarray:
        """For the members that read vectors. Even a poor encoder adds to what the others know of the words."""
        return documents.vectors if self.encoded and documents.vectors is not None else self.vectors(documents)

    def points(self, vectors: np.ndarray) -> np.ndarray:
        """Centred unit rows. An article with nothing to read stays at zero."""
        points = vectors - self.centre
        lengths = np.sqrt(np.einsum("ij,ij->i", points, points))
        points *= ((np.einsum("ij,ij->i", vectors, vectors) > 0) / np.maximum(lengths, 1e-6))[:, None]
        return points


def _unreadable(articles: Documents, vectors: np.ndarray, encode: Encode) -> bool:
    """An encoder that does not know the language makes much the same of an article with its letters changed."""
    rows = np.linspace(0, len(articles) - 1, min(_SAMPLE, len(articles)), dtype=int)
    if len(rows) < _SAMPLE or np.linalg.norm(vectors.mean(axis=0)) < 0.4:  # it tells these articles well apart
        return False
    scrambled = encode([_scrambled(articles.texts[row][:300]) for row in rows])
    return float(unit(scrambled.mean(axis=0)) @ unit(vectors[rows].mean(axis=0))) > _LIKE_GIBBERISH


def _scrambled(text: str) -> str:
    return "".join(
        chr(ord(each) ^ 1) if each > "ɏ" and each.isalpha() else each for each in codecs.encode(text, "rot13")
    )
