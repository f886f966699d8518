"""Labelled texts, and how they are split into rows to learn and rows to test."""

import time
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from classifiers.errors import ClassifierError
from classifiers.features.counts import TermCounts
from classifiers.labels import label_marks, with_parents
from classifiers.members.targets import Matrix, folds

MAX_CLASSES = 1000
Split = tuple[np.ndarray, np.ndarray]


class Corpus:
    """Texts and their labels. The last `held` rows are the test set; with none, every row is tested in its fold."""

    def __init__(self, texts: Sequence[str], labels: Sequence[Sequence[str]], held: int = 0) -> None:
        spellings = {label.casefold(): label for own in reversed(labels) for label in own}
        if len(spellings) > MAX_CLASSES:
            raise ClassifierError(
                f"There are {len(spellings):,} different labels, and the limit is {MAX_CLASSES:,}. "
                "Check that the labels column holds the categories."
            )
        self.texts = texts
        self.names = [spellings[key] for key in sorted(spellings)]
        self.marks = label_marks(labels, self.names)
        self.truth = with_parents(self.marks, self.names)
        self.train, self.test = np.split(np.arange(len(texts)), [len(texts) - held])
        self.sizes = self.marks[self.train].sum(axis=0)
        self._require_enough()

    def splits(self, count: int = 5, seed: int = 0) -> list[Split]:
        """The training and test sets, or else `count` stratified folds."""
        return [(self.train, self.test)] if len(self.test) else list(folds(self.marks, count, seed))

    @cached_property
    def counted(self) -> tuple[Matrix, float]:
        """Every row's term counts, and the seconds they took. Each fold picks its vocabulary from its own rows."""
        start = time.perf_counter()
        return TermCounts().fit_transform(self.texts), time.perf_counter() - start

    def cautions(self) -> list[str]:
        """What a reader of the figures should know about this data."""
        effect = "is little to learn from" if len(self.test) else "cannot be both learnt and tested, so it is missed"
        found = []
        if len(self.names) == 1:
            found.append(
                "With one class, the best-scored class is always right. Go by F1 and break-even, not accuracy."
            )
        if (self.sizes == 1).any():
            found.append(f"Only one example of: {self._listed(self.sizes == 1)}. One {effect}; add more.")
        if (self.sizes == 0).any():
            found.append(f"In the test set, but with no example to learn from: {self._listed(self.sizes == 0)}.")
        learnt = {self.texts[row] for row in self.train}
        repeats = (
            sum(self.texts[row] in learnt for row in self.test) if len(self.test) else len(self.train) - len(learnt)
        )
        if repeats > 0.01 * (len(self.test) or len(self.train)):
            found.append(f"Tested rows that repeat a text that is also learnt: {repeats:,}. This flatters the figures.")
        return found

    def _require_enough(self) -> None:
        unlabelled = int((~self.marks[self.train].any(axis=1)).sum())
        if not self.sizes.any():
            raise ClassifierError("There are no labelled examples to learn from.")
        if np.count_nonzero(self.sizes) + bool(unlabelled) < 2:
            raise ClassifierError(f"Every example is labelled {self._listed(self.sizes > 0)}. Add another class.")
        if len(self.test) and not self.marks[self.test].any():
            raise ClassifierError("No row of the test set has a label, so there is nothing to check the answers by.")
        if not len(self.test) and np.count_nonzero(self.sizes > 1) + (unlabelled > 1) < 2:
            few = self._listed(self.sizes == 1) or "unsorted"
            raise ClassifierError(
                f"Only one example of: {few}. Cross-validation needs two classes with two examples or more each. "
                "Add examples, or give a test file."
            )

    def _listed(self, chosen: np.ndarray) -> str:
        names = [repr(self.names[column]) for column in np.flatnonzero(chosen)]
        return ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")
