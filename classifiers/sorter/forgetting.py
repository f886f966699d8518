"""Noticing that the reader now means something else by a category."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from classifiers.sorter.lessons import Lessons
from classifiers.sorter.names import SMALLEST_STREAM, Reading

_FEWEST = 4  # examples that it takes to show a meaning
_EVIDENCE = 3.0  # in log-odds, on top of the log of the number of places where a change could be
_TYPICAL = 0.5  # on a scale from a category's background (0) to its best matches (1)
_MISTAKE, _PER_UNIT = 0.25, 8.0  # how far ordinary mistakes go on that scale, and the log-odds for going further
_CAUTION = 0.35  # a broad name misses much that belongs, and wrongly dropping it costs far more than keeping it
_NAME_WORTH = 4  # in examples
_SAMPLE = 1000
_NOTHING = -1

# The evidence, the first example of the new meaning, and for each category the one whose old meaning it now has.
_Turn = tuple[float, int, dict[int, int]]


@dataclass(frozen=True)
class Changes:
    """From example `starts[c]` on, category c means what `sources[c]` did before, or something new if that is -1."""

    starts: np.ndarray
    sources: np.ndarray

    @classmethod
    def found(cls, stream: Reading, taught: Reading, lessons: Lessons) -> Self:
        """Compare ever longer runs of recent examples with what the names and the examples before them meant."""
        count = lessons.yes.shape[1]
        starts, sources, settled = np.zeros(count, int), np.arange(count), set[int]()
        turns = (
            _turns(stream, taught, lessons) if len(lessons) >= _FEWEST and len(stream.points) >= SMALLEST_STREAM else ()
        )
        for evidence, start, meanings in sorted(turns, key=lambda turn: (len(turn[2]), turn[0]), reverse=True):
            if evidence > _EVIDENCE + np.log(len(lessons) * max(1, count / 8) ** 2) and settled.isdisjoint(meanings):
                settled.update(meanings)
                starts[list(meanings)], sources[list(meanings)] = start, list(meanings.values())
        return cls(starts, sources)

    def applied(self, lessons: Lessons) -> Lessons:
        """The examples as the reader would give them today."""
        earlier, kept = np.arange(len(lessons))[:, None] < self.starts, self.sources != _NOTHING
        return Lessons(
            *(np.where(earlier, marks[:, self.sources] & kept, marks) for marks in (lessons.yes, lessons.known))
        )


def _turns(stream: Reading, taught: Reading, lessons: Lessons) -> Iterator[_Turn]:
    named, sample = stream.present, slice(None, None, len(stream.points) // _SAMPLE + 1)
    for power in range(4, max(4, (len(lessons) - 1).bit_length()) + 1):
        split = max(0, len(lessons) - 2**power)
        before, run = lessons.yes[:split].astype(np.float32), lessons[split:]
        shares = 1 / (before.sum(axis=0) + _NAME_WORTH)
        prototypes, by_name = 2 * taught.points[:split].T @ before * shares, named * _NAME_WORTH * shares
        usual = np.sort(stream.closeness[sample] * by_name + stream.points[sample] @ prototypes, axis=0)
        background, best = np.quantile(usual, [0.3, 0.99], axis=0)
        scores = taught.closeness * by_name + taught.points @ prototypes
        usual, typical = ((each - background) / (best - background + 1e-6) for each in (usual, scores))
        meant = named | (before.sum(axis=0) >= _FEWEST)
        for evidence, start, meanings in _swaps(typical[split:], run, meant):
            yield evidence, split + start, meanings
        for evidence, start, column in _renewals(typical[split:], usual, run, meant):
            earlier = (lessons.known[:, column] & (typical[:, column] > _TYPICAL))[: split + start]
            never_fitted = earlier.sum() >= _FEWEST and lessons.yes[: split + start, column][earlier].mean() < 0.5
            if not never_fitted:  # a meaning that was wrong all along has not changed
                yield evidence, split + start, {column: _NOTHING}


def _swaps(typical: np.ndarray, run: Lessons, meant: np.ndarray) -> Iterator[_Turn]:
    """Pairs that each get what is typical of the other, by a wider margin than the sorter's own mistakes have."""
    moves = run.yes.T.astype(np.float32) @ (run.no & (typical > _TYPICAL) & meant)
    for one, other in np.argwhere(np.triu(np.minimum(moves, moves.T) >= 2)).tolist():
        side = run.yes[:, one].astype(int) - run.yes[:, other]
        rows = np.flatnonzero(side)
        crossed = (side * (typical[:, other] - typical[:, one]))[rows]
        evidence, first, end = _best_stretch(crossed)
        both_ways = min((side[rows[first:end]] == 1).sum(), (side[rows[first:end]] == -1).sum()) >= 2
        undone = _best_stretch(-crossed[end:])[0] > 2 * _EVIDENCE
        if both_ways and not undone and (first < 2 * _FEWEST or crossed[:first].mean() < -_MISTAKE):
            first -= int(np.cumprod(crossed[:first][::-1] > 0).sum())  # less plain cases just before it belong to it
            yield evidence, int(rows[first]), {one: other, other: one}


def _renewals(
    typical: np.ndarray, usual: np.ndarray, run: Lessons, meant: np.ndarray
) -> Iterator[tuple[float, int, int]]:
    """Categories that get what is foreign to them and lose what is typical. Either alone only widens or narrows one."""
    refused = run.no & (typical > _TYPICAL)
    for column in np.flatnonzero(meant & (np.minimum(run.yes.sum(axis=0), refused.sum(axis=0)) >= _FEWEST)).tolist():
        added = np.flatnonzero(run.yes[:, column])
        # Even the members that a sorter misses rank high in the stream, while foreign articles rank anywhere.
        ranks = np.maximum(usual[:, column].searchsorted(typical[added, column]) / len(usual), 0.2)
        evidence, first = _best_run(-_CAUTION * np.log(3 * ranks**2))
        after, added = added[first - 1] + 1 if first else 0, added[first:]
        removed, kept = after + np.flatnonzero(refused[after:, column]), (typical[added, column] > _TYPICAL).sum()
        if min(len(added), len(removed)) >= _FEWEST and len(removed) >= max(4 * kept, len(added) / 3):
            yield evidence, int(min(added[0], removed[0])), column


def _best_stretch(crossed: np.ndarray) -> tuple[float, int, int]:
    """The stretch that best shows a swap, with its evidence. Once a swap is followed, corrections stop showing it."""
    sums = np.append(0, np.cumsum(_PER_UNIT * np.clip(crossed - _MISTAKE, -0.3, 0.45)))
    end = int((sums - np.minimum.accumulate(sums)).argmax())
    first = int(sums[: end + 1].argmin())
    return float(sums[end] - sums[first]), first, end


def _best_run(evidence: np.ndarray) -> tuple[float, int]:
    """The largest sum from some place to the end, and that place."""
    sums = np.cumsum(evidence[::-1])[::-1]
    return float(sums.max()), int(sums.argmax())
