"""Stored articles as the models read them. Each is encoded once, when it is first needed."""

import asyncio
import logging
import time
import weakref
import zlib
from collections import OrderedDict
from collections.abc import Hashable, Sequence

import numpy as np

from agent.store import articles, index, models
from agent.store.database import Database
from agent.store.records import Sample
from classifiers.documents import Documents, document_text
from classifiers.features.encoder import Encoder, EncoderUnavailable
from classifiers.features.packing import pack, unpack

log = logging.getLogger(__name__)

CACHED_ARTICLES, SHARED_BATCHES = 6000, 16
ENCODER_RETRY_SECONDS = 600


class Corpus:
    """A stored vector starts with a tag of its encoder's name, so changing the encoder needs no migration."""

    def __init__(self, db: Database, encoder_name: str) -> None:
        self.db, self.encoder_name = db, encoder_name
        self._tag = zlib.crc32(encoder_name.encode()).to_bytes(4)
        self._encoder: Encoder | None = None
        self._next_attempt = 0.0
        self._loading = asyncio.Lock()
        self._cache: OrderedDict[int, tuple[bytes, Documents]] = OrderedDict()
        self._batches: dict[Hashable, Documents] = {}
        self._gathering: weakref.WeakValueDictionary[Hashable, asyncio.Lock] = weakref.WeakValueDictionary()

    async def encoder(self) -> Encoder | None:
        """The encoder, or None while it cannot be had; `status` then says why."""
        async with self._loading:
            if not self._encoder and time.monotonic() >= self._next_attempt:
                problem = ""
                try:
                    self._encoder = await asyncio.to_thread(Encoder.load, self.encoder_name)
                except EncoderUnavailable as error:
                    problem, self._next_attempt = str(error), time.monotonic() + ENCODER_RETRY_SECONDS
                    log.warning("Sorting by words alone. %s", problem)
                await self.db.remember("encoder_error", problem)
        return self._encoder

    async def documents(self, ids: Sequence[int]) -> Documents:
        """The articles, in the order given, without those that had been removed when the batch was made.

        Users of the same feeds ask for the same batches, and share the work of counting their words.
        """
        encoder = await self.encoder()
        key = (tuple(ids), await self.db.setting("edits"), bool(encoder))
        async with self._gathering.setdefault(key, asyncio.Lock()):
            batch = self._batches.pop(key, None) or await self._gather(ids, encoder)
            self._batches[key] = batch
        while len(self._batches) > SHARED_BATCHES or sum(map(len, self._batches.values())) > CACHED_ARTICLES:
            del self._batches[next(iter(self._batches))]
        return batch

    async def similarity(self, ids: Sequence[int], query: np.ndarray) -> dict[int, float]:
        """The cosine to a unit vector of each article that is already encoded."""
        stored = zip(ids, await articles.vectors(self.db, ids), strict=True)
        usable = {article: vector[len(self._tag) :] for article, vector in stored if vector.startswith(self._tag)}
        return dict(zip(usable, (unpack(list(usable.values())) @ query).tolist(), strict=True)) if usable else {}

    def forget(self) -> None:
        self._batches.clear()

    async def _gather(self, ids: Sequence[int], encoder: Encoder | None) -> Documents:
        found: dict[int, Documents] = {}
        for some in articles.batches(ids):
            # An edit drops the stored vector, so an unchanged vector shows that the cached text is current.
            for article, vector in zip(some, await articles.vectors(self.db, some), strict=True):
                if (cached := self._cache.get(article)) and cached[0] == vector:
                    self._cache.move_to_end(article)
                    found[article] = cached[1]
            if missing := [article for article in some if article not in found]:
                found |= await self._load(await articles.samples(self.db, missing), encoder)
        return Documents.join(found[article] for article in ids if article in found)

    async def _load(self, samples: Sequence[Sample], encoder: Encoder | None) -> dict[int, Documents]:
        if not samples:
            return {}
        texts = [document_text(sample.title, sample.text) for sample in samples]
        stored = [sample.vector for sample in samples]
        vectors = None
        if encoder:
            if rows := [row for row, vector in enumerate(stored) if not vector.startswith(self._tag)]:
                encoded = await self._encode([texts[row] for row in rows], encoder)
                for row, packed in zip(rows, pack(encoded), strict=True):
                    stored[row] = self._tag + packed
                signs = [bits.tobytes() for bits in index.signs(encoded)]
                await models.save_vectors(self.db, [samples[r].id for r in rows], [stored[r] for r in rows], signs)
            vectors = unpack([vector[len(self._tag) :] for vector in stored])
        batch = Documents([str(sample.id) for sample in samples], texts, vectors)
        loaded = {sample.id: batch.take([row]) for row, sample in enumerate(samples)}
        if encoder:
            self._cache.update(zip(loaded, zip(stored, loaded.values(), strict=True), strict=True))
            while len(self._cache) > CACHED_ARTICLES:
                self._cache.popitem(last=False)
        return loaded

    async def _encode(self, texts: Sequence[str], encoder: Encoder) -> np.ndarray:
        """Syndicated copies are separate articles with one text, so recent vectors are used again."""
        wanted = set(texts)
        alike = Documents.join(each for _, each in self._cache.values() if each.texts[0] in wanted)
        known = {} if alike.vectors is None else dict(zip(alike.texts, alike.vectors, strict=True))
        if new := [text for text in texts if text not in known]:
            known |= zip(new, await asyncio.to_thread(encoder.encode, new), strict=True)
        return np.array([known[text] for text in texts])
