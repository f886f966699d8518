"""Asking a user's model why it filed an article, and what it would most like to be taught."""

import asyncio
from dataclasses import dataclass
from typing import TYPE_CHECKING

from agent.service import reading, rules
from agent.service.context import Account
from agent.service.views import Article, Rule, View
from agent.sorting.placement import Tree, rule_matcher
from agent.store import models, shelves
from agent.store.records import ALL
from agent.words import fold, searchable

if TYPE_CHECKING:
    from classifiers.sorter import Explanation

ASKED_FROM = 2000  # of the newest articles
MAX_QUESTIONS = 200


@dataclass(frozen=True, slots=True)
class Precedent:
    """An article that the user taught, and whether they said that it belongs."""

    id: str
    title: str
    similarity: float
    belongs: bool


@dataclass(frozen=True, slots=True)
class Say:
    member: str
    score: float
    share: float


@dataclass(frozen=True, slots=True)
class Opinion:
    """What the model makes of an article and one category."""

    category: str
    score: float
    threshold: float
    chosen: bool
    words: list[str]
    examples: list[Precedent]
    members: list[Say]


@dataclass(frozen=True, slots=True)
class Why(View):
    """`decided_by` is you, rule or model. `opinions` has the chosen categories first, then the nearest misses."""

    id: str
    title: str
    categories: list[str]
    decided_by: str
    summary: str
    rules: list[Rule]
    opinions: list[Opinion]


async def why(account: Account, article_id: str) -> Why:
    held, profile = await reading.held(account, article_id), await account.profile()
    article, tree = (await reading.present(account, [held], profile))[0], Tree(profile.categories)
    explanations: list[Explanation] = []
    if profile.categories:
        engine = await account.service.engine()
        document = await engine.corpus.documents([held.id])
        async with engine.trainer.using(profile) as model:
            if model.sorter and document:
                explanations = await asyncio.to_thread(model.sorter.explain, document)
    cited = await reading.load(account, list({int(key) for each in explanations for key, *_ in each.examples}), profile)
    titles, text = {each.id: each.headline for each in cited}, fold(searchable(held.entry))
    opinions = [_opinion(each, titles, text) for each in explanations]
    opinions.sort(key=lambda opinion: (not opinion.chosen, opinion.threshold - opinion.score))
    matched = [] if article.placed else rule_matcher(profile.rules)(held)
    shown = await rules.present(account, profile, matched)
    chosen = [category.id for category, each in zip(profile.categories, explanations, strict=False) if each.filed]
    refused = sorted(tree.by_id[each].name for each in tree.labels(held.verdict)[1]) if held.verdict else []
    summary = _summary(article, tree.names(tree.place(chosen, held.verdict, matched)), shown, refused, opinions)
    decided_by = "you" if article.placed else "rule" if matched else "model"
    return Why(article.id, article.headline, article.categories, decided_by, summary, shown, opinions)


async def questions(account: Account, count: int = 20) -> list[Article]:
    """Articles that the user has not yet taught, those whose answers would teach most first."""
    profile = await account.profile()
    ids, _ = await shelves.page(account.db, account.id, ALL, limit=ASKED_FROM)
    if not (profile.categories and (ids := await models.among_prepared(account.db, ids))):
        return []
    engine = await account.service.engine()
    async with engine.trainer.using(profile) as model:
        documents = await engine.corpus.documents([article for article in ids if article not in model.verdicts])
        count = max(1, min(count, MAX_QUESTIONS))
        rows = await asyncio.to_thread(model.sorter.questions, documents, count) if model.sorter and documents else []
    return await reading.load(account, [int(documents.ids[row]) for row in rows], profile)


def _opinion(explanation: "Explanation", titles: dict[str, str], text: str) -> Opinion:
    """The model may have read another feed's version of the article. Only words of the user's own are shown."""
    return Opinion(
        explanation.category,
        float(explanation.score),
        float(explanation.threshold),
        bool(explanation.filed),
        [word for word in explanation.words if fold(word) in text],
        [
            Precedent(key, titles[key], float(near), bool(yes))
            for key, near, yes in explanation.examples
            if key in titles
        ],
        [Say(name, float(score), float(share)) for name, score, share in explanation.members],
    )


def _summary(
    article: Article, today: list[str], matched: list[Rule], refused: list[str], opinions: list[Opinion]
) -> str:
    where = _where(article.categories)
    if article.placed:
        return f"You put it in {where} yourself, and it stays there."
    if muting := [rule for rule in matched if rule.action == "mute"]:
        return f"Your rule {muting[0].id} mutes the {muting[0].field} “{muting[0].value}”."
    parts = [f"Your rule {r.id} sends the {r.field} “{r.value}” to {r.category}." for r in matched]
    if refused:
        parts.append(f"You said that it does not belong in {' or '.join(refused)}.")
    if not article.shelves:
        parts.append(f"It has not been sorted yet. It will go in {_where(today)}.")
    elif sorted(today) != sorted(article.categories):
        parts.append(f"An earlier model put it in {where}. Today's would put it in {_where(today)}.")
    open_to = [opinion for opinion in opinions if opinion.category not in refused]
    if chosen := [opinion for opinion in open_to if opinion.chosen]:
        parts += [f"It scores {o.score:.0%} for {o.category}, which needs {o.threshold:.0%}." for o in chosen]
    elif open_to:
        best = open_to[0]
        parts.append(
            f"The model chose no category. The nearest is {best.category}, "
            f"where it scores {best.score:.0%} and needs {best.threshold:.0%}."
        )
    return " ".join(parts) or "You have no categories yet."


def _where(names: list[str]) -> str:
    return " and ".join(names) or "none of your categories"
