"""Signing in, with a password or a one-time link, and signing out."""

import secrets

from aiohttp import web

from agent.errors import NewsieveError, TooManyAttempts, Unauthorised
from agent.service import access
from agent.service.context import Account
from agent.web import cookies, forms
from agent.web.failures import status_of
from agent.web.guard import client_address, public, service_of, signed_in
from agent.web.reader.navigation import go, local
from agent.web.rendering import render

routes = web.RouteTableDef()


@routes.get("/sign-in")
@public
async def page(request: web.Request) -> web.Response:
    """Fetching a link's address does not use it up, since terminals, mail and chat programs prefetch."""
    code, onward = request.query.get("code", ""), request.query.get("next", "")
    if not code and await access.by_session(service_of(request), cookies.read(request, cookies.SESSION)):
        return go(request, onward)
    return _form(request, onward, code=code)


@routes.post("/sign-in")
@public
async def sign_in(request: web.Request) -> web.Response:
    service, form = service_of(request), await forms.read(request)
    await cookies.require_own_form(request, cookies.read(request, cookies.VISIT))
    try:
        if form["code"]:
            account = await access.redeem_link(service, form["code"])
        else:
            account = await access.check_password(service, form["name"], form["password"], client_address(request))
    except (Unauthorised, TooManyAttempts) as error:
        response = _form(request, form["next"], name=form["name"], problem=error)
        if isinstance(error, TooManyAttempts):
            response.headers["Retry-After"] = str(access.ATTEMPT_SECONDS)
        return response
    return await with_new_session(request, account, go(request, form["next"]))


@routes.post("/sign-out")
@signed_in
async def sign_out(request: web.Request, account: Account) -> web.Response:
    await access.end_session(account.service, cookies.read(request, cookies.SESSION))
    response = go(request, "/sign-in")
    cookies.write(request, response, cookies.SESSION, "", 0)
    response.headers["Clear-Site-Data"] = '"cache"'
    return response


async def with_new_session(request: web.Request, account: Account, response: web.Response) -> web.Response:
    await access.end_session(account.service, cookies.read(request, cookies.SESSION))
    cookies.write(request, response, cookies.SESSION, await access.start_session(account), access.SESSION_SECONDS)
    return response


def _form(
    request: web.Request, onward: str, code: str = "", name: str = "", problem: NewsieveError | None = None
) -> web.Response:
    visit = cookies.read(request, cookies.VISIT)
    visit = visit if visit.isascii() and visit.isalnum() else secrets.token_hex(16)
    values = {"csrf": cookies.form_token(visit), "next": local(onward), "code": code, "name": name, "problem": problem}
    response = render(request, "sign_in.html", status_of(problem) if problem else 200, **values)
    cookies.write(request, response, cookies.VISIT, visit, None)
    return response
