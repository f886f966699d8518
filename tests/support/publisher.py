"""A publisher on loopback that can be told to misbehave.

async with Publisher() as site:
    url = site.serve("/feed", rss(item("Hello", "https://example.org/1")), headers={"ETag": '"1"'})
    site.route("/slow", hang)
"""

import asyncio
from collections import namedtuple
from xml.sax.saxutils import escape

from aiohttp import web

Request = namedtuple("Request", "path headers")


def item(title="", link="", guid="", body="", date="", extra=""):
    """An RSS item. `body` is HTML; `extra` is XML that goes in as it is."""
    fields = {"title": title, "link": link, "guid": guid, "description": body, "pubDate": date}
    return f"<item>{''.join(f'<{tag}>{escape(text)}</{tag}>' for tag, text in fields.items() if text)}{extra}</item>"


def rss(*items, title="The Loopback Times", extra=""):
    return f'<rss version="2.0"><channel><title>{escape(title)}</title>{extra}{"".join(items)}</channel></rss>'


def article(title, date="2024-03-05T10:00:00Z", subject="harbour"):
    """A web page with an article of several paragraphs, each of which names `subject`, between site furniture."""
    paragraphs = "".join(
        f"<p>The {subject} was the talk of the town in week {week}, and people came from the villages around to see "
        f"it for themselves. Those who had doubted the plan said, after {week + 2} visits, that it had worked.</p>"
        for week in range(1, 6)
    )
    return (
        f'<!doctype html><html><head><title>{title} | The Loopback Times</title><meta property="article:published_time"'
        f' content="{date}"></head><body><nav><a href="/">Home</a> <a href="/about">About us</a></nav>'
        f"<article><h1>{title}</h1>{paragraphs}</article><footer>All rights reserved</footer></body></html>"
    )


class Publisher:
    """Serves what it is told to on a free port, answers 404 to the rest, and notes every request."""

    def __init__(self, host="127.0.0.1"):
        self.host = host
        self.requests = []
        self.most_at_once = 0
        self._at_once = 0
        self._handlers = {}

    async def __aenter__(self):
        server = web.Server(self._answer, access_log=None, handler_cancellation=True)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, self.host, 0, backlog=2048).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def url(self, path="/"):
        return f"http://{self.host}:{self.port}{path}"

    def route(self, path, handler):
        """Answer a path with `await handler(request)`. Returns its URL."""
        self._handlers[path] = handler
        return self.url(path)

    def serve(self, path, body=b"", status=200, headers=None, conditional=True):
        """Answer a path with a fixed response, or with 304 to its ETag if `conditional`. Returns its URL."""
        headers = headers or {}

        async def answer(request):
            if conditional and "ETag" in headers and request.headers.get("If-None-Match") == headers["ETag"]:
                return web.Response(status=304, headers=headers)
            return web.Response(body=body.encode() if isinstance(body, str) else body, status=status, headers=headers)

        return self.route(path, answer)

    def redirect(self, path, location, status=302):
        return self.serve(path, status=status, headers={"Location": location})

    def asked(self, path):
        """The headers of each request for a path so far."""
        return [request.headers for request in self.requests if request.path == path]

    async def _answer(self, request):
        self.requests.append(Request(request.path, request.headers))
        self._at_once += 1
        self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            handler = self._handlers.get(request.path)
            return await handler(request) if handler else web.Response(status=404)
        finally:
            self._at_once -= 1


async def hang(request):
    """Accept the request and never answer."""
    await asyncio.Future()


def stream(chunk, pause=0.0):
    """A body with no end: a flood, or with a pause a drip."""

    async def answer(request):
        response = web.StreamResponse()
        await response.prepare(request)
        while not request.transport.is_closing():
            await response.write(chunk)
            await asyncio.sleep(pause)
        return response

    return answer


def raw(data):
    """Send these bytes in place of an HTTP response, then hang up."""

    async def answer(request):
        request.transport.write(data)
        await asyncio.sleep(0.05)
        request.transport.close()
        await asyncio.Future()

    return answer
