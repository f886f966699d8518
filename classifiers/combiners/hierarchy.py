"""Hierarchical classification (ACL Anthology W02-1026, section 3.1)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.base import clone

from classifiers.errors import ClassifierError
from classifiers.members.base import Classifier, out_of_fold
from classifiers.members.targets import Matrix, shares


class Node(NamedTuple):
    """A choice between branches."""

    branches: np.ndarray  # for each branch, which classes lie down it
    classifier: Classifier


class Hierarchy(Classifier):
    """A copy of `classifier` at each inner node of the classes' tree. A document takes the best branch at each.

    A label is a path such as "Sport/Tennis". Where `y` is a matrix, `paths` names its columns. A class that also has
    children is one more branch of its own node. The class reached gets half of the probability; the other half is
    shared by the product of the branch probabilities on the way to each class.
    """

    def __init__(self, classifier: Classifier, paths: Sequence[str] | None = None) -> None:
        self.classifier = classifier
        self.paths = paths

    def _fit(self, X: Matrix, marks: np.ndarray, weights: np.ndarray) -> None:
        paths = [str(path).casefold().split("/") for path in (self.classes_ if self.paths is None else self.paths)]
        if len(paths) != marks.shape[1]:
            raise ClassifierError(f"There are {len(paths)} paths for {marks.shape[1]} classes.")
        self.taught_ = weights @ marks > 0
        self.nodes_: list[Node] = []
        for parent in sorted({tuple(path[:depth]) for path in paths for depth in range(len(path))}):
            below = self.taught_ & [tuple(path[: len(parent)]) == parent for path in paths]
            steps = np.array(["/".join(path[: len(parent) + 1]) for path in paths])
            branches = (np.unique(steps[below])[:, None] == steps) & below
            if len(branches) > 1:
                taken = marks @ branches.T
                rows = taken.any(axis=1)
                self.nodes_.append(Node(branches, clone(self.classifier).fit(X[rows], taken[rows], weights[rows])))

    def _held_out(self, X: Matrix, marks: np.ndarray, weights: np.ndarray) -> np.ndarray:
        named = Hierarchy(self.classifier, self.classes_.tolist() if self.paths is None else self.paths)
        return out_of_fold(named, X, marks, weights, self.FOLDS)

    def _proba(self, X: Matrix) -> np.ndarray:
        reached = np.tile(self.taught_, (X.shape[0], 1))
        product = reached.astype(float)
        for branches, classifier in self.nodes_:
            proba, below = classifier.predict_proba(X), branches.any(axis=0)
            product[:, below] *= (proba @ branches)[:, below]
            reached[:, below] &= branches[proba.argmax(axis=1)][:, below]
        return shares(reached + product)
