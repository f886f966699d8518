"""The demo newspaper as a stream for a sorter."""

from functools import cache

import numpy as np

from agent.demo import newspaper
from classifiers.sorter import Category, Example, Recipe, Sorter, examples_from
from tests.support.encoded import default_encoder, encoded

NAMES = list(newspaper.CATEGORIES)
DEFAULT = Recipe()


@cache
def paper(vectors=True):
    """The newspaper's articles, and a column for each of NAMES that marks where they belong."""
    articles = newspaper.articles()
    truth = np.array([[article.category == name for name in NAMES] for article in articles])
    return encoded([(article.title, article.text) for article in articles], vectors), truth


def headlines(*titles, vectors=True):
    return encoded([(title, "") for title in titles], vectors, prefix="headline")


def fitted(names=NAMES, examples=(), stream=None, vectors=True, recipe=DEFAULT):
    sorter = Sorter([Category(name) for name in names], default_encoder().encode if vectors else None, recipe)
    return sorter.fit(paper(vectors)[0] if stream is None else stream, examples)


def taught(rows, names=NAMES, vectors=True):
    """These rows of the newspaper as examples, with `names` standing for NAMES."""
    stream, truth = paper(vectors)
    return examples_from(stream.take(rows), truth[list(rows)], names)


def moved(document, name, names=NAMES, key="moved"):
    return Example(key, frozenset({name} - {None}), frozenset(names) - {name}, document)


def f1(filed, truth):
    return 2 * (filed & truth).sum() / (filed.sum() + truth.sum())
