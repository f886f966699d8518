"""A batch of articles, in the forms that the models read."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING
from zlib import crc32

import numpy as np

from classifiers.errors import ClassifierError

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_CHARACTERS = 4000
COLUMNS = 2**22


def document_text(title: str, text: str) -> str:
    """Join a title and the opening of its text: what is encoded and counted.

    >>> document_text("Rain at last", " Farmers are\\n glad. ")
    'Rain at last. Farmers are glad.'
    """
    parts = (" ".join(part[: 2 * MAX_CHARACTERS].split()) for part in (title, text))
    return ". ".join(filter(None, parts))[:MAX_CHARACTERS]


def word_columns(words: Iterable[str]) -> np.ndarray:
    """Give each word its column of `Documents.counts`, the same in every process."""
    return np.fromiter(map(crc32, map(str.encode, words)), np.uint32).view(np.int32) & (COLUMNS - 1)


class _Text:
    """One text. Batches share it, so that its words are found only once."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def columns(self) -> np.ndarray:
        from classifiers.features.terms import words

        return word_columns(words(self.text))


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
        """How often each document has each word, in `COLUMNS` hashed columns."""
        from scipy.sparse import csr_array

        rows = [text.columns for text in self._texts]
        starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        columns = np.concatenate([np.zeros(0, np.int32), *rows])
        counts = csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(rows), COLUMNS))
        counts.sum_duplicates()
        return counts

    @classmethod
    def _of(cls, ids: list[str], texts: list[_Text], vectors: np.ndarray | None) -> "Documents":
        batch = cls(ids, [text.text for text in texts], vectors)
        batch._texts = texts
        return batch
