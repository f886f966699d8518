"""Deny by default: every handler says who may call it, and the app refuses one that does not.

    @routes.get("/path")
    @signed_in
    async def handler(request: web.Request, account: Account) -> web.StreamResponse: ...

A `public` handler takes the request alone.
"""

from collections.abc import Awaitable, Callable
from functools import wraps
from urllib.parse import urlencode

from aiohttp import web
from aiohttp.typedefs import Handler

from agent.errors import Unauthorised
from agent.service import access
from agent.service.context import Account
from agent.web import cookies
from agent.web.site import client_address, own_path, root, service_of

__all__ = ["bearer", "client_address", "guard_of", "guarded", "public", "service_of", "signed_in"]

Check = Callable[[web.Request], Awaitable[Account]]
AccountHandler = Callable[[web.Request, Account], Awaitable[web.StreamResponse]]

MAX_BODY = 2**20
MAX_UPLOAD = 25 * 2**20  # for a browser session or an API token, which may bring an OPML file
MAX_FIELDS = 20_000
READ_ONLY = ("GET", "HEAD")


def guard_of(handler: Handler) -> str | None:
    """public, signed_in, bearer or guarded; None if the handler has no guard."""
    return getattr(handler, "guard", None)


def public(handler: Handler) -> Handler:
    @wraps(handler)
    async def entry(request: web.Request) -> web.StreamResponse:
        return await handler(_limited(request, MAX_BODY))

    return _marked(entry, "public")


def guarded(check: Check) -> Callable[[AccountHandler], Handler]:
    """For a scheme of the caller's own. `check` returns the account or raises, and may read the body."""

    def decorate(handler: AccountHandler) -> Handler:
        @wraps(handler)
        async def entry(request: web.Request) -> web.StreamResponse:
            request = _limited(request, MAX_BODY)
            return await handler(request, await check(request))

        return _marked(entry, "guarded")

    return decorate


def bearer(handler: AccountHandler) -> Handler:
    """Needs `Authorization: Bearer` with an API token."""

    @wraps(handler)
    async def entry(request: web.Request) -> web.StreamResponse:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        account = await access.by_token(service_of(request), token.strip()) if scheme.lower() == "bearer" else None
        if not account:
            raise Unauthorised("Send a valid API token, in the header 'Authorization: Bearer TOKEN'.")
        return await handler(_limited(request, MAX_UPLOAD), account)

    return _marked(entry, "bearer")


def signed_in(handler: AccountHandler) -> Handler:
    """Needs a browser's session and, to change anything, the token from one of that session's pages."""

    @wraps(handler)
    async def entry(request: web.Request) -> web.StreamResponse:
        secret = cookies.read(request, cookies.SESSION)
        if not (account := await access.by_session(service_of(request), secret) if secret else None):
            if "text/html" not in request.headers.get("Accept", ""):
                raise Unauthorised("Sign in first.")
            back = own_path(request) if request.method in READ_ONLY else "/"
            raise web.HTTPSeeOther(
                f"{root(request)}/sign-in" + (f"?{urlencode({'next': back})}" if back != "/" else "")
            )
        if request.method not in READ_ONLY:
            request = _limited(request, MAX_UPLOAD)
            await cookies.require_own_form(request, secret)
        return await handler(request, account)

    return _marked(entry, "signed_in")


def _limited(request: web.Request, size: int) -> web.Request:
    """A stated length is refused at once. aiohttp counts the rest as it arrives."""
    if (request.content_length or 0) > size:
        raise web.HTTPRequestEntityTooLarge(size, text=f"A request can have at most {size // 2**20} MiB.")
    return request if size == request.client_max_size else request.clone(client_max_size=size)


def _marked(entry: Handler, guard: str) -> Handler:
    if guard_of(entry):
        raise TypeError(f"{entry.__name__} has two guards")
    entry.guard = guard  # type: ignore[attr-defined]
    return entry
