"""Average-linkage clustering of new articles, around earlier stories that stay as they are."""

from collections.abc import Callable

import numpy as np


def link(totals: np.ndarray, story_sizes: np.ndarray, bar: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Join groups, clearest first, while their mean likeness is over `bar(number of pairs between them)`.

    `totals` has a row for each new article. Its columns are the earlier stories, with the likeness to their
    members summed, and then the new articles. Return the column that each article ends in: a story's, or
    that of the first article in its group.

    >>> totals = np.array([[1.6, 1, 0, 0], [0, 0, 1, 0.9], [0, 0, 0.9, 1]])
    >>> link(totals, story_sizes=np.array([2]), bar=lambda pairs: 0.5).tolist()
    [0, 2, 2]
    """
    count, earlier = len(totals), len(story_sizes)
    totals = totals.copy()
    ends = earlier + np.arange(count)
    totals[np.arange(count), ends] = -np.inf
    sizes = np.concatenate([story_sizes, np.ones(count)]).astype(np.float32)

    def margins(sums: np.ndarray, pairs: np.ndarray) -> np.ndarray:
        return sums / pairs - bar(pairs)

    hopes = margins(totals, sizes).max(axis=1)  # never under a row's best margin, and corrected when it is on top
    while hopes[row := int(hopes.argmax())] > 0:
        offers = margins(totals[row], sizes[earlier + row] * sizes)
        if (best := offers.max()) < hopes[row]:
            hopes[row] = best
            continue
        kept, gone = sorted((int(offers.argmax()), earlier + row))
        ends[ends == gone] = kept
        sizes[kept] += sizes[gone]
        totals[:, kept] += totals[:, gone]
        if kept >= earlier:
            totals[kept - earlier] += totals[gone - earlier]
            hopes[kept - earlier] = np.inf
        totals[:, gone] = totals[gone - earlier] = hopes[gone - earlier] = -np.inf
        hopes = np.maximum(hopes, margins(totals[:, kept], sizes[earlier:] * sizes[kept]))
    return ends
