"""Keeps users' models in step with the store: loaded on demand into a bounded cache, taught, and refitted."""

import asyncio
import hashlib
import logging
import time
import weakref
from collections import OrderedDict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version

from agent.settings import Settings
from agent.sorting.corpus import Corpus
from agent.sorting.model import Lessons, Model, examples_from, lessons_from
from agent.sorting.placement import Tree
from agent.store import feedback, jobs, models, profiles, shelves
from agent.store.profiles import Profile
from agent.store.records import ALL
from classifiers.documents import Documents
from classifiers.errors import ClassifierError
from classifiers.ranking import Ranker
from classifiers.sorter import Category, Example, Recipe, Sorter

log = logging.getLogger(__name__)

MOST_LESSONS_AT_ONCE = 300  # past this, fitting anew is quicker than learning one by one
RERANK_AFTER = 500  # new articles


class Trainer:
    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self.corpus, self.db, self.settings = corpus, corpus.db, settings
        self.recipe = Recipe(settings.members, settings.reduction, settings.combiner)
        self._version = version("newsieve")
        self._cache: OrderedDict[int, tuple[Model, int]] = OrderedDict()
        self.cached_bytes = 0
        self._locks: weakref.WeakValueDictionary[int, asyncio.Lock] = weakref.WeakValueDictionary()
        self._fitting = asyncio.Semaphore(2)  # each fit holds a window of articles in memory

    @asynccontextmanager
    async def using(self, profile: Profile) -> AsyncIterator[Model]:
        """Sole use of a user's model, which knows all their feedback. One that fails is not used again."""
        async with self._locks.setdefault(profile.user, asyncio.Lock()):
            cached, size = self._cache.pop(profile.user, (None, 0))
            self.cached_bytes -= size
            model = await self._current(profile, cached)
            yield model
            self._cache[profile.user] = model, model.nbytes
            self.cached_bytes += self._cache[profile.user][1]
            while self.cached_bytes > self.settings.model_cache_mb * 2**20 and len(self._cache) > 1:
                self.cached_bytes -= self._cache.popitem(last=False)[1][1]

    async def observe(self, profile: Profile, model: Model) -> None:
        """Show a model the stream as it is now, and share the result with the other workers."""
        async with self._fitting:
            window = await self._window(profile.user)
            if model.sorter:
                await asyncio.to_thread(model.sorter.observe, window)
        model.window, model.received, model.unspread = len(window), profile.number("received"), False
        await self._save(profile, model, "recent", replaces=model.stamp)
        if model.sorter:
            urgent = model.sorter.drifted or model.since_training >= self.settings.retrain_after
            on_timer = time.time() + 60 * self.settings.retrain_minutes
            await jobs.request(self.db, jobs.RETRAIN, [profile.user], None if urgent else on_timer)

    async def publish(self, profile: Profile, model: Model) -> None:
        """Swap in a newly fitted model, and sort again with it."""
        stored = profile.fields.get("design")
        depth = "unread" if stored == model.design else "all"
        await self._save(profile, model, depth, None, trained=time.time(), design=model.design)

    async def retrain(self, user: int) -> None:
        """Fit every member anew. Until that has worked, the old model stays in use."""
        profile = await profiles.load(self.db, user)
        if profile.categories:
            lessons = lessons_from(Tree(profile.categories), await feedback.verdicts(self.db, user))
            started = time.monotonic()
            await self.publish(profile, await self._fit(profile, lessons))
            seconds = time.monotonic() - started
            log.info("Retrained for %s on %d examples in %.1f s", profile.fields["name"], len(lessons), seconds)

    async def _current(self, profile: Profile, cached: Model | None) -> Model:
        design, model = await self._design(profile), cached
        if not profile.categories:
            model = model if model and model.design == design else Model(design, None, {})
        elif not model or model.design != design or 0 < model.stamp < profile.number("model"):
            model = await self._load(profile, design)
        if not model or model.revision < profile.revision:
            verdicts = await feedback.verdicts(self.db, profile.user)
            lessons = lessons_from(Tree(profile.categories), verdicts)
            if not model or not await self._teach(model, lessons):
                model = await self._fit(profile, lessons)
            opinions = await feedback.opinions(self.db, profile.user)
            if opinions != model.opinions:
                model.ranker = None
            model.verdicts, model.opinions, model.revision = verdicts, opinions, profile.revision
        if model.opinions and (not model.ranker or profile.number("received") - model.ranked_at > RERANK_AFTER):
            model.ranker, model.ranked_at = await self._rank(profile.user, model.opinions), profile.number("received")
        return model

    async def _design(self, profile: Profile) -> str:
        encoder = self.corpus.encoder_name if await self.corpus.encoder() else ""
        return hashlib.sha256(repr((self._version, encoder, self.recipe, profile.categories)).encode()).hexdigest()[:16]

    async def _load(self, profile: Profile, design: str) -> Model | None:
        stamp, data, notes = await models.load(self.db, profile.user)
        if notes.get("design") != design:
            return None
        lessons: Lessons = {article: (yes, no, when) for article, (yes, no, when) in notes.pop("lessons")}
        examples, encoder = await self._examples(lessons), await self.corpus.encoder()
        if len(examples) < len(lessons):
            return None
        try:
            sorter = await asyncio.to_thread(Sorter.loads, data, encoder.encode if encoder else None, examples)
        except ClassifierError as error:
            log.info("Fitting a model again, as the stored one cannot be used: %s", error)
            return None
        return Model(sorter=sorter, lessons=lessons, stamp=stamp, **notes)

    async def _fit(self, profile: Profile, lessons: Lessons) -> Model:
        """The result's stamp is 0 until it is published."""
        encoder = await self.corpus.encoder()
        categories = [Category(category.name, category.about) for category in profile.categories]
        async with self._fitting:
            window, examples = await self._window(profile.user), await self._examples(lessons)
            sorter = await asyncio.to_thread(
                lambda: Sorter(categories, encoder.encode if encoder else None, self.recipe).fit(window, examples)
            )
        return Model(await self._design(profile), sorter, lessons, len(window), profile.number("received"))

    async def _teach(self, model: Model, lessons: Lessons) -> bool:
        """Learn and unlearn the difference. Return False if it is too large for that."""
        gone = [article for article in model.lessons if article not in lessons]
        new = {article: lesson for article, lesson in lessons.items() if model.lessons.get(article) != lesson}
        if len(gone) + len(new) > MOST_LESSONS_AT_ONCE:
            return False
        if model.sorter and (gone or new):
            await asyncio.to_thread(_update, model.sorter, gone, await self._examples(new))
            model.lessons, model.unspread = lessons, True
            model.since_training += len(gone) + len(new)
        return True

    async def _rank(self, user: int, opinions: dict[int, str]) -> Ranker:
        liked = await self.corpus.documents([article for article in opinions if opinions[article] == "like"])
        disliked = await self.corpus.documents([article for article in opinions if opinions[article] == "dislike"])
        async with self._fitting:
            return await asyncio.to_thread(Ranker().fit, await self._window(user), liked, disliked)

    async def _save(
        self, profile: Profile, model: Model, depth: str, replaces: int | None, **fields: str | float
    ) -> None:
        if model.sorter:
            data = await asyncio.to_thread(model.sorter.dumps)
            stamp = await models.save(
                self.db, profile.user, data, model.notes(), depth=depth, replaces=replaces, fields=fields
            )
            model.stamp = stamp or model.stamp

    async def _window(self, user: int) -> Documents:
        """The user's latest articles, oldest first."""
        ids, _ = await shelves.page(self.db, user, ALL, limit=Sorter.WINDOW)
        return await self.corpus.documents(await models.among_prepared(self.db, ids[::-1]))

    async def _examples(self, lessons: Lessons) -> list[Example]:
        return examples_from(lessons, await self.corpus.documents(list(lessons)))


def _update(sorter: Sorter, gone: Sequence[int], examples: Sequence[Example]) -> None:
    for article in gone:
        sorter.unlearn(str(article))
    for example in examples:
        sorter.learn(example)
