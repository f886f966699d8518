"""The cookies, and the token that proves a form came from one of our own pages."""

import hashlib
import hmac

from aiohttp import web

from agent.web import forms
from agent.web.site import is_secure, root

SESSION, NOTICE, VIEW = "session", "notice", "view"
VISIT = "visit"  # what the sign-in form's token is tied to


def read(request: web.Request, kind: str) -> str:
    return request.cookies.get(_name(request, kind), "")


def write(request: web.Request, response: web.StreamResponse, kind: str, value: str, seconds: int | None) -> None:
    """Lax, so that a link in a feed app arrives signed in. Zero seconds removes the cookie."""
    place, secure = root(request) or "/", is_secure(request)
    response.set_cookie(
        _name(request, kind), value, max_age=seconds, path=place, secure=secure, httponly=True, samesite="Lax"
    )


def form_token(secret: str) -> str:
    return hmac.new(secret.encode(errors="replace"), b"form", hashlib.sha256).hexdigest()[:32]


async def require_own_form(request: web.Request, secret: str) -> None:
    """Refuse a post that another site could have made the browser send."""
    if secret and request.headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none"):
        sent = (await forms.read(request))["csrf"]
        if hmac.compare_digest(sent.encode(errors="replace"), form_token(secret).encode()):
            return
    advice = "Go back, reload the page and try again." if secret else "Allow cookies, then reload the sign-in page."
    if not secret and is_secure(request):
        advice = "Use the https address and allow cookies, then reload the sign-in page."
    raise web.HTTPForbidden(text=f"That form is out of date, or came from another site. {advice}")


def _name(request: web.Request, kind: str) -> str:
    """Browsers share a host's cookies between its ports, so the port keeps two local daemons apart."""
    if is_secure(request):
        return f"{'__Secure' if root(request) else '__Host'}-newsieve-{kind}"
    return f"newsieve-{kind}-{request.get_extra_info('sockname', ('', 0))[1]}"
