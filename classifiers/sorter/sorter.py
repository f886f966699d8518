"""One reader's model."""

import io
from collections.abc import Sequence
from typing import Self

import numpy as np
import orjson

from classifiers.documents import Documents
from classifiers.errors import ClassifierError
from classifiers.sorter.recipe import Recipe
from classifiers.sorter.types import Category, Decisions, Encode, Example, Explanation


class Sorter:
    """Files documents by their likeness to each category's name and to the reader's examples."""

    WINDOW = 4000

    def __init__(self, categories: Sequence[Category], encode: Encode | None, recipe: Recipe = Recipe()) -> None:  # noqa: B008
        self.categories = list(categories)
        self.encode = encode
        self.drifted = False
        self._examples: dict[str, Example] = {}
        self._weights = np.zeros((0, len(categories)), np.float32)
        self._bias = np.zeros(len(categories), np.float32)

    def fit(self, stream: Documents, examples: Sequence[Example]) -> Self:
        self._examples = {example.key: example for example in examples}
        self.observe(stream)
        return self

    def observe(self, stream: Documents) -> None:
        if self.encode is None or stream.vectors is None or not len(stream) or not self.categories:
            return
        names = self.encode([f"{each.name} news. {each.about}" for each in self.categories])
        centre = stream.vectors.sum(0) / (len(stream) + 5)
        vectors, prototypes = stream.vectors - centre, names
        for _ in range(3):
            best = np.argsort(-(vectors @ prototypes.T), axis=0)[: max(1, len(stream) // 20)]
            prototypes = names + 2 * vectors[best].mean(0)
        scores = vectors @ prototypes.T
        low, high = np.quantile(scores, [0.3, 0.99], axis=0)
        cut = np.maximum((low + high) / 2, 0.15)
        self._weights, self._bias = 20 * prototypes.T, -20 * (centre @ prototypes.T + cut)

    def learn(self, example: Example) -> None:
        self.unlearn(example.key)
        self._examples[example.key] = example

    def unlearn(self, key: str) -> None:
        self._examples.pop(key, None)

    def sort(self, documents: Documents) -> Decisions:
        scores = np.zeros((len(documents), len(self.categories)))
        if documents.vectors is not None and len(self._weights) and len(documents):
            scores = 1 / (1 + np.exp(-(documents.vectors @ self._weights + self._bias)))
        names = [category.name for category in self.categories]
        for example in self._examples.values():
            near = _similarity(documents, example) > 0.7
            for column, name in enumerate(names):
                if name in example.yes | example.no:
                    scores[near, column] = name in example.yes
        for column, name in enumerate(names):
            family = [other == name or other.startswith(f"{name}/") for other in names]
            scores[:, column] = scores[:, family].max(1)
        return Decisions(scores, scores >= 0.5)

    def explain(self, document: Documents) -> list[Explanation]:
        decisions = self.sort(document)
        near = sorted(((float(_similarity(document, e)[0]), key) for key, e in self._examples.items()), reverse=True)
        return [
            Explanation(
                category.name,
                float(score),
                0.5,
                bool(filed),
                [],
                [(key, similarity, category.name in self._examples[key].yes) for similarity, key in near[:3]],
                [("the category's name", float(score), 1.0)],
            )
            for category, score, filed in zip(self.categories, decisions.scores[0], decisions.filed[0], strict=True)
        ]

    def questions(self, documents: Documents, count: int) -> list[int]:
        doubt = np.abs(self.sort(documents).scores - 0.5).min(1, initial=1)
        return np.argsort(doubt)[:count].tolist()

    @property
    def nbytes(self) -> int:
        return self._weights.nbytes + 4000 * len(self._examples)

    def dumps(self) -> bytes:
        file = io.BytesIO()
        categories = np.frombuffer(orjson.dumps(self.categories), np.uint8)
        np.savez(file, categories=categories, weights=self._weights, bias=self._bias)
        return file.getvalue()

    @classmethod
    def loads(cls, data: bytes, encode: Encode | None, examples: Sequence[Example]) -> Self:
        try:
            arrays = np.load(io.BytesIO(data))
            sorter = cls([Category(**each) for each in orjson.loads(arrays["categories"].tobytes())], encode)
            sorter._weights, sorter._bias = arrays["weights"], arrays["bias"]
        except Exception as error:
            raise ClassifierError(f"The saved sorter cannot be used: {error}") from error
        sorter._examples = {example.key: example for example in examples}
        return sorter


def _similarity(documents: Documents, example: Example) -> np.ndarray:
    if documents.vectors is None or example.document.vectors is None or not len(documents):
        return np.zeros(len(documents))
    return documents.vectors @ example.document.vectors[0]
