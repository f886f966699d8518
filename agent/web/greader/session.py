"""Signing in, and who is signed in."""

import re

from aiohttp import web

from agent.errors import Unauthorised
from agent.service import syncing
from agent.service.context import Account
from agent.web.greader.protocol import TOKEN, Answer, Parameters, endpoint, mount, parameters
from agent.web.guard import client_address, public, service_of


@public
async def client_login(request: web.Request) -> web.Response:
    given = await parameters(request)
    name, password = given.get("Email", ""), given.get("Passwd", "")
    app = "".join(re.findall(r"^[A-Za-z][A-Za-z ]{0,30}", request.headers.get("User-Agent", "")))
    try:
        token = await syncing.sign_in(service_of(request), name, password, client_address(request), app)
    except Unauthorised:
        raise web.HTTPUnauthorized(text="Error=BadAuthentication\n") from None
    answer = dict.fromkeys(("SID", "LSID", "Auth"), token)
    if given.get("output") == "json":
        return web.json_response(answer)
    return web.Response(text="".join(f"{name}={value}\n" for name, value in answer.items()))


mount("/accounts/ClientLogin", client_login, "POST")


@endpoint("api/0/token")
async def token(request: web.Request, account: Account, given: Parameters) -> Answer:
    """T guarded Google's cookies against forged forms. No cookie counts here, so the caller's own token serves."""
    return request[TOKEN]


@endpoint("api/0/user-info")
async def user_info(request: web.Request, account: Account, given: Parameters) -> Answer:
    name, number = (await account.profile()).fields.get("name", ""), str(account.id)
    return {"userId": number, "userName": name, "userProfileId": number, "userEmail": name}
