"""The recent stream as a graph in which each article is tied to those most like it."""

from functools import cached_property

import numpy as np

from classifiers.features.packing import unit
from classifiers.sorter.names import Reading

_NEIGHBOURS = 12
_ROWS_AT_ONCE = 500


class Window:
    """The shape of a set of points: who is near whom, and the directions in which they vary most."""

    def __init__(self, reading: Reading) -> None:
        from scipy.sparse import csr_array

        points, size = reading.points, len(reading.points)
        self.reading, self.points = reading, points
        count = max(0, min(_NEIGHBOURS, size - 1, max(3, int(size**0.5 / 1.5))))
        cosines, neighbours = nearest(points, points, count, skip_own=True)
        ties = np.maximum(cosines, 0.01).ravel() ** 3, neighbours.ravel(), np.arange(size + 1) * count
        graph = csr_array(ties, shape=(size, size))
        graph = graph + graph.T
        graph.data /= np.repeat(graph.sum(axis=1), np.diff(graph.indptr))
        self._graph = graph
        self._variances, axes = np.linalg.eigh(points.T @ points / max(size, 1))
        self._turned = points @ axes
        self._squares = self._turned**2

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def settled(self) -> np.ndarray:
        """Each point moved toward its neighbours, which takes out much of what is peculiar to one article."""
        return unit(self.smoothed(self.points, 0.6, hops=2))

    def around(self, values: np.ndarray) -> np.ndarray:
        """The mean of each article's neighbours' values."""
        return self._graph @ values

    def smoothed(self, values: np.ndarray, reach: float, hops: int = 6) -> np.ndarray:
        """Let values seep along the ties. `reach` is the share that an article takes from its neighbours."""
        own, result = (1 - reach) * values, values
        for _ in range(hops):
            result = own + reach * self.around(result)
        return result

    def like(self, groups: np.ndarray, focus: np.ndarray | float) -> np.ndarray:
        """Each article's cosine to the sum of the other articles, as each column of `groups` weights them.

        `focus` damps the stream's broad themes in that sum, which leaves more of what is particular to the group.
        """
        damping = 1 / (1 + 100 * self._variances[:, None] * np.float32(focus))
        sums = self._turned.T @ groups * damping
        return (self._turned @ sums - groups * (self._squares @ damping)) / (np.linalg.norm(sums, axis=0) + 1e-6)


def nearest(points: np.ndarray, among: np.ndarray, count: int, skip_own: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """For each point, the cosines and row numbers of the `count` nearest `among`, in no order."""
    cosines, rows = np.zeros((len(points), count), np.float32), np.zeros((len(points), count), np.int32)
    for start in range(0, len(points) if count else 0, _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        block = points[part] @ among.T
        if skip_own:
            np.fill_diagonal(block[:, start:], -1)
        rows[part] = np.argpartition(block, -count, axis=1)[:, -count:]
        cosines[part] = np.take_along_axis(block, rows[part], axis=1)
    return cosines, rows
