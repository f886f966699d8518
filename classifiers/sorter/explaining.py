"""Taking one decision apart, in plain words."""

import re
from collections.abc import Sequence

import numpy as np

from classifiers.documents import Documents, stem_column
from classifiers.features.terms import words
from classifiers.sorter.curves import chance
from classifiers.sorter.model import Model, Vote
from classifiers.sorter.names import NOT_KEYWORDS
from classifiers.sorter.types import THRESHOLD, Category, Encode, Explanation

_PLAIN_NAMES = {
    "naive-bayes": "word frequencies (naive Bayes)",
    "subspace": "typical words (subspace)",
    "nearest-neighbour": "similar examples (nearest neighbour)",
    "tree": "yes-or-no tests (boosted tree)",
    "mlp": "patterns of meaning (neural network)",
    "svm": "telling words (support vectors)",
    "ridge": "words and meaning together (kernel ridge)",
    "acc": "adaptive classifier combination",
    "voting": "majority vote",
    "dcs": "dynamic classifier selection",
}
_STREAM, _RECALL = "the category's name, your examples and similar news", "a nearly identical example of yours"
_TRIED, _WORDS, _EXAMPLES = 24, 6, 3
_NOTICEABLE = 0.05
_RELATED = 0.1


def explain(
    model: Model, categories: Sequence[Category], keys: Sequence[str], document: Documents, encode: Encode | None
) -> list[Explanation]:
    """Explain the decision on the first of `document`. `keys` are those of the model's examples."""
    vote = model.vote(document)
    tried, losses = _losses(model, document, encode)
    cosines = model.points @ vote.points[0]
    related = [row for row in np.argsort(-cosines, kind="stable") if cosines[row] > _RELATED]
    explanations = []
    for column, category in enumerate(categories):
        helpful = [tried[row] for row in np.argsort(-losses[:, column]) if losses[row, column] > _NOTICEABLE]
        cited = [row for row in related if model.lessons.known[row, column]][:_EXAMPLES]
        examples = [(keys[row], min(float(cosines[row]), 1), bool(model.lessons.yes[row, column])) for row in cited]
        score, members = float(chance(vote.odds[0, column])), _members(model, categories, vote, column)
        explanations.append(
            Explanation(category.name, score, THRESHOLD, score >= THRESHOLD, helpful[:_WORDS], examples, members)
        )
    return explanations


def _members(model: Model, categories: Sequence[Category], vote: Vote, column: int) -> list[tuple[str, float, float]]:
    """Scores and shares such that the mean of the scores' log-odds, weighted by share, is the decision's."""
    if vote.odds[0, column] > vote.own[0, column]:
        child = int(np.where(model.family.lineage[:, column], vote.own[0], -np.inf).argmax())
        return [(f"its subcategory {categories[child].name}", float(chance(vote.odds[0, column])), 1.0)]
    say, recall = vote.say[:, 0, column].astype(float), float(vote.recall[0, column])
    names = [_STREAM, *(_PLAIN_NAMES[name] for name in model.panel.names), _RECALL]
    odds = np.append(say.sum() * vote.votes[:, 0, column] + vote.shift[0, column], vote.recalled[0, column])
    shares = np.append((1 - recall) * say / max(say.sum(), 1e-9), recall)
    order = [row for row in np.argsort(-shares, kind="stable") if shares[row] > 0]
    return [(names[row], float(chance(odds[row])), float(shares[row])) for row in order]


def _losses(model: Model, document: Documents, encode: Encode | None) -> tuple[list[str], np.ndarray]:
    """Some of the article's words, and how far each category's log-odds fall when the article is sorted without it."""
    text, keywords = document.texts[0].casefold(), set(model.names.keywords.tolist())
    distinct = [word for word in dict.fromkeys(words(text)) if len(word) > 1 and word[0].isalpha()]
    distinct = [word for word in distinct if word not in NOT_KEYWORDS]
    tried = sorted(distinct, key=lambda word: stem_column(word) not in keywords)[:_TRIED]
    texts = [text, *(_without(text, word) for word in tried)]
    vectors = None if document.vectors is None else document.vectors[[0] * len(texts)]
    if encode and not model.space.of_words:
        vectors = encode(texts)
    odds = model.vote(Documents(texts, texts, vectors)).odds
    return tried, odds[0] - odds[1:]


def _without(text: str, word: str) -> str:
    shorter, found = re.subn(rf"(?<![^\W\d_]){re.escape(word)}(?![^\W\d_])", " ", text)
    return shorter if found else text.replace(word, " ")  # a script without spaces
