"""A reduction and a classifier as one member."""

from typing import Any

import numpy as np
from sklearn.base import clone

from classifiers.members.base import Classifier
from classifiers.members.targets import Matrix


class Reduced(Classifier):
    """Runs `classifier` on the output of `reduction`.

    Unlike a Pipeline it has `held_out_proba`, which refits the reduction in each fold: it has seen the labels too.
    """

    def __init__(self, reduction: Any, classifier: Classifier) -> None:
        self.reduction = reduction
        self.classifier = classifier

    def _fit(self, X: Matrix, marks: np.ndarray, weights: np.ndarray) -> None:
        X, marks, weights = X[weights > 0], marks[weights > 0], weights[weights > 0]
        self.reduction_ = clone(self.reduction)
        self.classifier_ = clone(self.classifier).fit(self.reduction_.fit_transform(X, marks), marks, weights)

    def _proba(self, X: Matrix) -> np.ndarray:
        return self.classifier_.predict_proba(self.reduction_.transform(X))

    def _judge(self, X: Matrix) -> tuple[np.ndarray, np.ndarray]:
        return self.classifier_.judge(self.reduction_.transform(X))
