"""Sending the browser on, never off this site, with a notice of what was done."""

import re
from dataclasses import dataclass
from urllib.parse import quote, unquote

from aiohttp import web

from agent.service.views import shorten
from agent.web import cookies
from agent.web.site import root

NOTICE_SECONDS, MAX_NOTICE = 60, 300  # a cookie holds 4,096 bytes, and a character may take twelve

_OWN_PATH = re.compile(r"/(?!/)[\w\-.~%!$&'()*+,;=:@/?#]{0,4000}", re.ASCII)
_DOT_SEGMENT = re.compile(r"^[^?#]*/(?:\.|%2e)", re.IGNORECASE)


@dataclass(frozen=True)
class Notice:
    text: str
    undoable: bool = False


def local(path: str, otherwise: str = "/") -> str:
    """The path, if no browser could take it for another site or for a way out of our prefix."""
    return path if _OWN_PATH.fullmatch(path) and not _DOT_SEGMENT.match(path) else otherwise


def go(request: web.Request, path: str, notice: str = "", undoable: bool = False) -> web.Response:
    response = web.Response(status=303, headers={"Location": root(request) + local(path)})
    if notice:
        text = quote(shorten(notice, MAX_NOTICE), safe="", errors="replace")
        cookies.write(request, response, cookies.NOTICE, f"{undoable:d}{text}", NOTICE_SECONDS)
    return response


def waiting_notice(request: web.Request) -> Notice | None:
    stored = cookies.read(request, cookies.NOTICE)
    return Notice(unquote(stored[1:]), stored[0] == "1") if stored else None
