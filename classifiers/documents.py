"""A batch of articles, in the forms that the models read."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING
from zlib import crc32

import numpy as np

from classifiers.errors import ClassifierError
from classifiers.features.terms import words

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_CHARACTERS = 4000
COLUMNS = 2**22

_ENDING = re.compile(r"(?<=...)(?:(?<=(.))\1?(?:ing|ed)|(?<!s)s)$")
_STEM_LETTERS = 6
_OPENING_WORDS = 10


def document_text(title: str, text: str) -> str:
    """Join a title and the opening of its text: what is encoded and counted.

    >>> document_text("Rain at last", " Farmers are\\n glad. ")
    'Rain at last. Farmers are glad.'
    >>> document_text("Rain at last", "Rain at last.")  # many feeds fill the summary with the title
    'Rain at last'
    """
    title, text = (" ".join(part[: 2 * MAX_CHARACTERS].split()) for part in (title, text))
    return ". ".join(filter(None, [title, "" if text.rstrip(".") == title.rstrip(".") else text]))[:MAX_CHARACTERS]


def word_columns(words: Iterable[str]) -> np.ndarray:
    """Give each word one of `COLUMNS` columns, the same in every process."""
    return np.fromiter(map(_column, words), np.int32)


@lru_cache(2**16)
def stem_column(word: str) -> int:
    """A word's column of `Documents.counts`. Cutting words short joins their forms in most languages.

    >>> stem_column("shipping") == stem_column("ships"), stem_column("wirtschaft") == stem_column("wirtschaftlich")
    (True, True)
    """
    return _column(_ENDING.sub("", word)[:_STEM_LETTERS])


def _column(word: str) -> int:
    return crc32(word.encode()) % COLUMNS


class _Text:
    """One text. Batches share it, so that its words are found only once."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def columns(self) -> np.ndarray:
        return np.fromiter(map(stem_column, words(self.text)), np.int32)


class Documents:
    """Articles' ids, texts and unit sentence vectors. `vectors` is None when there is no encoder.

    Words are hashed, so a batch needs no vocabulary and serves every reader's sorter.
    """

    def __init__(self, ids: Sequence[str], texts: Sequence[str], vectors: np.ndarray | None) -> None:
        if len(ids) != len(texts) or (vectors is not None and len(vectors) != len(ids)):
            raise ClassifierError(f"Each of the {len(ids)} ids needs one text, and one vector if any has.")
        self.ids = list(ids)
        self.texts = list(texts)
        self.vectors = None if vectors is None else np.asarray(vectors, np.float32)
        self._texts = [_Text(text) for text in texts]

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, indices: Iterable[int]) -> "Documents":
        """Make a batch of the documents at these positions."""
        rows = list(indices)
        vectors = None if self.vectors is None else self.vectors[rows]
        return self._of([self.ids[row] for row in rows], [self._texts[row] for row in rows], vectors)

    @classmethod
    def join(cls, batches: Iterable["Documents"]) -> "Documents":
        """Put batches end to end. The result has vectors only if all of them do."""
        parts = [batch for batch in batches if len(batch)]
        blocks = [part.vectors for part in parts if part.vectors is not None]
        vectors = np.concatenate(blocks) if parts and len(blocks) == len(parts) else None
        return cls._of([i for part in parts for i in part.ids], [t for part in parts for t in part._texts], vectors)

    @cached_property
    def counts(self) -> "csr_array":
        """How often each document has each stem, in `COLUMNS` hashed columns."""
        return self._tally(emphasis=0)

    @cached_property
    def terms(self) -> "csr_array":
        """`counts` as the sorter weighs them: opening words count up to three times, and repeats ever less."""
        terms = self._tally(emphasis=2)
        terms.data = 1 + np.log(terms.data)
        return terms

    @cached_property
    def lengths(self) -> np.ndarray:
        """The sum of each row of `terms`."""
        return self.terms.sum(axis=1)

    def column(self, column: int) -> np.ndarray:
        """One column of `terms`, at a cost that does not grow with the others."""
        columns, rows, values = self._by_column
        found = slice(*columns.searchsorted(np.array([column, column + 1], columns.dtype)))
        dense = np.zeros(len(self), np.float32)
        dense[rows[found]] = values[found]
        return dense

    @cached_property
    def _by_column(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        entries = self.terms.tocoo()
        order = np.argsort(entries.col)
        return entries.col[order], entries.row[order], entries.data[order]

    def _tally(self, emphasis: float) -> "csr_array":
        from scipy.sparse import csr_array

        rows = [text.columns for text in self._texts]
        starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        columns = np.concatenate([np.zeros(0, np.int32), *rows])
        places = np.arange(len(columns), dtype=np.int32) - np.repeat(starts[:-1], np.diff(starts))
        worth = 1 + emphasis / (1 + places.astype(np.float32) / _OPENING_WORDS)
        tally = csr_array((worth, columns, starts), shape=(len(rows), COLUMNS))
        tally.sum_duplicates()
        return tally

    @classmethod
    def _of(cls, ids: list[str], texts: list[_Text], vectors: np.ndarray | None) -> "Documents":
        batch = cls(ids, [text.text for text in texts], vectors)
        batch._texts = texts
        return batch
