"""What story grouping keeps of each article."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from itertools import chain, pairwise
from operator import add

import numpy as np
from scipy.sparse import csr_array, vstack

from classifiers.documents import COLUMNS, Documents, word_columns
from classifiers.features.terms import words

_OPENING_CHARACTERS = 240
_NUMBER = re.compile(r"(?:\b[a-z]+)?\d+(?:[.,:/-]\d+)*(?:[a-z]+\d+|[a-z]\b)?")  # 12, 2.0.6, 3.5rc1, e3, 58a
_SEQUEL = re.compile(r"(?:\d|\bpart \w+)[.)\]]?$")


@dataclass(frozen=True)
class Heading:
    """An article's title and, where known, its feed and its time of publication in Unix seconds."""

    title: str
    source: str = ""
    published: float | None = None


@dataclass(frozen=True)
class Reports:
    """One row for each article. Each sparse row is a set of hashed features."""

    vectors: np.ndarray  # zeros where there is none
    sources: np.ndarray  # hashed; NaN where unknown
    times: np.ndarray  # NaN where unknown
    sequels: np.ndarray  # whether the title ends like an instalment's
    openings: csr_array  # the title's words and the body's first
    title_words: csr_array
    title_pairs: csr_array  # each two neighbouring words
    title_numbers: csr_array
    body_phrases: csr_array  # each run of three words
    body_numbers: csr_array

    @classmethod
    def of(cls, documents: Documents, headings: Sequence[Heading]) -> "Reports":
        """Describe the documents."""
        parts = [_split(text, heading.title) for text, heading in zip(documents.texts, headings, strict=True)]
        titles, bodies = [words(title) for title, _ in parts], [words(body) for _, body in parts]
        frames = (words(_NUMBER.sub(" number ", title)) for title, _ in parts)
        return cls(
            vectors=np.zeros((len(documents), 0), np.float32) if documents.vectors is None else documents.vectors,
            sources=np.array([hash(heading.source) if heading.source else None for heading in headings], float),
            times=np.array([heading.published for heading in headings], float),
            sequels=np.array([bool(_SEQUEL.search(title)) for title, _ in parts], bool),
            openings=_sets(map(add, titles, bodies)),
            title_words=_sets(titles),
            title_pairs=_sets(map(" ".join, pairwise(["", *frame, ""])) for frame in frames),
            title_numbers=_sets(_NUMBER.findall(title) for title, _ in parts),
            body_phrases=_sets(map(" ".join, zip(body, body[1:], body[2:], strict=False)) for body in bodies),
            body_numbers=_sets(_NUMBER.findall(body) for _, body in parts),
        )

    def __len__(self) -> int:
        return len(self.times)

    def __getitem__(self, rows: np.ndarray | slice) -> "Reports":
        return Reports(*(getattr(self, field.name)[rows] for field in fields(self)))

    def __add__(self, later: "Reports") -> "Reports":
        """Put two batches end to end. Vectors from another encoder than the later batch's are dropped."""
        width = later.vectors.shape[1] or self.vectors.shape[1]
        vectors = [
            part.vectors if part.vectors.shape[1] == width else np.zeros((len(part), width), np.float32)
            for part in (self, later)
        ]
        pairs = [[getattr(self, field.name), getattr(later, field.name)] for field in fields(self)[1:]]
        rest = (vstack(pair, "csr") if isinstance(pair[0], csr_array) else np.concatenate(pair) for pair in pairs)
        return Reports(np.concatenate(vectors), *rest)


def _split(text: str, title: str) -> tuple[str, str]:
    """The title and the opening of the body. Where there is no title, the opening stands for it."""
    title = " ".join(title.split())
    body = text.removeprefix(title)[:_OPENING_CHARACTERS].lower()
    return (title[:_OPENING_CHARACTERS].lower(), body) if title else (body, "")


def _sets(rows: Iterable[Iterable[str]]) -> csr_array:
    sets = list(map(set, rows))
    starts = np.cumsum([0, *map(len, sets)], dtype=np.int32)
    columns = word_columns(chain.from_iterable(sets))
    return csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(sets), COLUMNS))
