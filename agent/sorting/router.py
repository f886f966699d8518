"""Files a user's articles: new ones first, then, a part at a time, the ones that a change may have moved."""

import asyncio
from collections.abc import Sequence
from dataclasses import astuple, dataclass

import orjson

from agent.sorting.model import Model
from agent.sorting.placement import Tree, rule_matcher
from agent.sorting.trainer import Trainer
from agent.store import articles, models, profiles, shelves
from agent.store.profiles import Profile
from agent.store.records import ALL, MUTED, Held
from classifiers.documents import Documents
from classifiers.sorter import Sorter

AT_ONCE = 2000
# The stream is looked at again once it has grown by these shares of the window: before filing the new
# articles if it has changed that much, else after, so that they are not kept waiting.
OBSERVE_FIRST, OBSERVE_AFTER = 0.5, 0.05


@dataclass
class Sweep:
    """How far sorting again has got, for one revision."""

    revision: int
    shelf: str = ALL
    cursor: str = ""
    done: int = 0


class Router:
    def __init__(self, trainer: Trainer) -> None:
        self.trainer, self.corpus, self.db = trainer, trainer.corpus, trainer.db

    async def step(self, profile: Profile) -> bool:
        """Do the most pressing piece of a user's sorting. Return whether more may be left."""
        async with self.trainer.using(profile) as model:
            if model.sorter and not model.stamp:
                await self.trainer.publish(profile, model)
            growth = (profile.number("received") - model.received) / max(model.window, 1) if model.sorter else 0
            if profile.pending and growth < OBSERVE_FIRST:
                await self._file(profile, model, await models.pending(self.db, profile.user, AT_ONCE))
                behind = profile.pending > AT_ONCE or profile.number("swept") < profile.revision
                return behind or model.unspread or growth >= OBSERVE_AFTER
            if model.unspread or growth >= OBSERVE_AFTER:
                await self.trainer.observe(profile, model)
                return True
            return profile.number("swept") < profile.revision and await self._sweep(profile, model)

    async def _sweep(self, profile: Profile, model: Model) -> bool:
        sweep = Sweep(*orjson.loads(profile.fields.get("sweep") or "[0]"))
        if sweep.revision != profile.revision:
            sweep = Sweep(profile.revision)
        ids, sweep.cursor = await shelves.page(
            self.db, profile.user, sweep.shelf, unread=not profile.wants("all"), limit=AT_ONCE, cursor=sweep.cursor
        )
        await self._file(profile, model, await models.among_prepared(self.db, ids))
        sweep.done += len(ids)
        if not sweep.cursor and profile.wants("all") and sweep.shelf == ALL:
            sweep.shelf = MUTED
        elif not sweep.cursor or not (profile.wants("all") or profile.wants("unread") or sweep.done < Sorter.WINDOW):
            await profiles.note(self.db, profile.user, swept=profile.revision, begun=profile.revision, sweep="")
            return False
        place = orjson.dumps(astuple(sweep)).decode()
        await profiles.note(self.db, profile.user, begun=profile.revision, resorted=sweep.done, sweep=place)
        return True

    async def _file(self, profile: Profile, model: Model, ids: Sequence[int]) -> None:
        documents = await self.corpus.documents(ids) if model.sorter or model.ranker else None
        held = await articles.held(self.db, profile.user, ids) if profile.rules else []
        filings, scores = await asyncio.to_thread(_decide, profile, model, ids, documents, held)
        await models.file(self.db, profile.user, profile.revision, filings, scores)


def _decide(
    profile: Profile, model: Model, ids: Sequence[int], documents: Documents | None, held: Sequence[Held]
) -> tuple[dict[int, list[str]], list[float] | None]:
    chosen: dict[int, tuple[int, ...]] = {}
    ranks: dict[int, float] = {}
    if documents:
        present = list(map(int, documents.ids))
        if model.sorter:
            for article, columns in zip(present, model.sorter.sort(documents).best_first(), strict=True):
                chosen[article] = tuple(profile.categories[column].id for column in columns)
        if model.ranker:
            ranks = dict(zip(present, model.ranker.score(documents).tolist(), strict=True))
    tree, matching = Tree(profile.categories), rule_matcher(profile.rules)
    usual = {choice: tree.place(choice) for choice in {(), *chosen.values()}}
    filings = {article: usual[chosen.get(article, ())] for article in ids}
    matched = {article.id: rules for article in held if (rules := matching(article))}
    for article in matched.keys() | (model.verdicts.keys() & filings.keys()):
        filings[article] = tree.place(chosen.get(article, ()), model.verdicts.get(article), matched.get(article, ()))
    return filings, [round(ranks.get(article, 0), 5) for article in ids] if model.ranker else None
