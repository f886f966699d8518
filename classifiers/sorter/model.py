"""Everything that a sorter has learnt, and the vote that it takes on an article."""

from dataclasses import dataclass

import numpy as np

from classifiers.documents import Documents
from classifiers.sorter.family import Family
from classifiers.sorter.forgetting import Changes
from classifiers.sorter.lessons import Lessons
from classifiers.sorter.merit import Merit, trailing
from classifiers.sorter.names import Names
from classifiers.sorter.panel import Panel
from classifiers.sorter.pool import Pool
from classifiers.sorter.recall import recalled
from classifiers.sorter.space import Space
from classifiers.sorter.stream import StreamMember
from classifiers.sorter.window import nearest

_NEIGHBOURS = 20


@dataclass(frozen=True)
class Vote:
    """One decision on a batch. Arrays are by member (the stream member first), article and category.

    `own` is the log-odds before a parent is lifted to its best child. It is the members' `votes`, each times its
    `say`, plus `shift`, and then moved `recall` of the way to the closest example's `recalled` log-odds.
    """

    points: np.ndarray
    members: np.ndarray
    votes: np.ndarray
    say: np.ndarray
    shift: np.ndarray
    recall: np.ndarray
    recalled: np.ndarray
    own: np.ndarray
    odds: np.ndarray


@dataclass
class Model:
    """`lessons`, `points` and each member's `record` have an entry for each example, oldest first."""

    family: Family
    space: Space
    names: Names
    stream: StreamMember
    panel: Panel
    merit: Merit
    pool: Pool
    changes: Changes
    lessons: Lessons
    points: np.ndarray
    record: np.ndarray

    def vote(self, documents: Documents, everyone: bool = False) -> Vote:
        """Ask the members that have a say or, to keep their record, `everyone`."""
        reading, pool = self.names.read(documents, self.space), self.pool
        others = self.panel.odds(documents, self.space, (pool.weights[1:].sum(axis=1) > 0) | everyone)
        members = np.concatenate([self.stream.odds(reading)[None], others])
        cosines, neighbours = nearest(reading.points, self.points, min(_NEIGHBOURS, len(self.points)))
        votes, say = members - pool.offsets[:, None], pool.say(cosines, neighbours, self.record)
        pooled = np.einsum("mnk,mnk->nk", say, votes) + pool.biases
        shift = pool.biases - pool.rivalry * trailing(pooled, self.merit.rivals)
        pooled = np.clip(pooled + shift - pool.biases, -30, 30)
        recall, remembered = recalled(cosines, neighbours, self.lessons, self.space.of_words)
        recall *= (remembered - pooled) * remembered > 0  # it has nothing to add where the members are surer
        own = pooled + recall * (remembered - pooled)
        return Vote(reading.points, members, votes, say, shift, recall, remembered, own, self.family.raised(own))

    def add(self, document: Documents, lesson: Lessons, point: np.ndarray, record: np.ndarray) -> None:
        self.panel.teach(document, lesson)
        self.lessons, self.points = self.lessons + lesson, np.vstack([self.points, point])
        self.record = np.hstack([self.record, record])

    def remove(self, document: Documents, row: int) -> None:
        self.panel.teach(document, self.lessons[row : row + 1], undo=True)
        kept = np.arange(len(self.lessons)) != row
        self.lessons, self.points, self.record = self.lessons[kept], self.points[kept], self.record[:, kept]
        self.changes = Changes(self.changes.starts - (self.changes.starts > row), self.changes.sources)
