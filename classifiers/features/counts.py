"""From texts to term counts (Li 1998, section 3.1)."""

import html
import re
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

from classifiers.errors import ClassifierError
from classifiers.features.base import Transformer
from classifiers.features.columns import restricted
from classifiers.features.terms import words
from classifiers.members.targets import Matrix

_MARKUP = re.compile(r"<(script|style)\b[^<>]*>.*?(?:</\1\s*>|$)|<[a-z/!][^<>]*>", re.IGNORECASE | re.DOTALL)


def index_terms(text: str) -> list[str]:
    """The words that are left without HTML, digits, punctuation and English stop words.

    >>> index_terms("<p>The <b>Fed</b> cuts rates by 0.5%&hellip;</p>")
    ['fed', 'cuts', 'rates']
    """
    return [word for word in words(html.unescape(_MARKUP.sub(" ", text))) if word not in ENGLISH_STOP_WORDS]


class TermCounts(TransformerMixin, BaseEstimator):
    """Turns texts into a sparse matrix of their `index_terms`."""

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str], y: Any = None) -> Matrix:
        self.counter_ = CountVectorizer(analyzer=index_terms, dtype=np.float32)
        try:
            return self.counter_.fit_transform(X)
        except ValueError as error:
            if "empty vocabulary" not in str(error):
                raise
            raise ClassifierError("The examples hold no words, apart from numbers and words such as 'the'.") from None

    def transform(self, X: Iterable[str]) -> Matrix:
        return self.counter_.transform(X)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return self.counter_.get_feature_names_out()


class TermFilter(Transformer):
    """Keeps the columns in `terms_`, which a subclass chooses."""

    terms_: np.ndarray

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        names = [f"x{term}" for term in self.terms_] if input_features is None else np.take(input_features, self.terms_)
        return np.asarray(names, dtype=object)

    def _transform(self, X: Matrix) -> Matrix:
        return restricted(X, self.terms_) if sparse.issparse(X) else X[:, self.terms_]


class RepeatedTerms(TermFilter):
    """Drops the terms that occur only once in the training texts, unless no others are left."""

    def _fit(self, X: Matrix, marks: np.ndarray) -> None:
        totals = np.ravel(X.sum(axis=0))
        self.terms_ = np.flatnonzero(totals >= min(2, totals.max()))
