"""Turning whatever a handler raises into an answer: JSON for the API, a page for browsers, else plain text."""

import logging
from http import HTTPStatus

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from agent.errors import Conflict, InvalidInput, NewsieveError, NotFound, StoreError, TooManyAttempts, Unauthorised
from agent.service.access import ATTEMPT_SECONDS
from agent.store.database import explained
from agent.web.guard import guard_of
from agent.web.rendering import render
from agent.web.site import own_path
from classifiers.errors import ClassifierError

log = logging.getLogger(__name__)

STATUSES = {InvalidInput: 400, Unauthorised: 401, NotFound: 404, Conflict: 409, TooManyAttempts: 429}
STOCK = {404: "There is nothing at this address.", 405: "This address does not take that kind of request."}


def status_of(error: Exception) -> int:
    return next((status for kind, status in STATUSES.items() if isinstance(error, kind)), 503)


@web.middleware
async def answer_failures(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        with explained():
            return await handler(request)
    except web.HTTPException as error:
        if error.status < 400 or error.content_type != "text/plain":
            raise
        message = error.text or error.reason
        if message == f"{error.status}: {error.reason}":
            message = STOCK.get(error.status, error.reason)
        response = _answer(request, error.status, message)
        response.headers.extend((name, value) for name, value in error.headers.items() if name not in response.headers)
        return response
    except StoreError as error:  # its message may name the server's paths, and the caller may be anybody
        log.error("%s", error)
        return _answer(request, 503, "The store is not available. The daemon's log says why.")
    except (NewsieveError, ClassifierError) as error:
        return _answer(request, status_of(error), str(error))
    except (UnicodeError, HttpProcessingError, web.RequestPayloadError, ConnectionError):
        return _answer(request, 400, "The request is cut short or wrongly encoded. Send it as UTF-8.")
    except Exception:
        resource = request.match_info.route.resource  # its pattern, since the address itself may hold a token
        log.exception("%s %s failed", request.method, resource.canonical if resource else "")
        return _answer(request, 500, "Something went wrong. The daemon's log has the details.")


def _answer(request: web.Request, status: int, message: str) -> web.Response:
    message = message.encode(errors="replace").decode()
    if own_path(request).startswith("/api/v1"):
        response = web.json_response({"error": message}, status=status)
    elif "text/html" in request.headers.get("Accept", ""):
        response = render(request, "failure.html", status, heading=HTTPStatus(status).phrase, message=message)
    else:
        response = web.Response(text=message, status=status)
    if status == 429:
        response.headers["Retry-After"] = str(ATTEMPT_SECONDS)
    if status == 401 and guard_of(request.match_info.handler) == "bearer":
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
