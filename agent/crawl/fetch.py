"""One HTTP GET with its redirects, inside the address rule, the host gate and the limits of size and time."""

import asyncio
import hashlib
import resource
import time
from base64 import b64encode
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version
from tempfile import SpooledTemporaryFile

import aiohttp
from multidict import CIMultiDict
from yarl import URL

from agent.crawl import limits
from agent.crawl.addresses import Networks, dotted, guarded_socket
from agent.crawl.failures import BadStatus, Busy, explain
from agent.crawl.gate import HostGate
from agent.crawl.limits import Unreadable
from agent.crawl.schedule import retry_time
from agent.crawl.source import HostPaused, Source

PRODUCT = "newsieve"
USER_AGENT = f"{PRODUCT}/{version(PRODUCT)} (self-hosted feed reader)"
ACCEPT_FEED = "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"
ACCEPT_PAGE = "text/html, application/xhtml+xml, */*;q=0.5"

_PERMANENT = (301, 308)
_REDIRECTS = (*_PERMANENT, 302, 303, 307)
_IN_MEMORY = 128 * 1024
_OPEN_FILES = 10_240  # the most that macOS grants


class Body:
    """A body as it arrives. A large one waits on disk, so that hundreds can arrive at once."""

    def __init__(self) -> None:
        self.size = 0
        self.complete = True
        self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        self._hash = hashlib.sha256()

    def add(self, chunk: bytes) -> None:
        self.size += len(chunk)
        self._hash.update(chunk)
        self._file.write(chunk)

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()[:20]

    def read(self) -> bytes:
        self._file.seek(0)
        return self._file.read()

    def __del__(self) -> None:
        self._file.close()


@dataclass
class Response:
    """A 2xx or 304 answer. `url` is where it came from; `moved_to` is as far as only permanent redirects led."""

    url: str = field(repr=False)
    status: int
    headers: Mapping[str, str] = field(repr=False)
    body: Body
    moved_to: str = field(default="", repr=False)

    @property
    def content_type(self) -> str:
        return self.headers.get("Content-Type", "")


def shares_secrets(home: URL, url: URL) -> bool:
    """Whether what was meant for `home` may be sent to `url`: the same origin, or its upgrade to https."""
    before, after = (home.scheme, home.port), (url.scheme, url.port)
    return home.raw_host == url.raw_host and (before == after or (before, after) == (("http", 80), ("https", 443)))


def target(address: str, base: URL | None = None) -> URL:
    """The URL to request for an address, or for a redirect from `base`."""
    try:
        url = base.join(URL(address)) if base else URL(address)
        if url.scheme not in ("http", "https") or not url.raw_host or not url.port:
            raise ValueError
        host = dotted(url.raw_host)
        return (url if host == url.raw_host else url.with_host(host)).with_user(None).with_fragment(None)
    except ValueError:
        subject = f"{base.raw_host} redirects to something that" if base else "The address"
        raise Unreadable(f"{subject} is not a valid http or https address.") from None


def host_of(address: str) -> str:
    """All of an address that a message or a log may name."""
    return str(target(address).raw_host)


class Fetcher:
    """The HTTP client. It keeps no cookies and ignores proxy variables, as a proxy would bypass the address rule."""

    def __init__(self, allowed: Networks, gate: HostGate) -> None:
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _OPEN_FILES:  # a socket for every hanging feed soon passes the usual 1,024
            resource.setrlimit(resource.RLIMIT_NOFILE, (_OPEN_FILES if hard < 0 else min(_OPEN_FILES, hard), hard))
        self._gate = gate
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0, keepalive_timeout=2, ttl_dns_cache=60, socket_factory=partial(guarded_socket, allowed)
            ),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=None),
            headers={"User-Agent": USER_AGENT},
            read_bufsize=2**16,
            max_field_size=2**16,  # Content-Security-Policy headers pass the default of 8 KB
        )

    async def close(self) -> None:
        await self._session.close()

    async def get(
        self,
        address: str,
        source: Source,
        headers: Mapping[str, str],
        limit: int,
        vet: Callable[[URL], Awaitable[None]] | None = None,
    ) -> Response:
        """Fetch an address on behalf of a source, or raise `Unreadable`. `vet` may object to each URL on the way."""
        url, moved_to, permanent = target(address), "", True
        seconds = limits.REQUEST_SECONDS
        for _ in range(limits.MAX_REDIRECTS + 1):
            if vet:
                await vet(url)
            async with AsyncExitStack() as stack:
                await self._enter(url, stack)
                started = time.monotonic()
                response = await self._exchange(url, _with_secrets(headers, source, url), limit, seconds)
                seconds -= time.monotonic() - started
                if response.status not in _REDIRECTS or "Location" not in response.headers:
                    await self._check(url, response)
                    response.moved_to = moved_to
                    return response
            url = target(response.headers["Location"], url)
            permanent = permanent and response.status in _PERMANENT
            moved_to = str(url) if permanent else moved_to
        raise Unreadable(f"{url.raw_host} redirects in a loop, or past the limit of {limits.MAX_REDIRECTS} redirects.")

    async def _enter(self, url: URL, stack: AsyncExitStack) -> None:
        try:
            await stack.enter_async_context(self._gate.slot(_gate_key(url)))
        except HostPaused as paused:
            until = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(paused.until))
            raise Busy(f"{url.raw_host} has asked for no requests until {until} UTC.", paused.until) from None

    async def _exchange(self, url: URL, headers: Mapping[str, str], limit: int, seconds: float) -> Response:
        body = Body()
        try:
            async with asyncio.timeout(seconds), self._session.get(url, headers=headers, allow_redirects=False) as got:
                if 200 <= got.status < 300:
                    await _receive(got, body, limit)
                return Response(str(url), got.status, got.headers, body)
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, ValueError) as error:
            raise explain(error, str(url.raw_host), limits.REQUEST_SECONDS) from None

    async def _check(self, url: URL, response: Response) -> None:
        if 200 <= response.status < 300 or response.status == 304:
            return
        until = retry_time(response.headers, time.time()) if response.status in (429, 503) else 0
        if until:
            await self._gate.pause(_gate_key(url), until)
        raise BadStatus(str(url.raw_host), response.status, until)


def _gate_key(url: URL) -> str:
    return f"{str(url.raw_host).rstrip('.')}:{url.port}"


def _with_secrets(headers: Mapping[str, str], source: Source, url: URL) -> Mapping[str, str]:
    if not source.private or not shares_secrets(target(source.url), url):
        return headers
    merged = CIMultiDict(headers)
    if source.username or source.password:
        merged["Authorization"] = "Basic " + b64encode(f"{source.username}:{source.password}".encode()).decode()
    merged.update(source.headers)
    return merged


async def _receive(response: aiohttp.ClientResponse, body: Body, limit: int) -> None:
    """Read the body, decompressed. What came before a hang-up is kept, as it may hold whole entries."""
    body.complete = False
    with suppress(aiohttp.ClientPayloadError):
        async for chunk in response.content.iter_any():
            if body.size + len(chunk) > limit:
                size = f"{limit / limits.MEBIBYTE:.3g} MiB"
                raise Unreadable(f"{response.url.raw_host} sent a document larger than the size limit of {size}.")
            body.add(chunk)
        body.complete = True
    if not body.complete and not body.size:
        raise aiohttp.ClientPayloadError
