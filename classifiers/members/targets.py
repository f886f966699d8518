"""Labels, weights and probabilities as matrices with a row for each document and a column for each class."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d, validate_data

from classifiers.errors import ClassifierError

Matrix = Any  # a SciPy CSR matrix of term counts, or a NumPy array of vectors


def validated(estimator: Any, X: Any, reset: bool) -> Matrix:
    """`X` as floats, checked by scikit-learn. A sparse one has at most one entry a cell, and none that is zero."""
    X = validate_data(estimator, X, reset=reset, accept_sparse="csr", dtype=[np.float64, np.float32])
    if sparse.issparse(X) and not (X.has_canonical_format and X.data.all()):
        X = X.copy()
        X.sum_duplicates()
        X.eliminate_zeros()
    return X


def dense(X: Matrix) -> np.ndarray:
    """`X` as an array, for a model that was fitted on vectors."""
    return X.toarray() if sparse.issparse(X) else X


def classes_of(y: Any) -> tuple[np.ndarray, bool]:
    """The classes in `y`, and whether it is a 0/1 matrix, whose classes are its column numbers."""
    y = _array(y)
    if y.ndim == 2:
        return np.arange(y.shape[1]), True
    if y.dtype.kind not in "biuU":
        check_classification_targets(y)
    return np.unique(y), False


def membership(y: Any, classes: np.ndarray) -> np.ndarray:
    """`y` as a boolean matrix with a column for each of `classes`."""
    y = _array(y)
    if y.ndim == 2:
        if y.shape[1] != len(classes) or (y.dtype != bool and ((y != 0) & (y != 1)).any()):
            raise ClassifierError(f"A matrix y must hold only 0 and 1, in {len(classes)} columns, one for each class.")
        return y.astype(bool, copy=False)
    marks = y[:, None] == classes
    if not (known := marks.any(axis=1)).all():
        raise ClassifierError(f"The label {y[~known].tolist()[0]!r} is not one of the classes {classes.tolist()}.")
    return marks


def examples(marks: np.ndarray, weights: np.ndarray | float = 1.0) -> tuple[np.ndarray, np.ndarray]:
    """The row and class of every mark that has weight, for algorithms that take one label a row."""
    rows, classes = np.nonzero(marks & (np.reshape(weights, (-1, 1)) > 0))
    return rows, classes


def row_weights(sample_weight: Any, count: int) -> np.ndarray:
    """The weights as floats, all one if none are given."""
    if sample_weight is None:
        return np.ones(count)
    weights = np.asarray(sample_weight, dtype=float)
    if weights.shape != (count,) or not (np.isfinite(weights) & (weights >= 0)).all():
        raise ClassifierError(f"sample_weight must be {count} finite numbers, none of them negative.")
    return weights


def one_hot(scores: np.ndarray) -> np.ndarray:
    """Mark the best class of each row."""
    return scores.argmax(axis=1)[:, None] == np.arange(scores.shape[1])


def shares(scores: np.ndarray, otherwise: np.ndarray | float = 1.0) -> np.ndarray:
    """Scale each row to add up to one. A row of zeros takes after `otherwise`, and failing that is even."""
    for fallback in (otherwise, 1.0):
        scores = np.where(scores.any(axis=1, keepdims=True), scores, fallback)
    return scores / scores.sum(axis=1, keepdims=True)


def softmax(logits: np.ndarray) -> np.ndarray:
    """Probabilities from their logarithms. Minus infinity rules a class out, unless it rules out all of them."""
    best = logits.max(axis=1, keepdims=True)
    return shares(np.exp(logits - np.where(np.isfinite(best), best, 0)))


def folds(marks: np.ndarray, count: int, seed: int = 0) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Shuffled (train, test) row numbers, stratified by each row's rarest class.

    scikit-learn's splitters refuse rows with several labels, and classes smaller than the number of folds.
    """
    rarest = np.where(marks, marks.sum(axis=0), np.inf).argmin(axis=1) + marks.any(axis=1)
    order = np.lexsort((np.random.default_rng(seed).permutation(len(marks)), rarest))
    fold = np.argsort(order) % count
    for number in range(min(count, len(marks))):
        yield np.flatnonzero(fold != number), np.flatnonzero(fold == number)


def _array(y: Any) -> np.ndarray:
    if y is None:
        raise ClassifierError("A classifier requires y to be passed, but the target y is None.")
    y = y.toarray() if sparse.issparse(y) else np.asarray(y)
    if y.ndim == 1 or (y.ndim == 2 and (y.shape[1] > 1 or y.dtype == bool)):
        return y
    return column_or_1d(y, warn=True)
