"""Trying a user's models on articles that are not in the store. Nothing is stored or learnt."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from agent.errors import Conflict
from agent.service.context import Account
from agent.service.views import View
from agent.sorting.placement import Tree

if TYPE_CHECKING:
    from classifiers.documents import Documents

Text = tuple[str, str, str]  # an id, a title and a text


@dataclass(frozen=True, slots=True)
class Classified(View):
    """`categories` are those that the model would file it in, best first. `scores` has every category."""

    id: str
    categories: list[str]
    scores: dict[str, float]


@dataclass(frozen=True, slots=True)
class Ranked(View):
    id: str
    score: float


@dataclass(frozen=True, slots=True)
class Grouped(View):
    """A story is named by the id of its first article."""

    id: str
    story: str


async def classify(account: Account, texts: Sequence[Text]) -> list[Classified]:
    """By the model alone, without the user's rules."""
    profile, documents = await account.profile(), await _documents(account, texts)
    async with (await account.service.engine()).trainer.using(profile) as model:
        decisions = await asyncio.to_thread(model.sorter.sort, documents) if model.sorter else None
    if not decisions:
        raise Conflict("You have no categories to sort into. Add one first.")
    tree, results = Tree(profile.categories), []
    for (key, _, _), row, columns in zip(texts, decisions.scores.tolist(), decisions.best_first(), strict=True):
        names = tree.names(tree.place([profile.categories[column].id for column in columns]))
        scores = {each.name: round(score, 6) for each, score in zip(profile.categories, row, strict=True)}
        results.append(Classified(key, names, scores))
    return results


async def rank(account: Account, texts: Sequence[Text]) -> list[Ranked]:
    profile, documents = await account.profile(), await _documents(account, texts)
    async with (await account.service.engine()).trainer.using(profile) as model:
        scores = (await asyncio.to_thread(model.ranker.score, documents)).tolist() if model.ranker else None
    if scores is None:
        raise Conflict("There is nothing to rank by. Like or dislike an article first.")
    return [Ranked(key, round(score, 6)) for (key, _, _), score in zip(texts, scores, strict=True)]


async def group(account: Account, texts: Sequence[Text]) -> list[Grouped]:
    documents = await _documents(account, texts)
    from classifiers.stories import Heading, Stories

    firsts = await asyncio.to_thread(Stories().add, documents, [Heading(title) for _, title, _ in texts])
    names = dict(zip(documents.ids, (key for key, _, _ in texts), strict=True))
    return [Grouped(key, names[first]) for key, first in zip(names.values(), firsts, strict=True)]


async def _documents(account: Account, texts: Sequence[Text]) -> "Documents":
    """Their ids are not numbers, so that a model takes none for a stored article that it was taught."""
    encoder = await (await account.service.engine()).corpus.encoder()
    from classifiers.documents import Documents, document_text

    whole = [document_text(title, text) for _, title, text in texts]
    vectors = await asyncio.to_thread(encoder.encode, whole) if encoder else None
    return Documents([f"posted {row}" for row in range(len(whole))], whole, vectors)
