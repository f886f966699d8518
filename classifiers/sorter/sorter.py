"""One reader's model."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from classifiers.documents import Documents
from classifiers.errors import ClassifierError
from classifiers.sorter import explaining, saving, training
from classifiers.sorter.curves import chance
from classifiers.sorter.drift import Drift
from classifiers.sorter.family import Family
from classifiers.sorter.lessons import Lessons
from classifiers.sorter.merit import rightness
from classifiers.sorter.model import Model
from classifiers.sorter.questions import most_telling
from classifiers.sorter.recipe import Recipe
from classifiers.sorter.survey import Survey
from classifiers.sorter.types import THRESHOLD, Category, Decisions, Encode, Example, Explanation

_DEFAULT = Recipe()
_ROWS_AT_ONCE = 5000


class Sorter:
    """Files articles into a reader's categories: by their names at first, and better with each example.

    `encode` turns texts into sentence vectors. Without it, words alone are used. `sort`, `explain` and `questions` only
    read; the other methods must not run beside any call on the same sorter.

    >>> texts = ["Tennis final goes to five sets", "Rain is due all week", "Rain is due all weekend"]
    >>> stream = Documents(["a", "b", "c"], texts, None)
    >>> sorter = Sorter([Category("Tennis"), Category("Weather")], None).fit(stream, [])
    >>> sorter.learn(Example("b", frozenset({"Weather"}), frozenset({"Tennis"}), stream.take([1])))
    >>> sorter.sort(stream).filed.tolist()
    [[True, False], [False, True], [False, True]]
    """

    WINDOW = 4000
    """The most articles of the stream that it looks at. From a longer one it takes an even sample."""

    def __init__(self, categories: Sequence[Category], encode: Encode | None, recipe: Recipe = _DEFAULT) -> None:
        if not categories:
            raise ClassifierError("There are no categories to sort into.")
        self.categories, self.recipe = list(categories), recipe
        self._encode, self._family = encode, Family([category.name for category in categories])
        self._examples: dict[str, Example] = {}
        self._drift = Drift([])

    def fit(self, stream: Documents, examples: Sequence[Example]) -> Self:
        """Learn everything anew, from recent articles and from `examples`, oldest first."""
        self._examples = {example.key: example for example in examples}
        self._train(*self._survey(stream))
        return self

    def observe(self, stream: Documents) -> None:
        """Look at the stream as it is now, and spread the latest examples through it. Batch members are kept."""
        survey, examples = self._survey(stream)
        if training.outdated(self._model, survey):
            self._train(survey, examples)
        else:
            self._model = training.refreshed(self._model, survey)

    def learn(self, example: Example) -> None:
        """Take one more example, in place of any with the same key. Very similar articles follow it at once."""
        self.unlearn(example.key)
        lesson, vote = self._lessons([example]), self._model.vote(self._encoded(example.document), everyone=True)
        record = rightness(vote.members, lesson)
        self._model.add(example.document, lesson, vote.points, record)
        self._examples[example.key] = example
        self._drift.update(float(record[0, 0]))

    def unlearn(self, key: str) -> None:
        """Take an example back. The stream member forgets it at the next `observe`, the batch members at `fit`."""
        if key in self._examples:
            row = list(self._examples).index(key)
            self._model.remove(self._examples.pop(key).document, row)

    @property
    def drifted(self) -> bool:
        """Whether the drift detector has fired since `fit`."""
        return self._drift.fired

    def sort(self, documents: Documents) -> Decisions:
        """Score and file any documents. Each one's result does not depend on the others."""
        if len(documents) > _ROWS_AT_ONCE:
            rows = range(len(documents))
            parts = (documents.take(rows[start : start + _ROWS_AT_ONCE]) for start in rows[::_ROWS_AT_ONCE])
            scores = np.vstack([self.sort(part).scores for part in parts])
        else:
            scores = chance(self._model.vote(self._encoded(documents)).odds.astype(float))
        return Decisions(scores, scores >= THRESHOLD)

    def explain(self, document: Documents) -> list[Explanation]:
        """Why one document is, or is not, in each category."""
        document = self._encoded(document)
        return explaining.explain(self._model, self.categories, list(self._examples), document, self._encode)

    def questions(self, documents: Documents, count: int) -> list[int]:
        """The positions of the `count` documents whose answers would teach most, best first."""
        vote = self._model.vote(self._encoded(documents))
        return most_telling(vote.points, vote.odds, self._model.points, count)

    @property
    def nbytes(self) -> int:
        """Roughly the memory that it holds, examples included."""
        model, texts = self._model, sum(len(example.document.texts[0]) for example in self._examples.values())
        own = model.stream.weights.nbytes + model.names.vectors.nbytes + model.space.rarity.nbytes + 10_000
        return own + 2 * model.points.nbytes + 4 * texts + 3000 * len(self._examples) + model.panel.nbytes

    def dumps(self) -> bytes:
        """What `loads` needs, beside the examples."""
        return saving.dump(self._model, self.categories, self.recipe, list(self._examples), self.drifted)

    @classmethod
    def loads(cls, data: bytes, encode: Encode | None, examples: Sequence[Example]) -> Self:
        """Restore a sorter, given the examples that it had learnt."""
        try:
            saved, by_key = saving.Saved(data), {example.key: example for example in examples}
            if by_key.keys() != set(saved.keys):
                raise ClassifierError("it had learnt other examples")
            sorter = cls(saved.categories, encode, saved.recipe)
            sorter._examples = {key: by_key[key] for key in saved.keys}
            sorter._model = saved.model(sorter._family, *sorter._taught())
        except Exception as error:  # a damaged archive can fail in any of several libraries
            raise ClassifierError(f"The saved sorter cannot be used: {error}") from error
        sorter._drift = Drift(sorter._model.record[0].tolist(), saved.drifted)
        return sorter

    @cached_property
    def _model(self) -> Model:
        """Before any `fit`, it has the names alone."""
        return training.train(*self._survey(Documents([], [], None)), self._family, self.recipe)

    def _train(self, survey: Survey, examples: Documents) -> None:
        self._model = training.train(survey, examples, self._family, self.recipe)
        self._drift = Drift(self._model.record[0].tolist())

    def _survey(self, stream: Documents) -> tuple[Survey, Documents]:
        if len(stream) > self.WINDOW:
            stream = stream.take(np.linspace(0, len(stream) - 1, self.WINDOW, dtype=int))
        examples, lessons = self._taught()
        return Survey(self.categories, self._family, self._encode, self._encoded(stream), examples, lessons), examples

    def _taught(self) -> tuple[Documents, Lessons]:
        examples = list(self._examples.values())
        return self._encoded(Documents.join(example.document for example in examples)), self._lessons(examples)

    def _lessons(self, examples: Sequence[Example]) -> Lessons:
        return Lessons.of(examples, [category.name for category in self.categories], self._family)

    def _encoded(self, documents: Documents) -> Documents:
        if documents.vectors is None and self._encode:
            return Documents(documents.ids, documents.texts, self._encode(documents.texts or [""])[: len(documents)])
        return documents
