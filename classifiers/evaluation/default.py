"""The product's own sorter as a contender."""

from itertools import compress

import numpy as np

from classifiers.documents import Documents
from classifiers.evaluation.corpus import Corpus
from classifiers.evaluation.trial import Contender, Judge
from classifiers.sorter import Category, Example, Recipe, Sorter
from classifiers.sorter.types import Encode


def default_sorter(
    name: str, corpus: Corpus, documents: Documents, encode: Encode | None, recipe: Recipe, reading_seconds: float = 0.0
) -> Contender:
    """The labels are its categories' names, and the rows to test are its unlabelled stream."""
    categories, everything = [Category(each) for each in corpus.names], frozenset(corpus.names)

    def example(row: int) -> Example:
        yes = frozenset(compress(corpus.names, corpus.truth[row]))
        return Example(str(row), yes, everything - yes, documents.take([row]))

    def train(rows: np.ndarray, tested: np.ndarray) -> Judge:
        sorter = Sorter(categories, encode, recipe).fit(documents.take(tested), [example(row) for row in rows])

        def judge(asked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            decisions = sorter.sort(documents.take(asked))
            return decisions.scores, decisions.filed

        return judge

    return Contender(name, train, reading_seconds)
