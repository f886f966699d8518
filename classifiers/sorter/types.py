"""What goes into a sorter and what comes out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from classifiers.documents import Documents

Encode = Callable[[Sequence[str]], np.ndarray]

THRESHOLD = 0.5
"""The score from which an article is filed."""


@dataclass(frozen=True)
class Category:
    """One of the reader's categories. "Sport/Tennis" is a child of "Sport"."""

    name: str
    about: str = ""


@dataclass(frozen=True)
class Example:
    """What the reader said of one article. A category in neither `yes` nor `no` is unknown."""

    key: str
    yes: frozenset[str]
    no: frozenset[str]
    document: Documents


@dataclass(frozen=True)
class Decisions:
    """A row for each document and a column for each category: scores from 0 to 1, and where it is filed."""

    scores: np.ndarray
    filed: np.ndarray

    def best_first(self) -> list[list[int]]:
        """For each document, the columns where it is filed, from the highest score down.

        >>> Decisions(np.array([[0.6, 0.1, 0.9], [0.2, 0.3, 0.4]]), np.array([[1, 0, 1], [0, 0, 0]], bool)).best_first()
        [[2, 0], []]
        """
        rows, columns = self.filed.nonzero()
        order = (-self.scores[rows, columns]).argsort(kind="stable")
        chosen: list[list[int]] = [[] for _ in range(len(self.filed))]
        for row, column in zip(rows[order].tolist(), columns[order].tolist(), strict=True):
            chosen[row].append(column)
        return chosen


@dataclass(frozen=True)
class Explanation:
    """Why one document is, or is not, in one category.

    `examples` holds the key, the similarity and whether it is in the category, for the reader's most similar
    examples. `members` holds each member's plain name, its score and its share of the say.
    """

    category: str
    score: float
    threshold: float
    filed: bool
    words: list[str]
    examples: list[tuple[str, float, bool]]
    members: list[tuple[str, float, float]]


def examples_from(documents: Documents, marks: np.ndarray, names: Sequence[str]) -> list[Example]:
    """Examples that are in the categories that their row of `marks` has, and in no other."""
    everything, chosen = frozenset(names), (frozenset(compress(names, row)) for row in marks)
    return [Example(str(row), yes, everything - yes, documents.take([row])) for row, yes in enumerate(chosen)]
