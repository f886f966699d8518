"""Adaptive classifier combination with soft votes: the members' say depends on how they did near the article."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from classifiers.sorter.merit import Merit

PRIOR = {"naive-bayes": 0.1, "subspace": 0.1, "svm": 0.1, "ridge": 0.15}
"""The weight that each member works up to as a category gains examples, until its record can be trusted.
The others have a say only once they have earned it."""

SILENT = 0.02
"""A member with less weight than this is not worth the time that it takes to ask."""

_HALF_WAY = 20.0  # in examples of a category
_YIELD = 0.5  # how much of what the others gain the stream member gives up
_GLOBAL = 10.0  # a member's overall record counts as this many close neighbours


@dataclass(frozen=True)
class Pool:
    """The `weights` and `offsets` of each member, the stream member first, for each category.

    A member's vote is its log-odds less its offset. Trailing a rival costs `rivalry` for each unit behind.
    """

    weights: np.ndarray
    offsets: np.ndarray
    biases: np.ndarray
    rivalry: np.ndarray

    @classmethod
    def of(cls, prior: np.ndarray, counts: np.ndarray, on_stream: np.ndarray, merit: Merit) -> Self:
        """Blend the `prior` weights, grown with each category's `counts` of examples, with those of `merit`.

        The offsets make each member claim as much of the stream as the stream member does, since a member that has
        seen only corrections can rank articles but cannot tell how many belong.
        """
        weights = np.outer(prior, counts / (counts + _HALF_WAY))
        weights[0] = 1 - _YIELD * weights[1:].sum(axis=0)
        offsets = np.zeros_like(weights)
        if size := on_stream.shape[1]:
            cuts = np.minimum((on_stream[0] < 0).sum(axis=0), size - 1)
            offsets[1:] = np.take_along_axis(np.sort(on_stream[1:], axis=1), cuts[None, None], axis=1)[:, 0]
        weights += merit.trust * (merit.weights[:, None] - weights)
        weights[1:][weights[1:].max(axis=1, initial=0) < SILENT] = 0
        biases = merit.trust * (merit.biases + merit.weights @ offsets)
        return cls(*(each.astype(np.float32) for each in (weights, offsets, biases, merit.trust * merit.rivalry)))

    @classmethod
    def handing_over(cls, counts: np.ndarray) -> Self:
        """Leave each category that has an example to the second of two members."""
        weights = np.array([counts == 0, counts > 0], np.float32)
        return cls(weights, np.zeros_like(weights), *np.zeros((2, len(counts)), np.float32))

    def say(self, cosines: np.ndarray, neighbours: np.ndarray, record: np.ndarray) -> np.ndarray:
        """The weights by member, article and category, given the members' `record` on each example.

        A member gains where it did better on the article's neighbours than it does overall. Few or distant neighbours
        change little.
        """
        weights = self.weights[:, None]
        if not neighbours.size or not self.weights[1:].any():
            return np.broadcast_to(weights, (len(weights), len(cosines), weights.shape[2]))
        overall, near = record.mean(axis=1, keepdims=True) + 1e-3, np.maximum(cosines, 0)
        local = (np.einsum("mnk,nk->mn", record[:, neighbours], near) + _GLOBAL * overall) / (
            near.sum(axis=1) + _GLOBAL
        )
        adapted = weights * (local / overall)[:, :, None]
        return adapted * (weights.sum(axis=0) / (adapted.sum(axis=0) + 1e-9))
