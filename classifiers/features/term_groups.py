"""Term grouping (Li 1998, section 4.4)."""

import numpy as np
from sklearn.cluster import AgglomerativeClustering

from classifiers.members.targets import Matrix


def group_terms(presence: Matrix, groups: int, limit: int) -> np.ndarray:
    """A group number for each column of one class's binary term matrix.

    These are complete-link clusters, where terms are as close as the number of documents that hold both. That takes
    memory for every pair, so only the `limit` commonest terms are clustered, and the rest join the largest group.
    """
    if presence.shape[1] <= groups:
        return np.arange(presence.shape[1])
    commonest = np.argsort(-presence.sum(axis=0), kind="stable")[: max(limit, groups + 1)]
    together = (presence[:, commonest].T @ presence[:, commonest]).toarray()
    clustering = AgglomerativeClustering(groups, metric="precomputed", linkage="complete")
    found = clustering.fit_predict(together.max() - together)
    numbers = np.full(presence.shape[1], np.bincount(found).argmax())
    numbers[commonest] = found
    return numbers
