"""Labelled corpora as sorting tasks, shared by the sorting benchmarks.

A folder of corpora holds NAME.jsonl.gz files whose rows have a title, a text and a list of labels.
"""

import argparse
import hashlib
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from agent.labelled import read_documents
from classifiers.documents import Documents, document_text
from classifiers.sorter import Category, Recipe, Sorter, examples_from
from tests.support.encoded import default_encoder

DEFAULT = Recipe()

# The corpus, and the name that a reader might give to some of its labels. Other labels belong in no category.
READERS = {
    "ag": ("ag_news/train", "World=International,Sports=Sport,Business=Business,SciTech=Tech"),
    "bbc": ("bbc/all", "politics=UK politics,tech=Technology,entertainment=Arts and entertainment"),
    "huffpost": (
        "huffpost/all",
        "WORLD NEWS=World news,COMEDY=Comedy,QUEER VOICES=LGBTQ,ENVIRONMENT=Environment,PARENTING=Parenting",
    ),
    "mind": (
        "mind_hier/all",
        "sports/football_nfl=NFL,news/newspolitics=Politics,news/newscrime=Crime,sports/baseball_mlb=Baseball,"
        "lifestyle/lifestyleroyals=Royal family,finance/finance-real-estate=Real estate,foodanddrink/recipes=Recipes",
    ),
    "reuters": (
        "reuters21578/train",
        "grain=Grain,trade=Trade,sugar=Sugar,earn=Company earnings,money-fx=Foreign exchange,nat-gas=Natural gas",
    ),
}


@dataclass
class Task:
    """`truth` has a row for each of `documents`. The first half is scored; examples come from the second."""

    names: list
    documents: Documents
    truth: np.ndarray

    @property
    def scored(self):
        return np.arange(len(self.documents) // 2)

    @property
    def pool(self):
        return np.arange(len(self.documents) // 2, len(self.documents))

    def examples(self, rows, truth=None):
        rows = np.array(rows, int)
        return examples_from(self.documents.take(rows), (self.truth if truth is None else truth)[rows], self.names)

    def fitted(self, examples=(), recipe=DEFAULT):
        categories = [Category(name) for name in self.names]
        return Sorter(categories, default_encoder().encode, recipe).fit(self.documents, examples)

    def macro_f1(self, sorter):
        filed, truth = sorter.sort(self.documents).filed[self.scored], self.truth[self.scored]
        return float(np.mean(200 * (filed & truth).sum(axis=0) / np.maximum(filed.sum(axis=0) + truth.sum(axis=0), 1)))

    def mistakes(self, sorter, count, skip=(), truth=None):
        """The first rows of the pool that the sorter gets wrong."""
        wrong = (sorter.sort(self.documents).filed != (self.truth if truth is None else truth)).any(axis=1)
        return [row for row in self.pool if wrong[row] and row not in skip][:count]


def arguments(description):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--cache", type=Path, help="a folder in which to keep vectors between runs")
    return parser


def load(given, reader, size=3000):
    corpus, naming = READERS[reader]
    names = dict(pair.split("=") for pair in naming.split(","))
    records = read_documents(given.corpora / f"{corpus}.jsonl.gz", labelled=True)
    labels = {document_text(each.title, each.text): each.labels for each in records if each.labels}
    texts = random.Random(1).sample(list(labels), min(size, len(labels)))
    truth = np.array([[label in labels[text] for label in names] for text in texts])
    return Task(list(names.values()), Documents(texts, texts, _vectors(texts, given.cache)), truth)


def _vectors(texts, cache):
    if not cache:
        return default_encoder().encode(texts)
    path = cache / f"{hashlib.sha256(repr(texts).encode()).hexdigest()[:16]}.npy"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        np.save(path, default_encoder().encode(texts))
    return np.load(path)
