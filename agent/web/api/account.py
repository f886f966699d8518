"""The user's status, tokens and password."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from agent.errors import InvalidInput, Unauthorised
from agent.service import access, status, users
from agent.service.context import Account
from agent.service.views import View
from agent.web.api.table import operation


@dataclass(frozen=True, slots=True)
class NewToken(access.Token):
    """`token` is shown only now."""

    token: str


@dataclass(frozen=True, slots=True)
class Link(View):
    url: str


@operation("GET", "/status")
async def show_status(account: Account) -> status.Status:
    """Health, and counts of your feeds and articles."""
    return await status.of(account)


@operation("GET", "/user")
async def show_user(account: Account) -> users.User:
    """Whose token this is."""
    return await users.describe(account)


@operation("PUT", "/user/password")
async def set_password(
    account: Account,
    client: str,
    password: Annotated[str, Field(min_length=access.MIN_PASSWORD, max_length=access.MAX_PASSWORD)],
    current: Annotated[str, Field(description="Needed if you have a password already.")] = "",
) -> None:
    """Set the password for the web reader and feed apps, which must then sign in again."""
    if (user := await users.describe(account)).has_password:
        try:
            await access.check_password(account.service, user.name, current, client)
        except Unauthorised:
            raise InvalidInput("current: This is not your present password.") from None
    await access.set_password(account, password)


@operation("POST", "/user/link", 201)
async def make_sign_in_link(account: Account) -> Link:
    """A link that signs you in to the web reader. It works once, within an hour."""
    return Link(await access.sign_in_link(account))


@operation("GET", "/tokens")
async def list_tokens(account: Account) -> list[access.Token]:
    """List API tokens, and the feed apps that are signed in."""
    return await access.tokens(account)


@operation("POST", "/tokens", 201)
async def add_token(account: Account, name: Annotated[str, Field(description="What it is for.")]) -> NewToken:
    """Make a token."""
    secret = await access.add_token(account, name)
    made = await access.describe_token(account, secret)
    return NewToken(made.id, made.name, made.created, secret)


@operation("DELETE", "/tokens/{id}")
async def revoke_token(account: Account, id: str) -> None:
    """Revoke a token."""
    await access.revoke_token(account, id)
