"""Accuracy against the number of examples, and against the number of features (Li 1998, figure 5.1)."""

from collections.abc import Sequence

import numpy as np

from classifiers.combiners.reduced import Reduced
from classifiers.evaluation.corpus import Corpus, Split
from classifiers.evaluation.trial import Contender, published, run
from classifiers.features.counts import RepeatedTerms
from classifiers.features.selection import BestTerms
from classifiers.members.base import Classifier

Curve = dict[int, float]
SHARES = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)
FEATURES = (10, 25, 50, 100, 200, 400, 700, 1000)
ENOUGH_TESTED = 1000


def learning_curve(contender: Contender, corpus: Corpus, splits: Sequence[Split], seed: int = 0) -> Curve:
    """Accuracy after learning ever larger random samples, each of which holds the one before."""
    shuffle = np.random.default_rng(seed).permutation
    splits = [(shuffle(train), test) for train, test in _enough(corpus, splits)]
    most = min(len(train) for train, _ in splits)
    sizes = sorted({min(most, max(4, round(most * share))) for share in SHARES})
    return {
        size: run(contender, corpus, [(train[:size], test) for train, test in splits]).metrics.accuracy
        for size in sizes
    }


def feature_curve(model: Classifier, corpus: Corpus, splits: Sequence[Split]) -> Curve:
    """Accuracy with ever more of the terms that have the most mutual information, picked from the training rows."""
    splits = _enough(corpus, splits)
    most = len(RepeatedTerms().fit(corpus.counted[0][splits[0][0]]).terms_)
    return {
        count: run(published("", Reduced(BestTerms(count), model), corpus), corpus, splits).metrics.accuracy
        for count in sorted({min(count, most) for count in FEATURES})
    }


def _enough(corpus: Corpus, splits: Sequence[Split]) -> Sequence[Split]:
    """Only as many folds as it takes for a steady figure."""
    tested = np.cumsum([corpus.marks[test].any(axis=1).sum() for _, test in splits])
    return splits[: int(np.searchsorted(tested, ENOUGH_TESTED)) + 1]
