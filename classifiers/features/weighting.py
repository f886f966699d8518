"""TF-IDF weights (Li 1998, section 3.3.2)."""

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from classifiers.features.base import Transformer
from classifiers.features.columns import occurring, restricted
from classifiers.members.targets import Matrix, dense


class TermWeights(Transformer):
    """Turns sparse counts into unit TF-IDF rows over the terms seen in training. Dense vectors pass through."""

    def _fit(self, X: Matrix, marks: np.ndarray) -> None:
        self.terms_, self.weigher_ = np.empty(0, int), None
        if sparse.issparse(X):
            self.terms_ = occurring(X)[0]
            self.weigher_ = TfidfTransformer().fit(restricted(X, self.terms_))

    def _transform(self, X: Matrix) -> Matrix:
        if self.weigher_ is None:
            return dense(X)
        return self.weigher_.transform(restricted(sparse.csr_array(X), self.terms_), copy=False)
