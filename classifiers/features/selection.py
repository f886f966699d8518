"""Best-feature selection by mutual information (Li 1998, section 4.1)."""

import numpy as np
from scipy import sparse
from scipy.special import entr

from classifiers.features.columns import occurring
from classifiers.features.counts import TermFilter
from classifiers.members.targets import Matrix, examples


def mutual_information(X: Matrix, marks: np.ndarray) -> np.ndarray:
    """How much each term's presence tells of the class, in nats.

    This is scikit-learn's `mutual_info_classif` on binary features, for all the terms at once.
    """
    rows, _ = examples(marks)
    present = ((X != 0).T @ marks.astype(float)) / len(rows)
    classes = marks.sum(axis=0) / len(rows)
    absent = np.maximum(classes - present, 0)
    joint = entr(present).sum(axis=1) + entr(absent).sum(axis=1)
    return entr(classes).sum() + entr(present.sum(axis=1)) + entr(absent.sum(axis=1)) - joint


class BestTerms(TermFilter):
    """Keeps the `count` terms that share the most information with the class.

    >>> BestTerms(count=1).fit([[1, 2], [1, 0]], ["sport", "money"]).terms_.tolist()
    [1]
    """

    SUPERVISED = True

    def __init__(self, count: int = 1000) -> None:
        self.count = count

    def _fit(self, X: Matrix, marks: np.ndarray) -> None:
        terms, local = occurring(sparse.csr_array(X))
        self.terms_ = np.sort(terms[np.argsort(-mutual_information(local, marks), kind="stable")[: self.count]])
