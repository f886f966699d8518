"""The papers' members, as the sorter trains and asks them. Importing this imports scikit-learn."""

from typing import cast

import numpy as np
from sklearn.base import clone

from classifiers import methods
from classifiers.catalogue import SUITS
from classifiers.combiners.reduced import Reduced
from classifiers.documents import Documents
from classifiers.features.principal import PrincipalComponents
from classifiers.members.base import Classifier
from classifiers.members.incremental import Incremental
from classifiers.members.kernel_ridge import KernelRidge
from classifiers.members.mlp import Perceptron
from classifiers.members.naive_bayes import NaiveBayes
from classifiers.members.nearest_neighbour import NearestNeighbour
from classifiers.members.svm import SupportVectors
from classifiers.members.targets import Matrix, folds, softmax
from classifiers.members.tree import BoostedTree
from classifiers.sorter.curves import log_odds
from classifiers.sorter.recipe import RIDGE, Recipe
from classifiers.sorter.space import Space

_LIMIT = 9.0
_FOLDS = 3
_TREE_ROWS = 1500
_ALPHA, _COST = 0.2, 0.7
_RIDGE_SLOPE = 8.0


class Seat:
    """One member. Its classes are the reader's categories and, last, "none of them"."""

    def __init__(self, name: str, recipe: Recipe) -> None:
        self.name = name
        self.model, self._on_vectors = _untrained(name, recipe)
        self._published = bool(recipe.combiner)

    @property
    def incremental(self) -> bool:
        return isinstance(self.model, Incremental)

    @property
    def remembers(self) -> bool:
        """Whether its state is mostly the examples themselves, so that it is trained again instead of stored."""
        return self.incremental or isinstance(self.model, NearestNeighbour)

    @property
    def trained(self) -> bool:
        return hasattr(self.model, "classes_")

    @property
    def nbytes(self) -> int:
        return _size(self.model)

    def fit(self, documents: Documents, space: Space, marks: np.ndarray) -> None:
        rows = self._rows(marks)
        self.model.fit(self._input(documents, space)[rows], marks[rows])

    def teach(self, document: Documents, marks: np.ndarray, undo: bool) -> None:
        if isinstance(self.model, Incremental):
            (self.model.unlearn if undo else self.model.partial_fit)(document.terms, marks)

    def odds(self, documents: Documents, space: Space) -> np.ndarray:
        return self._odds(self.model.judge(self._input(documents, space))[0], documents)

    def held_out(self, documents: Documents, space: Space, marks: np.ndarray) -> np.ndarray:
        """Log-odds for the examples that it was fitted on, each from a model that had not seen that example."""
        X, rows, scores = self._input(documents, space), self._rows(marks), np.full(marks.shape, 0.5)
        if len(others := np.setdiff1d(np.arange(len(marks)), rows)):
            scores[others] = self.model.judge(X[others])[0]
        if self.remembers:
            scores[rows] = self.model.held_out_proba(X[rows], marks[rows])
        else:
            for train, test in folds(marks[rows], _FOLDS):
                scores[rows[test]] = clone(self.model).fit(X[rows[train]], marks[rows[train]]).judge(X[rows[test]])[0]
        return self._odds(scores, documents)

    def _rows(self, marks: np.ndarray) -> np.ndarray:
        rows = np.flatnonzero(marks.any(axis=1))
        return rows[-_TREE_ROWS:] if self.name == "tree" else rows

    def _input(self, documents: Documents, space: Space) -> Matrix:
        return space.dense(documents) if self._on_vectors else documents.terms

    def _odds(self, scores: np.ndarray, documents: Documents) -> np.ndarray:
        if self.name == "naive-bayes":  # it takes words to be independent, and so grows too sure of a long text
            scores = softmax(1.5 * np.log(scores + 1e-300) / np.sqrt(documents.lengths + 1)[:, None])
        if self._published:  # the published forms pick the best class, however small its share
            ranked = np.sort(scores, axis=1)
            scores = scores / (scores + np.where(scores == ranked[:, -1:], ranked[:, -2:-1], ranked[:, -1:]))
        return log_odds(scores[:, :-1], _LIMIT)


class RidgeSeat(Seat):
    """The member that reads words and sentence vectors together."""

    remembers = True

    def __init__(self) -> None:
        self.name, self.ridge = RIDGE, KernelRidge()
        self.model = cast(Classifier, self.ridge)

    def fit(self, documents: Documents, space: Space, marks: np.ndarray) -> None:
        rows = self._rows(marks)
        self.ridge.fit(documents.terms[rows], space.dense(documents)[rows], marks[rows])

    def odds(self, documents: Documents, space: Space) -> np.ndarray:
        return _RIDGE_SLOPE * (self.ridge.estimate(documents.terms, space.dense(documents))[:, :-1] - 0.5)

    def held_out(self, documents: Documents, space: Space, marks: np.ndarray) -> np.ndarray:
        odds = self.odds(documents, space)
        odds[self._rows(marks)] -= _RIDGE_SLOPE * self.ridge.own_[:, :-1]
        return odds


def _size(value: object, depth: int = 6) -> int:
    """The bytes in all the arrays that an estimator holds."""
    if isinstance(value, np.ndarray):
        return value.nbytes
    parts = value if isinstance(value, list | tuple) else getattr(value, "__dict__", {}).values()
    return sum(_size(part, depth - 1) for part in parts) if depth else 0


def _untrained(name: str, recipe: Recipe) -> tuple[Classifier, bool]:
    """The estimator, and whether it reads sentence vectors rather than terms."""
    if recipe.combiner:
        return methods.classifier(recipe.combiner, recipe.reduction, recipe.members), False
    if recipe.reduction and name in SUITS[recipe.reduction]:
        return methods.member(name, recipe.reduction), False
    return {
        "naive-bayes": (NaiveBayes(alpha=_ALPHA), False),
        "subspace": (methods.member("subspace"), False),
        "nearest-neighbour": (NearestNeighbour(), True),
        "tree": (Reduced(PrincipalComponents(limit=16), BoostedTree()), True),
        "mlp": (Perceptron((96, 48), epochs=6, steps=150), True),
        "svm": (SupportVectors(C=_COST), False),
    }[name]
