"""Encodes new articles and groups them into stories, once for all users, then hands them on for sorting."""

import asyncio

from agent.sorting.corpus import Corpus
from agent.store import articles, models
from classifiers.documents import Documents
from classifiers.stories import Heading, Stories

AT_ONCE = 250
REMEMBERED = 5000  # how many of the latest articles a new one may share a story with


class Intake:
    """One process runs this at a time. It first reads in whatever other processes have grouped."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.db = corpus, corpus.db
        self._stories: Stories | None = None
        self._serial = 0
        self._with_vectors = False

    async def step(self) -> None:
        """Take one batch through. Grouping uses one core, so the next batch is encoded meanwhile."""
        waiting = await models.fresh(self.db, 2 * AT_ONCE)
        documents = await self.corpus.documents(waiting[:AT_ONCE])
        ahead = asyncio.create_task(self.corpus.documents(waiting[AT_ONCE:]))
        try:
            await self._group(waiting[:AT_ONCE], documents)
            await ahead
        finally:
            ahead.cancel()

    async def _group(self, ids: list[int], documents: Documents) -> None:
        known = dict(zip(ids, await articles.stories(self.db, ids), strict=True))
        new = documents.take(row for row, article in enumerate(documents.ids) if not known[int(article)])
        stories = await self._caught_up(new.vectors is not None) if len(new) else None
        if stories is not None:
            keys = await asyncio.to_thread(stories.add, new, await self._headings(new))
            known |= zip(map(int, new.ids), map(int, keys), strict=True)
        serial = await models.save_stories(self.db, known, REMEMBERED)
        if stories is not None:
            self._stories, self._serial = stories, serial

    async def _caught_up(self, with_vectors: bool) -> Stories:
        """Take the grouper away until its work is saved, so a failure cannot leave it ahead of the store."""
        stories, self._stories = self._stories, None
        if stories is None or with_vectors != self._with_vectors:
            stories, self._serial, self._with_vectors = Stories(), 0, with_vectors
        earlier = await self.corpus.documents(await models.grouped_since(self.db, self._serial))
        if len(earlier):
            keys = await articles.stories(self.db, list(map(int, earlier.ids)))
            await asyncio.to_thread(stories.restore, earlier, list(map(str, keys)), await self._headings(earlier))
        return stories

    async def _headings(self, documents: Documents) -> list[Heading]:
        found = {}
        for some in articles.batches(list(map(int, documents.ids))):
            for each in await articles.samples(self.db, some):
                found[str(each.id)] = Heading(each.title, str(each.feed), each.published)
        return [found.get(article) or Heading("") for article in documents.ids]
