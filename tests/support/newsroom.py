"""Feeds on loopback that keep publishing, and notice when one is polled twice at once."""

import asyncio
import random
from collections import Counter, deque

from aiohttp import web

from tests.support.publisher import item, rss

SYNDICATED = 0.1  # the share of articles that appear in two feeds


class Newsroom:
    """Each title ends in a word of its own. A feed lists its `latest` items, or all. An answer takes `delay`."""

    def __init__(self, site, texts, feeds, latest=None, delay=0.0, seed=0):
        self.texts, self.delay, self.chance = texts, delay, random.Random(seed)
        self.titles = []
        self.polls = self.overlaps = 0
        self._site = site
        self._items = {f"/feed-{number}": deque(maxlen=latest) for number in range(feeds)}
        self._in_flight = Counter()
        self.urls = [site.route(path, self._answer) for path in self._items]

    @property
    def opml(self):
        outlines = "".join(f'<outline type="rss" xmlUrl="{url}"/>' for url in self.urls)
        return f'<opml version="2.0"><body>{outlines}</body></opml>'.encode()

    def publish(self):
        number, ((title, text), (_, more)) = len(self.titles), self.chance.sample(self.texts, 2)
        self.titles.append(title := f"{' '.join(title.split())} no{number}")
        for path in self.chance.sample(list(self._items), 2 if self.chance.random() < SYNDICATED else 1):
            self._items[path].appendleft(item(title, f"https://news.example/{number}", str(number), f"{text} {more}"))

    async def keep_publishing(self, each_second):
        loop = asyncio.get_running_loop()
        started, before = loop.time(), len(self.titles)
        while True:
            while len(self.titles) - before < (loop.time() - started) * each_second:
                self.publish()
            self._site.requests.clear()
            await asyncio.sleep(0.1)

    async def _answer(self, request):
        """An earlier request whose client has just died ends at once, so overlaps are counted after a moment."""
        self.polls += 1
        self._in_flight[request.path] += 1
        try:
            await asyncio.sleep(self.delay / 4)
            self.overlaps += self._in_flight[request.path] > 1
            await asyncio.sleep(self.delay * 3 / 4)
        finally:
            self._in_flight[request.path] -= 1
        return web.Response(text=rss(*self._items[request.path], title=request.path[1:]))
