"""Category names as the columns of a boolean matrix. Letter case is ignored, and "A/B" is a child of "A"."""

from collections.abc import Iterable, Sequence

import numpy as np

from classifiers.errors import ClassifierError

MAX_MARKS = 50_000_000


def label_marks(labels: Sequence[Iterable[str]], names: Sequence[str]) -> np.ndarray:
    """Mark each row's labels. One that is not among `names` counts as its nearest parent that is, if any.

    >>> label_marks([["sport/tennis"], ["Weather"]], ["Money", "Sport"]).tolist()
    [[False, True], [False, False]]
    """
    if len(labels) * len(names) > MAX_MARKS:
        raise ClassifierError(
            f"{len(labels):,} rows times {len(names):,} labels is past the limit of {MAX_MARKS:,}. Use a sample."
        )
    columns = {name.casefold(): column for column, name in enumerate(names)}
    marks = np.zeros((len(labels), len(names)), bool)
    for row, own in enumerate(labels):
        for label in own:
            marks[row, _lineage(label, columns)[:1]] = True
    return marks


def with_parents(marks: np.ndarray, names: Sequence[str]) -> np.ndarray:
    """`marks`, with the parents of every marked name marked too."""
    columns = {name.casefold(): column for column, name in enumerate(names)}
    closed = marks.copy()
    for column, name in enumerate(names):
        closed[:, _lineage(name, columns)[1:]] |= marks[:, [column]]
    return closed


def _lineage(name: str, columns: dict[str, int]) -> list[int]:
    parts = name.casefold().split("/")
    return [columns[path] for depth in range(len(parts), 0, -1) if (path := "/".join(parts[:depth])) in columns]
