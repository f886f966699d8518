"""The OpenAPI 3.1 description of the table of operations."""

import dataclasses
import inspect
from datetime import datetime
from functools import cache
from importlib.metadata import version
from typing import Any, get_args, get_origin, get_type_hints

from pydantic import BaseModel, ConfigDict, TypeAdapter, create_model

from agent.service.context import Account
from agent.service.views import Article, Page, View
from agent.web.api.table import OPML, ROOT, Operation, operation, operations

Schema = dict[str, Any]

JSON = "application/json"
FAILURES = {
    "400": "The request cannot be used as it was given.",
    "401": "The token is missing, wrong or revoked.",
    "404": "There is no such thing, or it is somebody else's.",
    "default": "409 for a clash with what is stored, 413 for a body over 25 MiB, 429 after too many wrong passwords, "
    "503 when the store, the encoder or sorting is not available.",
}


class Error(BaseModel):
    """The message is written for a person."""

    error: str


@operation("GET", "/openapi.json")
async def describe_api(account: Account) -> dict[str, Any]:
    """This description."""
    return _description() | {"servers": [{"url": await account.service.base_url() + ROOT}]}


@cache
def _description() -> Schema:
    schemas: Schema = {}
    paths: dict[str, Schema] = {}
    for each in operations:
        paths.setdefault(each.path, {})[each.method.lower()] = _operation(each, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": "newsieve", "version": version("newsieve"), "description": "One user's news, sorted."},
        "security": [{"token": []}],
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


def _operation(each: Operation, schemas: Schema) -> Schema:
    summary, _, details = (inspect.getdoc(each.function) or "").partition("\n\n")
    failure = {JSON: {"schema": _schema(Error, schemas)}}
    failures = {status: {"description": text, "content": failure} for status, text in FAILURES.items()}
    return {
        "operationId": each.function.__name__,
        "tags": [each.function.__module__.rpartition(".")[2]],
        "summary": summary,
        **({"description": details} if details else {}),
        **_inputs(each, schemas),
        "responses": _success(each, schemas) | failures,
    }


def _inputs(each: Operation, schemas: Schema) -> Schema:
    whole = each.model.model_json_schema(ref_template="#/components/schemas/{model}")
    schemas |= whole.pop("$defs", {})
    fields, needed, parameters = whole["properties"], whole.get("required", []), []
    for name in list(fields):
        if (in_path := f"{{{name}}}" in each.path) or not each.takes_json:
            field = fields.pop(name)
            about = {"description": field.pop("description")} if "description" in field else {}
            place = {"name": name, "in": "path" if in_path else "query", "required": name in needed}
            parameters.append(place | about | {"schema": _never_null(field)})
    whole["required"] = [name for name in needed if name in fields]
    inputs: Schema = {"parameters": parameters}
    if each.takes_upload:
        inputs["requestBody"] = {"required": True, "content": {OPML: {"schema": {"type": "string"}}}}
    elif fields:
        inputs["requestBody"] = {"required": bool(whole["required"]), "content": {JSON: {"schema": whole}}}
    return inputs


def _never_null(field: Schema) -> Schema:
    """A query can leave a parameter out, but has no way to write null."""
    return field["anyOf"][0] if field.get("default", "") is None else field


def _success(each: Operation, schemas: Schema) -> Schema:
    result = each.signature.return_annotation
    if result is None:
        return {"204": {"description": "Done."}}
    if result is bytes:
        return {"200": {"description": "OPML.", "content": {OPML: {"schema": {"type": "string"}}}}}
    content = {JSON: {"schema": _schema(_as_sent(result, each.whole), schemas)}}
    return {str(each.status): {"description": "Done.", "content": content}}


def _schema(kind: Any, schemas: Schema) -> Schema:
    """A schema that refers to `schemas`, which gains any that it lacks."""
    listed = TypeAdapter(list[kind]).json_schema(ref_template="#/components/schemas/{model}")
    schemas |= listed.get("$defs", {})
    return listed["items"]


@cache
def _as_sent(kind: Any, whole: bool) -> Any:
    """The type of what `View.row` makes of a result."""
    closed = ConfigDict(extra="forbid")
    if kind is Page:
        about = "`cursor` asks for the next page, and is null on the last."
        articles = _as_sent(list[Article], whole)
        return create_model("Page", __config__=closed, __doc__=about, articles=articles, cursor=str | None)
    if get_origin(kind) is list:
        return list[_as_sent(get_args(kind)[0], whole)]  # type: ignore[misc]
    if kind == Article | None:
        return _as_sent(Article, whole) | None
    if not (isinstance(kind, type) and issubclass(kind, View)):
        return kind
    hints = get_type_hints(kind)
    fields: Schema = {
        name: _as_time(hints[name]) if name in kind.TIMES else _as_sent(hints[name], whole)
        for name in (each.name for each in dataclasses.fields(kind))
        if whole or name not in kind.LONG
    }
    written = kind.__doc__ if not (kind.__doc__ or "").startswith(f"{kind.__name__}(") else None
    name = f"Whole{kind.__name__}" if whole and kind.LONG else kind.__name__
    return create_model(name, __config__=closed, __doc__=written, **fields)


def _as_time(kind: Any) -> Any:
    return datetime if kind is float else datetime | None
