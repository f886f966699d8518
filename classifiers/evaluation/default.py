"""The product's own sorter as a contender."""

import numpy as np

from classifiers.documents import Documents
from classifiers.evaluation.corpus import Corpus
from classifiers.evaluation.trial import Contender, Judge
from classifiers.sorter import Category, Recipe, Sorter, examples_from
from classifiers.sorter.types import Encode


def default_sorter(
    name: str, corpus: Corpus, documents: Documents, encode: Encode | None, recipe: Recipe, reading_seconds: float = 0.0
) -> Contender:
    """The labels are its categories' names, and the rows to test are its unlabelled stream."""
    categories = [Category(each) for each in corpus.names]

    def train(rows: np.ndarray, tested: np.ndarray) -> Judge:
        examples = examples_from(documents.take(rows), corpus.truth[rows], corpus.names)
        sorter = Sorter(categories, encode, recipe).fit(documents.take(tested), examples)

        def judge(asked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            decisions = sorter.sort(documents.take(asked))
            return decisions.scores, decisions.filed

        return judge

    return Contender(name, train, reading_seconds)
