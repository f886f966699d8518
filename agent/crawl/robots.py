"""robots.txt (RFC 9309), which is obeyed for web pages. Feeds are published for programs, so it is not for them."""

import asyncio
import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from yarl import URL

from agent.crawl.failures import BadStatus, Busy
from agent.crawl.fetch import PRODUCT, Fetcher
from agent.crawl.limits import MAX_PAGE_BYTES, Unreadable
from agent.crawl.source import Source

if TYPE_CHECKING:
    from protego import Protego

_KEPT_SITES = 1000
_KEPT_SECONDS = 12 * 3600
_RETRY_SECONDS = 10
_READ_BYTES = 500 * 1024  # what the RFC asks a crawler to read
_LONGEST_WAIT = 30


class Disallowed(Unreadable):
    """The site's robots.txt forbids the page."""


@dataclass
class _Site:
    rules: "Protego | None" = None
    failure: str = ""
    expires: float = 0
    next_turn: float = 0
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Robots:
    """The rules of the sites most recently visited."""

    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._sites: dict[URL, _Site] = {}

    async def vet(self, url: URL) -> None:
        """Return once the page may be fetched, after any Crawl-delay, or raise `Unreadable`."""
        origin = url.origin()
        site = self._sites[origin] = self._sites.pop(origin, _Site())
        if len(self._sites) > _KEPT_SITES:
            del self._sites[next(iter(self._sites))]
        async with site.lock:
            if site.expires < time.monotonic():
                await self._refresh(site, origin)
        if site.rules is None:
            raise Unreadable(site.failure)
        if not site.rules.can_fetch(str(url), PRODUCT):
            raise Disallowed(f"The robots.txt of {url.raw_host} does not allow this page to be fetched.")
        wait = max(site.next_turn - time.monotonic(), 0)
        if wait > _LONGEST_WAIT:
            raise Busy(f"The robots.txt of {url.raw_host} asks for a pause between requests.", time.time() + wait)
        site.next_turn = time.monotonic() + wait + max(0, min(_LONGEST_WAIT, site.rules.crawl_delay(PRODUCT) or 0))
        await asyncio.sleep(wait)

    async def _refresh(self, site: _Site, origin: URL) -> None:
        """While the file cannot be reached, the last rules read stay in force; with none, nothing is allowed."""
        try:
            site.rules, site.expires = await self._load(origin), time.monotonic() + _KEPT_SECONDS
        except Busy:
            raise
        except Unreadable as error:
            site.failure, site.expires = str(error), time.monotonic() + _RETRY_SECONDS

    async def _load(self, origin: URL) -> "Protego":
        """A missing file allows everything."""
        from protego import Protego

        address = str(origin / "robots.txt")
        try:
            response = await self._fetcher.get(address, Source(address), {"Accept": "text/plain"}, MAX_PAGE_BYTES)
        except BadStatus as error:
            if error.passing:
                raise Unreadable(f"No page may be fetched while robots.txt cannot be read: {error}") from None
            return Protego.parse("")
        return await asyncio.to_thread(Protego.parse, response.body.read()[:_READ_BYTES].decode("utf-8-sig", "replace"))
