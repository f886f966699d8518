"""One user's fitted sorter and ranker, with a record of what they have learnt."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from agent.sorting.placement import Tree
from agent.store.records import Verdict
from classifiers.documents import Documents
from classifiers.ranking import Ranker
from classifiers.sorter import Example, Sorter

Lesson = tuple[list[str], list[str], float]  # the names of an article's yes and no categories, and when
Lessons = dict[int, Lesson]


@dataclass
class Model:
    """`sorter` is None for a user with no categories."""

    design: str  # a digest of the categories and settings that it was built for
    sorter: Sorter | None
    lessons: Lessons
    window: int = 0  # how many articles it saw when it last looked at the stream
    received: int = 0  # how many the user had ever received by then
    since_training: int = 0  # lessons that the batch members have not had
    unspread: bool = False  # it has learnt since it last looked at the stream
    stamp: int = 0  # of the stored model that this one is, or has grown from
    revision: int = -1
    verdicts: dict[int, Verdict] = field(default_factory=dict)
    opinions: dict[int, str] = field(default_factory=dict)
    ranker: Ranker | None = None
    ranked_at: int = 0

    @property
    def nbytes(self) -> int:
        return (self.sorter.nbytes if self.sorter else 0) + 600 * len(self.lessons) + 2000 * len(self.opinions) + 1000

    def notes(self) -> dict[str, Any]:
        """What is stored beside the sorter."""
        kept = {name: getattr(self, name) for name in ("design", "window", "received", "since_training")}
        return kept | {"lessons": list(self.lessons.items())}


def lessons_from(tree: Tree, verdicts: Mapping[int, Verdict]) -> Lessons:
    """Verdicts in terms of today's categories, leaving out those that say nothing of any."""
    spelled: dict[tuple[tuple[int, ...], tuple[int, ...]], list[list[str]]] = {}
    lessons: Lessons = {}
    for article, verdict in verdicts.items():
        if (key := (tuple(verdict.yes), tuple(verdict.no))) not in spelled:
            spelled[key] = [sorted(tree.by_id[each].name for each in side) for side in tree.labels(verdict)]
        yes, no = spelled[key]
        if yes or no:
            lessons[article] = (yes, no, verdict.time)
    return lessons


def examples_from(lessons: Lessons, documents: Documents) -> list[Example]:
    taught = [(row, key, lessons[int(key)]) for row, key in enumerate(documents.ids)]
    return [Example(key, frozenset(yes), frozenset(no), documents.take([row])) for row, key, (yes, no, _) in taught]
