"""The table of operations. A function's signature gives its route, its validation and its OpenAPI description.

    @operation("POST", "/articles/{id}/move")
    async def move_article(account: Account, id: str, categories: list[str]) -> Article:

Parameters that are not in the path come from the query of a GET or DELETE, else from a JSON body. One called
`upload` takes the body as it is, which leaves the query for the rest, and one called `client` the caller's address.
"""

import inspect
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import orjson
from aiohttp import web
from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from agent.errors import InvalidInput
from agent.service.context import Account
from agent.service.views import Page, View
from agent.web.feeds.replies import reply
from agent.web.guard import bearer, client_address

ROOT = "/api/v1"
OPML = "text/x-opml"
STRICT = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)

Function = TypeVar("Function", bound=Callable[..., Awaitable[Any]])

routes = web.RouteTableDef()
operations: list["Operation"] = []


@dataclass
class Operation:
    method: str
    path: str
    function: Callable[..., Awaitable[Any]]
    status: int
    whole: bool  # its rows have their long fields

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    @property
    def takes_upload(self) -> bool:
        return "upload" in self.signature.parameters

    @property
    def takes_json(self) -> bool:
        return self.method not in ("GET", "DELETE") and not self.takes_upload

    @cached_property
    def model(self) -> type[BaseModel]:
        fields: dict[str, Any] = {
            name: (each.annotation, ... if each.default is each.empty else each.default)
            for name, each in self.signature.parameters.items()
            if name not in ("account", "upload", "client")
        }
        return create_model(self.function.__name__, __config__=STRICT, **fields)

    async def answer(self, request: web.Request, account: Account) -> web.Response:
        result = await self.function(account, **await self._arguments(request))
        if result is None:
            return web.Response(status=204)
        if isinstance(result, bytes):
            return await reply(request, result, OPML)
        return await reply(request, orjson.dumps(self._plain(result)), "application/json", self.status)

    async def _arguments(self, request: web.Request) -> dict[str, Any]:
        if self.takes_json and request.query:
            raise InvalidInput("This operation takes its parameters in a JSON body, not in the query.")
        given = _json_object(await request.read()) if self.takes_json else dict(request.query)
        if twice := given.keys() & request.match_info.keys():
            raise InvalidInput(f"{min(twice)}: This belongs in the path alone.")
        try:
            arguments = dict(self.model.model_validate(given | request.match_info))
        except ValidationError as error:
            raise InvalidInput(_explained(error)) from None
        if self.takes_upload:
            arguments["upload"] = await request.read()
        if "client" in self.signature.parameters:
            arguments["client"] = client_address(request)
        return arguments

    def _plain(self, result: object) -> object:
        if isinstance(result, Page):
            return {"articles": self._plain(result.articles), "cursor": result.cursor or None}
        if isinstance(result, list):
            return [each.row(self.whole) for each in result]
        return result.row(self.whole) if isinstance(result, View) else result


def operation(method: str, path: str, status: int = 200, whole: bool = False) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        operations.append(added := Operation(method, path, function, status, whole))
        pattern = re.sub(r"(?<=^/categories/){name}", "{name:.+}", path)  # a child's name has slashes
        routes.route(method, ROOT + pattern)(bearer(added.answer))
        return function

    return register


def _json_object(body: bytes) -> dict[str, Any]:
    """Whatever the content type says, since curl's default is a form's."""
    try:
        given = orjson.loads(body.removeprefix(b"\xef\xbb\xbf").strip() or b"{}")
    except orjson.JSONDecodeError as error:
        raise InvalidInput(f"The body is not valid JSON: {error}.") from None
    if not isinstance(given, dict):
        raise InvalidInput("The body must be a JSON object.")
    return given


def _explained(error: ValidationError) -> str:
    """The first few problems, without the values, which may be passwords."""
    problems = error.errors(include_url=False, include_context=False, include_input=False)[:3]
    return " ".join(f"{'.'.join(map(str, each['loc']))[:100]}: {each['msg']}." for each in problems)
