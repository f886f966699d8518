"""Running one method over a corpus's splits."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from classifiers.evaluation.corpus import Corpus, Split
from classifiers.evaluation.metrics import Metrics, measure
from classifiers.members.base import Classifier
from classifiers.methods import trained

Judge = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Contender:
    """A method. `train(rows to learn, rows to test)` gives a function from rows to their scores and decisions."""

    name: str
    train: Callable[[np.ndarray, np.ndarray], Judge]
    reading_seconds: float = 0.0  # what counting or encoding the texts took


@dataclass(frozen=True)
class Result:
    """The metrics of all the tested rows together. `seconds` is for reading the texts, training and testing."""

    name: str
    metrics: Metrics
    seconds: float
    train_seconds: float


def published(name: str, model: Classifier, corpus: Corpus, hierarchical: bool = False) -> Contender:
    """One of the papers' methods, over the corpus's term counts."""
    counts, seconds = corpus.counted

    def train(rows: np.ndarray, tested: np.ndarray) -> Judge:
        judge = trained(model, counts[rows], corpus.marks[rows], corpus.names, hierarchical)
        return lambda asked: judge(counts[asked])

    return Contender(name, train, seconds)


def run(
    contender: Contender, corpus: Corpus, splits: Sequence[Split], step: Callable[[], None] = lambda: None
) -> Result:
    """Train and test on each split, calling `step` after each."""
    answers, training, start = [], 0.0, time.perf_counter()
    for train, test in splits:
        began = time.perf_counter()
        judge = contender.train(train, test)
        training += time.perf_counter() - began
        answers.append(judge(test))
        step()
    seconds = contender.reading_seconds + time.perf_counter() - start
    scores, filed = map(np.concatenate, zip(*answers, strict=True))
    truth = corpus.truth[np.concatenate([test for _, test in splits])]
    return Result(contender.name, measure(scores, filed, truth), seconds, training)
