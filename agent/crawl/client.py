"""What the stages share: the HTTP client, the robots rules and the threads for CPU work."""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from agent.crawl import limits
from agent.crawl.addresses import Networks
from agent.crawl.failures import Busy
from agent.crawl.feed import Feed
from agent.crawl.fetch import ACCEPT_FEED, ACCEPT_PAGE, Fetcher, Response, host_of
from agent.crawl.gate import HostGate
from agent.crawl.limits import Unreadable
from agent.crawl.robots import Robots
from agent.crawl.source import Source
from agent.entry import Entry

Result = TypeVar("Result")

THREADS = 2  # one can take a huge document while small ones pass; more would only share the GIL and add memory

logger = logging.getLogger(__name__)


class Client:
    """Fetches and reads documents."""

    def __init__(self, allowed: Networks, gate: HostGate) -> None:
        self._fetcher = Fetcher(allowed, gate)
        self._threads = ThreadPoolExecutor(THREADS, "crawl")
        self._article_thread = ThreadPoolExecutor(1, "article")  # so that no feed waits behind slow pages
        self.robots = Robots(self._fetcher)

    async def close(self) -> None:
        for threads in self._threads, self._article_thread:
            threads.shutdown(wait=False, cancel_futures=True)
        await self._fetcher.close()

    async def compute(self, work: Callable[..., Result], *arguments: Any) -> Result:
        """Do CPU work off the event loop."""
        return await asyncio.get_running_loop().run_in_executor(self._threads, work, *arguments)

    async def get(self, source: Source, headers: Mapping[str, str] | None = None) -> Response:
        """Fetch the source's own document."""
        queueing = asyncio.timeout(limits.QUEUE_SECONDS)
        try:
            async with queueing:
                if source.kind == "page":
                    return await self._get_page(source.url, source, headers)
                headers = {"Accept": ACCEPT_FEED, **(headers or {})}
                return await self._fetcher.get(source.url, source, headers, limits.MAX_BYTES)
        except TimeoutError:
            if not queueing.expired():
                raise  # the gate's own store, not the publisher
            raise Busy(f"{host_of(source.url)} is slow, and other requests to it are waiting.", time.time()) from None

    async def _get_page(self, address: str, source: Source, headers: Mapping[str, str] | None = None) -> Response:
        """Fetch a web page for a source, if robots.txt allows."""
        headers = {"Accept": ACCEPT_PAGE, **(headers or {})}
        return await self._fetcher.get(address, source, headers, limits.MAX_PAGE_BYTES, self.robots.vet)

    async def read(self, source: Source, response: Response) -> Feed:
        """Parse what `get` returned."""
        try:
            return await self.compute(_read, source, response)
        except Unreadable:
            raise
        except Exception as error:  # a parser's message may quote the document, so only its type is told
            logger.error("Reading a document from %s raised %s", host_of(source.url), type(error).__name__)
            raise Unreadable(f"The document could not be read ({type(error).__name__}).") from None

    async def with_page(self, source: Source, entry: Entry) -> Entry:
        """Fetch an entry's own page and take its text."""
        response = await self._get_page(entry.url, source)
        if not response.body.complete:
            raise Unreadable("The page was cut short.")
        return await asyncio.get_running_loop().run_in_executor(self._article_thread, _merge, source, entry, response)


def _merge(source: Source, entry: Entry, response: Response) -> Entry:
    from agent.crawl.full_text import with_page

    return with_page(entry, response.body.read(), response.url, response.content_type, source.kind == "page")


def _read(source: Source, response: Response) -> Feed:
    """The parsers are imported here, so that a run in which nothing has changed never loads them."""
    if source.kind == "page":
        from agent.crawl.pages import read_page

        return read_page(response.body.read(), response.url, response.content_type, source.selector)
    from agent.crawl.parse import parse_feed

    return parse_feed(response.body.read(), response.url, response.content_type)
