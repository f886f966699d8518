"""What every signed-in page has round it: the lists with their counts, a notice, and the token for its forms."""

from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any

from aiohttp import web

from agent.errors import NewsieveError, NotFound, StoreError
from agent.service import overview
from agent.service.context import Account
from agent.service.overview import Overview
from agent.service.views import Shelf
from agent.web import cookies, forms, headers
from agent.web.failures import status_of
from agent.web.forms import Form
from agent.web.guard import AccountHandler
from agent.web.reader.navigation import local, waiting_notice
from agent.web.rendering import render
from agent.web.site import own_path


class Frame:
    """A page in the making. `here` is the page that the person is on, to which its forms lead back.

    After a mistake in a form, `problem` is the error and `typed` is what was sent.
    """

    def __init__(self, request: web.Request, account: Account, me: Overview) -> None:
        self.request, self.account, self.me = request, account, me
        self.problem: NewsieveError | None = None
        self.typed = Form()
        self.here = local(request.query.get("back", "")) if self.wants_parts else own_path(request)

    @classmethod
    async def of(cls, request: web.Request, account: Account) -> "Frame":
        return cls(request, account, await overview.of(account))

    @property
    def wants_parts(self) -> bool:
        """Whether the script asks for the elements that changed, in place of a whole page."""
        return "parts" in self.request.query

    def shelf(self, shelf_id: str) -> Shelf:
        if shelf_id not in self.me.shelves:
            raise NotFound("You have no such category. It may have been removed.")
        return self.me.shelves[shelf_id]

    def render(self, template: str, **values: Any) -> web.Response:
        request = self.request
        notice = None if self.wants_parts else waiting_notice(request)
        common = {
            "me": self.me,
            "here": self.here,
            "csrf": cookies.form_token(cookies.read(request, cookies.SESSION)),
            "notice": notice,
            "problem": self.problem,
            "typed": self.typed,
        }
        response = render(request, template, status_of(self.problem) if self.problem else 200, **common | values)
        if notice:
            cookies.write(request, response, cookies.NOTICE, "", 0)
        return response

    def render_articles(self, template: str, pictures: bool = False, **values: Any) -> web.Response:
        """For pages on which an article can be opened. The browser may keep them, so that Back finds its place."""
        response = self.render(template, **values)
        response.headers["Content-Security-Policy"] = headers.policy(pictures or self.me.loads_pictures, media=True)
        if not self.wants_parts and not waiting_notice(self.request):
            response.headers["Cache-Control"] = "private, no-cache"
        return response


Show = Callable[[Frame], Awaitable[web.StreamResponse]]
Act = Callable[[Frame, Form], Awaitable[web.StreamResponse]]


def framed(show: Show) -> AccountHandler:
    @wraps(show)
    async def handler(request: web.Request, account: Account) -> web.StreamResponse:
        return await show(await Frame.of(request, account))

    return handler


def posted(again: Show | None = None) -> Callable[[Act], AccountHandler]:
    """For a form's handler. After a mistake, `again` shows the form's page with the cause and what was typed."""

    def decorate(act: Act) -> AccountHandler:
        @wraps(act)
        async def handler(request: web.Request, account: Account) -> web.StreamResponse:
            frame, form = await Frame.of(request, account), await forms.read(request)
            frame.here = local(form["back"])
            try:
                return await act(frame, form)
            except NewsieveError as error:
                if not again or isinstance(error, StoreError):
                    raise
                frame.me, frame.problem, frame.typed = await overview.of(account), error, form
                return await again(frame)

        return handler

    return decorate
