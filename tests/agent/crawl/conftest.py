from dataclasses import dataclass, field

import pytest

from agent.crawl.crawler import Crawler
from agent.crawl.source import PollState, Source
from agent.settings import Settings
from tests.support.publisher import Publisher


@dataclass
class Subscription:
    """Polls a source and keeps what a store would: its state, its memory and its articles by id."""

    crawler: Crawler
    source: Source
    state: PollState = field(default_factory=PollState)
    memory: bytes = b""
    articles: dict = field(default_factory=dict)
    recalls: int = 0

    @property
    def titles(self):
        return [entry.title for entry in self.articles.values()]

    async def poll(self):
        outcome = await self.crawler.poll(self.source, self.state, self._recall)
        self.state = outcome.state
        if outcome.changes:
            before = len(self.articles)
            for change in outcome.changes.items:
                self.articles[len(self.articles) if change.article is None else change.article] = change.entry
            self.memory = outcome.changes.memory(range(before, len(self.articles)))
        return outcome

    async def _recall(self):
        self.recalls += 1
        return self.memory


@pytest.fixture
async def site():
    async with Publisher() as publisher:
        yield publisher


@pytest.fixture
async def other_site():
    async with Publisher() as publisher:
        yield publisher


@pytest.fixture
async def crawler():
    async with Crawler(Settings(allowed_networks="127.0.0.1/32")) as opened:
        yield opened


@pytest.fixture
def subscribe(crawler):
    return lambda url, **options: Subscription(crawler, Source(url, **options))


@pytest.fixture
def read(site, subscribe):
    """Serve a document, poll it once and give its entries."""

    async def entries(body, content_type="application/xml"):
        feed = subscribe(site.serve("/news/feed", body, headers={"Content-Type": content_type}))
        await feed.poll()
        assert feed.state.error == ""
        return list(feed.articles.values())

    return entries
