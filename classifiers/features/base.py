"""What the transformers of term matrices share."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from classifiers.errors import ClassifierError
from classifiers.members.targets import Matrix, classes_of, membership, validated


class Transformer(TransformerMixin, BaseEstimator):
    """A transformer that reads `X` and `y` as the members do. A subclass writes `_fit` and `_transform`."""

    SUPERVISED = False

    def fit(self, X: Any, y: Any = None) -> Self:
        X = validated(self, X, reset=True)
        marks = membership(y, classes_of(y)[0]) if self.SUPERVISED else np.ones((X.shape[0], 1), bool)
        if len(marks) != X.shape[0] or not marks.any():
            raise ClassifierError(f"y needs a row for each of the {X.shape[0]} rows of X, and at least one label.")
        self._fit(X, marks)
        return self

    def transform(self, X: Any) -> Matrix:
        check_is_fitted(self)
        return self._transform(validated(self, X, reset=False))

    def _fit(self, X: Matrix, marks: np.ndarray) -> None:
        raise NotImplementedError

    def _transform(self, X: Matrix) -> Matrix:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.required = self.SUPERVISED
        tags.transformer_tags.preserves_dtype = []
        return tags
