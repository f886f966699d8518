"""What every endpoint shares: its two addresses, its parameters and its credentials."""

from collections.abc import Awaitable, Callable
from urllib.parse import parse_qsl

import orjson
from aiohttp import web
from aiohttp.typedefs import Handler
from multidict import MultiDict

from agent.errors import InvalidInput
from agent.service import access
from agent.service.context import Account
from agent.web.feeds.replies import reply
from agent.web.guard import MAX_FIELDS, guarded, service_of

routes = web.RouteTableDef()

ROOTS = ("", "/api/greader.php")  # many apps offer only a FreshRSS account, and add this to the address
NO_TOKEN = ("", "x")  # what apps send as T when the header has their token
TOKEN = web.RequestKey("token", str)

Parameters = MultiDict[str]
Answer = str | dict[str, object] | web.Response
Endpoint = Callable[[web.Request, Account, Parameters], Awaitable[Answer]]

_PARAMETERS = web.RequestKey("parameters", MultiDict)


def mount(path: str, handler: Handler, *methods: str) -> None:
    for root in ROOTS:
        for method in methods:
            routes.route(method, root + path)(handler)


def endpoint(*paths: str, changes: bool = False) -> Callable[[Endpoint], Endpoint]:
    """Register a function that answers with text, JSON or a response. One that `changes` anything takes only POST."""

    def register(function: Endpoint) -> Endpoint:
        @guarded(_credentials)
        async def handler(request: web.Request, account: Account) -> web.Response:
            answer = await function(request, account, request[_PARAMETERS])
            if isinstance(answer, dict):
                return await reply(request, orjson.dumps(answer), "application/json")
            return web.Response(text=answer) if isinstance(answer, str) else answer

        for path in paths:
            mount(f"/reader/{path}", handler, *(["POST"] if changes else ["GET", "POST"]))
        return function

    return register


async def parameters(request: web.Request) -> Parameters:
    """The form's, then the query's: apps put them in either, and some give a form no content type."""
    if request.content_type.startswith("multipart/"):
        try:
            form = [(name, value) for name, value in (await request.post()).items() if isinstance(value, str)]
        except ValueError:
            raise InvalidInput("The multipart form is malformed.") from None
    elif (body := await request.read()).count(b"&") >= MAX_FIELDS:
        raise InvalidInput(f"A form can have at most {MAX_FIELDS:,} fields.")
    else:
        form = parse_qsl(body.decode(errors="replace"), keep_blank_values=True)
    return MultiDict([*form, *request.query.items()])


def required(given: Parameters, name: str) -> str:
    if not (value := given.get(name, "").strip()):
        raise InvalidInput(f"The parameter {name} is missing.")
    return value


async def _credentials(request: web.Request) -> Account:
    """The header's token or T is enough alone. Where both are given, they must be the same user's."""
    request[_PARAMETERS] = given = await parameters(request)
    scheme, _, header = request.headers.get("Authorization", "").partition("=")
    tokens = [header.strip()] if scheme.lower().split() == ["googlelogin", "auth"] and header.strip() else []
    if (posted := given.get("T", "").strip()) not in (*NO_TOKEN, *tokens):
        tokens.append(posted)
    accounts = [await access.by_token(service_of(request), token) for token in tokens]
    if not accounts or not accounts[0] or accounts[-1] != accounts[0]:
        headers = {"X-Reader-Google-Bad-Token": "true", "Google-Bad-Token": "true"}
        raise web.HTTPUnauthorized(text="Unauthorized", headers=headers)
    request[TOKEN] = tokens[0]
    return accounts[0]
