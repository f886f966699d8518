"""Sentence vectors as one signed byte a dimension: a quarter of the size, with cosines kept to about 0.001."""

from collections.abc import Sequence

import numpy as np

from classifiers.errors import ClassifierError


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scale each row to length one. A row of zeros stays as it is."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def pack(vectors: np.ndarray) -> list[bytes]:
    """Keep each row's direction, scaled so that its largest component uses the whole byte.

    >>> unpack(pack(np.array([[0.6, -0.8]]))).astype(float).round(2).tolist()
    [[0.6, -0.8]]
    """
    largest = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-12)
    return [row.tobytes() for row in np.rint(vectors * (127 / largest)).astype(np.int8)]


def unpack(packed: Sequence[bytes]) -> np.ndarray:
    """Return unit float32 rows."""
    widths = set(map(len, packed))
    if len(widths) > 1:
        raise ClassifierError(f"These vectors come from different encoders: their lengths are {sorted(widths)}.")
    rows = np.frombuffer(b"".join(packed), np.int8).reshape(len(packed), max(widths, default=0))
    return unit(rows.astype(np.float32))
