"""Boosted decision trees (Li 1998, section 3.3.3)."""

import numpy as np
from scipy import sparse
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from classifiers.features.columns import occurring, restricted
from classifiers.members.base import Classifier
from classifiers.members.targets import Matrix, dense, shares


class BoostedTree(Classifier):
    """A weighted vote of pruned information-gain trees, each grown on the errors of those before it.

    The thesis used the C5 package with its ten `rounds`; this is scikit-learn's AdaBoost. A subtree is pruned unless
    each of its leaves saves `pruning` bits over the whole training set. A row with several labels counts for its
    largest class alone: a copy for each would always be partly wrong, and boosting would dwell on those.

    >>> BoostedTree().fit([[1, 0], [0, 1]] * 5, ["sport", "money"] * 5).predict([[1, 0]]).tolist()
    ['sport']
    """

    def __init__(self, rounds: int = 10, pruning: float = 5.0, random_state: int = 0) -> None:
        self.rounds = rounds
        self.pruning = pruning
        self.random_state = random_state

    def _fit(self, X: Matrix, marks: np.ndarray, weights: np.ndarray) -> None:
        rows = np.flatnonzero(marks.any(axis=1) & (weights > 0))
        classes = (marks[rows] * (weights @ marks)).argmax(axis=1)
        self.terms_ = occurring(X)[0] if sparse.issparse(X) else None
        X, weights = self._features(X)[rows], weights[rows]
        cost = min(self.pruning / len(rows), 0.05)  # with a handful of examples, no split could pay the full price
        tree = DecisionTreeClassifier(criterion="entropy", ccp_alpha=cost)
        boosting = AdaBoostClassifier(tree, n_estimators=self.rounds, random_state=self.random_state)
        try:
            boosting.fit(X.tocsc() if sparse.issparse(X) else X, classes, weights)
            self.trees_, self.say_ = boosting.estimators_, boosting.estimator_weights_
        except ValueError as error:
            if "worse than random" not in str(error):
                raise
            self.trees_, self.say_ = [DummyClassifier().fit(X, classes, weights)], np.ones(1)

    def _proba(self, X: Matrix) -> np.ndarray:
        X = self._features(X)
        votes = np.zeros((X.shape[0], len(self.classes_)))
        for tree, say in zip(self.trees_, self.say_, strict=False):
            proba = tree.predict_proba(X)
            votes[np.arange(len(votes)), tree.classes_[proba.argmax(axis=1)]] += say
            votes[:, tree.classes_] += 1e-9 * proba  # ranks the classes that have no vote
        return shares(votes)

    def _features(self, X: Matrix) -> Matrix:
        if self.terms_ is None:
            return dense(X)
        return restricted(sparse.csr_array(X), self.terms_)
