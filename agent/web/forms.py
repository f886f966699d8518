"""Reading what a form sent."""

from collections.abc import Mapping
from typing import Any

from aiohttp import web
from multidict import MultiDict

from agent.errors import InvalidInput


class Form:
    """A missing field is empty."""

    def __init__(self, fields: Mapping[str, Any] | None = None) -> None:
        self._fields = MultiDict(fields or {})

    def __getitem__(self, name: str) -> str:
        return next(iter(self.every(name)), "")

    def __bool__(self) -> bool:
        return bool(self._fields)

    def every(self, name: str) -> list[str]:
        return [value for value in self._fields.getall(name, ()) if isinstance(value, str)]

    def file(self, name: str) -> bytes:
        if not isinstance(upload := self._fields.get(name), web.FileField):
            raise InvalidInput("Choose a file first.")
        with upload.file:
            return upload.file.read()


async def read(request: web.Request) -> Form:
    try:
        return Form(await request.post())
    except (ValueError, LookupError):
        raise InvalidInput("The form is malformed. Go back, reload the page and try again.") from None
