"""Large replies to feed apps and scripts."""

import asyncio
import zlib
from ipaddress import ip_address

from aiohttp import web

WORTH_COMPRESSING = 4096


async def reply(request: web.Request, body: bytes, media_type: str, status: int = 200) -> web.Response:
    """Compressed, unless the client is on this machine, where that would only cost time."""
    response = web.Response(body=body, status=status, content_type=media_type, charset="utf-8")
    response.headers["Vary"] = "Accept-Encoding"
    if len(body) >= WORTH_COMPRESSING and _takes_gzip(request) and not _is_local(request):
        response.body = await asyncio.to_thread(zlib.compress, body, 3, wbits=31)
        response.headers["Content-Encoding"] = "gzip"
    return response


def _takes_gzip(request: web.Request) -> bool:
    offers = request.headers.get("Accept-Encoding", "").lower().replace(" ", "").split(",")
    return any(name == "gzip" and weight.rstrip("0.") != "q=" for name, _, weight in (o.partition(";") for o in offers))


def _is_local(request: web.Request) -> bool:
    return "X-Forwarded-For" not in request.headers and ip_address(request.remote or "::1").is_loopback
