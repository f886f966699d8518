"""Feedback. Each piece is logged and shown in one atomic step; the models learn it before they next sort."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from agent.errors import InvalidInput, NotFound
from agent.service import categories, reading
from agent.service.context import Account
from agent.service.views import Article
from agent.sorting.placement import Tree
from agent.store import feedback
from agent.store.records import MUTED, UNSORTED, Feedback, Held, Verdict


@dataclass(frozen=True)
class Undone:
    """`article` is None if retention has removed it since."""

    action: str
    article: Article | None


async def move(account: Account, article_id: str, names: Sequence[str]) -> Article:
    """It belongs in these categories and no other. `unsorted`, or no name, means in none."""
    wanted = [name for name in names if name.strip().casefold() != UNSORTED]
    if wanted and len(wanted) < len(names):
        raise InvalidInput("An article is either unsorted or in some categories, not both.")
    profile = await account.profile()
    tree, yes = Tree(profile.categories), list(dict.fromkeys(categories.find(profile, name).id for name in wanted))
    verdict = Verdict(yes, sorted(tree.by_id.keys() - tree.with_parents(yes)), True, time.time())
    return await _judge(account, article_id, "move", lambda _: (verdict, tree.place([], verdict)))


async def reject(account: Account, article_id: str, name: str) -> Article:
    """It does not belong in this category. That says nothing of the others."""
    profile = await account.profile()
    tree, refused = Tree(profile.categories), categories.find(profile, name).id

    def judge(article: Held) -> tuple[Verdict, list[str]]:
        old, family = article.verdict or Verdict(), tree.with_children([refused])
        yes = [each for each in tree.with_parents(old.yes) if each not in family]
        verdict = Verdict(yes, sorted({*old.no, refused}), tree.is_placed(old), time.time())
        current = [int(shelf) for shelf in article.shelves if shelf.isdigit()]
        return verdict, article.shelves if article.shelves == [MUTED] else tree.place(current, verdict)

    return await _judge(account, article_id, "reject", judge)


async def rate(account: Account, article_id: str, opinion: str) -> Article:
    """Teach the ranking. `opinion` is like, dislike, or empty to withdraw one."""
    if opinion not in ("like", "dislike", ""):
        raise InvalidInput("An opinion is like, dislike or empty.")
    while True:
        article = await reading.held(account, article_id)
        entry = Feedback(opinion or "unrate", article.id, time.time(), opinion, article.opinion, [])
        if await feedback.append(account.db, account.id, entry, None):
            return await reading.get(account, article_id)


async def undo(account: Account) -> Undone:
    """Take back the last piece of feedback. Each call goes one further back."""
    while last := await feedback.latest(account.db, account.id, 1):
        if await feedback.retract(account.db, account.id, last[0]):
            return Undone(last[0].action, next(iter(await reading.load(account, [last[0].article])), None))
    raise NotFound("There is no feedback to undo.")


async def taught(account: Account) -> list[Article]:
    """The articles that the user has filed, oldest feedback first."""
    ids = list(await feedback.verdicts(account.db, account.id))
    return [article for article in await reading.load(account, ids) if article.placed]


async def _judge(
    account: Account, article_id: str, action: str, judge: Callable[[Held], tuple[Verdict, list[str]]]
) -> Article:
    while True:
        article = await reading.held(account, article_id)
        verdict, shelves = judge(article)
        after, before = feedback.spell(verdict), feedback.spell(article.verdict)
        entry = Feedback(action, article.id, verdict.time, after, before, article.shelves)
        if await feedback.append(account.db, account.id, entry, shelves):
            return await reading.get(account, article_id)
