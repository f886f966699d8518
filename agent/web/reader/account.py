"""A user's password, API tokens and choice about pictures."""

from aiohttp import web

from agent.errors import InvalidInput, Unauthorised
from agent.service import access, overview, users
from agent.web.forms import Form
from agent.web.guard import client_address, signed_in
from agent.web.reader.frame import Frame, framed, posted
from agent.web.reader.navigation import go
from agent.web.reader.sign_in import with_new_session

routes = web.RouteTableDef()

PAGE = "/settings/account"


async def page(frame: Frame, new_token: str = "") -> web.Response:
    account = frame.account
    return frame.render(
        "settings/account.html",
        user=await users.describe(account),
        tokens=await access.tokens(account),
        address=await account.service.base_url(),
        shortest=access.MIN_PASSWORD,
        new_token=new_token,
        here=PAGE,
    )


routes.get(PAGE)(signed_in(framed(page)))


@routes.post(f"{PAGE}/password")
@signed_in
@posted(page)
async def set_password(frame: Frame, form: Form) -> web.Response:
    request, account = frame.request, frame.account
    if form["new"] != form["again"]:
        raise InvalidInput("The two new passwords differ.")
    if (await users.describe(account)).has_password:
        try:
            await access.check_password(account.service, frame.me.user, form["current"], client_address(request))
        except Unauthorised:
            raise InvalidInput("The current password is wrong.") from None
    await access.set_password(account, form["new"])
    done = go(request, PAGE, "Password saved. Other browsers and feed apps must sign in again.")
    return await with_new_session(request, account, done)


@routes.post(f"{PAGE}/tokens")
@signed_in
@posted(page)
async def add_token(frame: Frame, form: Form) -> web.Response:
    """The token is in this answer alone, and never in an address or a cookie."""
    return await page(frame, await access.add_token(frame.account, form["name"]))


@routes.post(PAGE + "/tokens/{token}/revoke")
@signed_in
@posted()
async def revoke_token(frame: Frame, form: Form) -> web.Response:
    await access.revoke_token(frame.account, frame.request.match_info["token"])
    return go(frame.request, PAGE, "Revoked the token.")


@routes.post(f"{PAGE}/pictures")
@signed_in
@posted()
async def choose_pictures(frame: Frame, form: Form) -> web.Response:
    await overview.choose_pictures(frame.account, form["pictures"] == "load")
    return go(frame.request, PAGE, "Saved.")
