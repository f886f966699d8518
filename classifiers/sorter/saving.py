"""A model as bytes, without pickle. What the examples can give back quickly is left out."""

import io
from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any, TypeVar

import numpy as np
import orjson

from classifiers.documents import Documents
from classifiers.sorter.family import Family
from classifiers.sorter.forgetting import Changes
from classifiers.sorter.lessons import Lessons
from classifiers.sorter.merit import Merit
from classifiers.sorter.model import Model
from classifiers.sorter.names import Names
from classifiers.sorter.panel import Panel
from classifiers.sorter.pool import Pool
from classifiers.sorter.recipe import Recipe
from classifiers.sorter.space import Space
from classifiers.sorter.stream import StreamMember
from classifiers.sorter.types import Category

_Part = TypeVar("_Part", Space, Names, StreamMember, Merit, Pool, Changes)


def dump(model: Model, categories: Sequence[Category], recipe: Recipe, keys: Sequence[str], drifted: bool) -> bytes:
    notes = orjson.dumps({"categories": categories, "recipe": asdict(recipe), "keys": keys, "drifted": drifted})
    arrays: dict[str, Any] = {
        "notes": np.frombuffer(notes, np.uint8),
        "batch": np.frombuffer(model.panel.frozen, np.uint8),
        "trained": model.panel.trained,
        "taught": model.panel.taught,
        "record": model.record,
    }
    for part in model.space, model.names, model.stream, model.merit, model.pool, model.changes:
        arrays |= {f"{type(part).__name__}.{field.name}": getattr(part, field.name) for field in fields(part)}
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **arrays)
    return file.getvalue()


class Saved:
    """What `dump` wrote."""

    def __init__(self, data: bytes) -> None:
        self._arrays = np.load(io.BytesIO(data), allow_pickle=False)
        notes = orjson.loads(self._arrays["notes"].tobytes())
        self.categories = [Category(**each) for each in notes["categories"]]
        self.recipe = Recipe(**notes["recipe"] | {"members": tuple(notes["recipe"]["members"])})
        self.keys: list[str] = notes["keys"]
        self.drifted: bool = notes["drifted"]

    def model(self, family: Family, examples: Documents, lessons: Lessons) -> Model:
        arrays, space, panel = self._arrays, self._part(Space), Panel(self.recipe, family)
        changes = self._part(Changes)
        points, lessons = space.points(space.vectors(examples)), changes.applied(lessons)
        panel.fit(examples, space, lessons, only=arrays["trained"])
        panel.thaw(arrays["batch"].tobytes(), arrays["taught"])
        parts = self._part(Names), self._part(StreamMember), panel, self._part(Merit), self._part(Pool)
        return Model(family, space, *parts, changes, lessons, points, arrays["record"])

    def _part(self, kind: type[_Part]) -> _Part:
        return kind(*(self._arrays[f"{kind.__name__}.{field.name}"] for field in fields(kind)))
