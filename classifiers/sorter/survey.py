"""One look at the stream and the examples together, from which the stream member is made."""

from collections.abc import Sequence

import numpy as np

from classifiers.documents import Documents
from classifiers.sorter.cut import Cut
from classifiers.sorter.family import Family
from classifiers.sorter.forgetting import Changes
from classifiers.sorter.lessons import Lessons
from classifiers.sorter.names import Names
from classifiers.sorter.sections import Sections
from classifiers.sorter.space import Space
from classifiers.sorter.spreading import Spreading
from classifiers.sorter.stream import StreamMember
from classifiers.sorter.types import Category, Encode
from classifiers.sorter.window import Window

_RECENT = 1000  # examples that join the window; the cost grows with the cube of this
_FOLDS = 5


class Survey:
    """Lays out the `articles`: the stream, then the recent examples that are not in it."""

    def __init__(
        self,
        categories: Sequence[Category],
        family: Family,
        encode: Encode | None,
        stream: Documents,
        examples: Documents,
        lessons: Lessons,
    ) -> None:
        self._recent = np.arange(len(examples))[-_RECENT:]
        self.articles, self._rows = _merged(stream, examples.take(self._recent))
        self.untaught = np.setdiff1d(np.arange(len(self.articles)), self._rows)
        self.space = Space.of(self.articles, encode)
        self.names = Names.of(categories, self.space, encode)
        self.reading, self.taught = self.names.read(self.articles, self.space), self.names.read(examples, self.space)
        self.changes = Changes.found(self.reading, self.taught, lessons)
        self.lessons = self.changes.applied(lessons)
        if (self.changes.sources != np.arange(len(categories))).any():
            self.names = self.names.moved(self.changes.sources)
            self.reading, self.taught = (self.names.read(each, self.space) for each in (self.articles, examples))
        self._window = Window(self.reading)
        sections = Sections(self.names, None if self.space.of_words else encode)
        self.rivals = family.rivals & ~self.lessons.overlapping
        self._cut = Cut(self._window, self.space, sections, self.rivals)

    def member(self, kept: np.ndarray | slice = slice(None)) -> StreamMember:
        """The stream member, taught by the recent examples or by those `kept` of them."""
        spreading = Spreading(self._window, self._cut, self._rows[kept], self.lessons[self._recent[kept]])
        return StreamMember.imitating(self.reading, spreading.odds(), spreading.common)

    def held_out(self, member: StreamMember) -> np.ndarray:
        """Each example's log-odds from a stream member that has not learnt it."""
        odds, folds = member.odds(self.taught), np.arange(len(self._recent)) % _FOLDS
        for fold in range(_FOLDS):
            rows = self._recent[folds == fold]
            odds[rows] = self.member(folds != fold).odds(self.taught)[rows]
        return odds


def _merged(stream: Documents, examples: Documents) -> tuple[Documents, np.ndarray]:
    """The stream and the examples, with no example twice, and the row of each example."""
    free = {text: row for row, text in enumerate(stream.texts)}
    rows = np.array([free.pop(text, -1) for text in examples.texts], int)
    absent = np.flatnonzero(rows < 0)
    rows[absent] = len(stream) + np.arange(len(absent))
    return Documents.join([stream, examples.take(absent)]) if len(absent) else stream, rows
