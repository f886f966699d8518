"""The reader's examples as a table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from classifiers.sorter.family import Family
from classifiers.sorter.types import Example


@dataclass(frozen=True)
class Lessons:
    """A row for each example, oldest first, and a column for each category. `yes` counts only where it is `known`."""

    yes: np.ndarray
    known: np.ndarray

    @classmethod
    def of(cls, examples: Sequence[Example], names: Sequence[str], family: Family) -> Self:
        columns = {name.casefold(): column for column, name in enumerate(names)}
        yes, no = np.zeros((2, len(examples), len(names)), bool)
        for row, example in enumerate(examples):
            for marks, own in (yes, example.yes), (no, example.no):
                marks[row, [columns[key] for name in own if (key := name.casefold()) in columns]] = True
        yes, no = family.closed(yes, no)
        return cls(yes, yes | no)

    def __len__(self) -> int:
        return len(self.yes)

    def __getitem__(self, rows: np.ndarray | slice) -> Self:
        return replace(self, yes=self.yes[rows], known=self.known[rows])

    def __add__(self, later: Self) -> Self:
        return replace(self, yes=np.vstack([self.yes, later.yes]), known=np.vstack([self.known, later.known]))

    @property
    def no(self) -> np.ndarray:
        return self.known & ~self.yes

    @property
    def overlapping(self) -> np.ndarray:
        """The pairs of categories that share at least a tenth of the smaller one's examples."""
        both = self.yes.T.astype(np.float32) @ self.yes
        return 10 * both > np.minimum.outer(both.diagonal(), both.diagonal())
