"""The members that learn from the reader's examples alone."""

from functools import cached_property
from typing import TYPE_CHECKING
from zipfile import ZIP_DEFLATED

import numpy as np

from classifiers.documents import Documents
from classifiers.errors import ClassifierError
from classifiers.sorter.family import Family
from classifiers.sorter.lessons import Lessons
from classifiers.sorter.recipe import DEFAULT_MEMBERS, RIDGE, Recipe
from classifiers.sorter.space import Space

if TYPE_CHECKING:
    from classifiers.sorter.seats import Seat

BATCH_FROM = 30
"""The batch members wait for this many examples: with fewer, they cannot be told from chance."""

_TRUSTED = ("classifiers.members.", "classifiers.combiners.", "classifiers.features.", "scipy.sparse.", "sklearn.")


class Panel:
    """The recipe's members, in a fixed order. They, and scikit-learn, are loaded at the first example."""

    def __init__(self, recipe: Recipe, family: Family) -> None:
        self.names = (recipe.combiner,) if recipe.combiner else tuple(dict.fromkeys(recipe.members or DEFAULT_MEMBERS))
        self.published = bool(recipe.combiner)
        self.seats: list[Seat] = []
        self.taught = np.zeros(len(family.rivals), bool)  # the categories that the batch members have seen
        self._recipe, self._family = recipe, family

    @property
    def trained(self) -> np.ndarray:
        return np.array([seat.trained for seat in self.seats] or [False] * len(self.names))

    @property
    def nbytes(self) -> int:
        return sum(seat.nbytes for seat in self.seats)

    def fit(self, documents: Documents, space: Space, lessons: Lessons, only: np.ndarray | None = None) -> None:
        """Train the members that have enough to learn from or, to restore a saved panel, `only` those that remember."""
        marks = self._marks(lessons)
        self.taught = lessons.yes.sum(axis=0) > 0
        if not marks.any():
            return
        batch = marks.any(axis=0).sum() >= 2 and (self.published or marks.any(axis=1).sum() >= BATCH_FROM)
        for number, seat in enumerate(self._seated()):
            if seat.incremental or (batch if only is None else only[number] and seat.remembers):
                seat.fit(documents, space, marks)

    def dismiss(self, members: np.ndarray) -> None:
        """Free the memory of batch members that have no say. The next fit gives them another chance."""
        for number in np.flatnonzero(members & self.trained):
            self.seats[number] = self._seat(self.names[number])

    def teach(self, document: Documents, lesson: Lessons, undo: bool = False) -> None:
        """Add one example to the incremental members, or take it away."""
        if (marks := self._marks(lesson)).any():
            for seat in self._seated():
                seat.teach(document, marks, undo)

    def odds(self, documents: Documents, space: Space, asked: np.ndarray) -> np.ndarray:
        """Log-odds by member, document and category. They are zero for a member that is not `asked` or not trained."""
        odds = np.zeros((len(self.names), len(documents), len(self._family.rivals)), np.float32)
        for number in np.flatnonzero(asked & self.trained) if len(documents) else ():
            odds[number] = self._family.raised(self.seats[number].odds(documents, space))
        return odds

    def held_out(self, documents: Documents, space: Space, lessons: Lessons) -> np.ndarray:
        """As `odds`, for the examples just fitted: leave-one-out where that is cheap, otherwise out of fold."""
        odds, marks = np.zeros((len(self.names), *lessons.yes.shape), np.float32), self._marks(lessons)
        for number in np.flatnonzero(self.trained):
            odds[number] = self._family.raised(self.seats[number].held_out(documents, space, marks))
        return odds

    @cached_property
    def frozen(self) -> bytes:
        """The batch members that are costly to train again, which never change once fitted."""
        models = {seat.name: seat.model for seat in self.seats if seat.trained and not seat.remembers}
        if not models:
            return b""
        import skops.io

        return skops.io.dumps(models, compression=ZIP_DEFLATED, compresslevel=1)

    def thaw(self, frozen: bytes, taught: np.ndarray) -> None:
        """Take back what `frozen` gave. It may name nothing outside the estimators' own packages."""
        self.frozen, self.taught = frozen, taught
        if frozen:
            import skops.io

            types = skops.io.get_untrusted_types(data=frozen)
            if foreign := [name for name in types if not name.startswith(_TRUSTED)]:
                raise ClassifierError(f"it holds a {foreign[0]}")
            models = skops.io.loads(frozen, trusted=types)
            for seat in self._seated():
                seat.model = models.get(seat.name, seat.model)

    def _seated(self) -> "list[Seat]":
        self.seats = self.seats or [self._seat(name) for name in self.names]
        return self.seats

    def _seat(self, name: str) -> "Seat":
        from classifiers.sorter.seats import RidgeSeat, Seat

        return RidgeSeat() if name == RIDGE else Seat(name, self._recipe)

    def _marks(self, lessons: Lessons) -> np.ndarray:
        """A column for each category and one for none. An example that only rules some out marks nothing."""
        return np.column_stack([self._family.narrowest(lessons.yes), lessons.no.all(axis=1)])
