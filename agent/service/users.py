"""Adding, finding and removing users."""

import re
from dataclasses import dataclass

from agent.errors import Conflict, InvalidInput, NotFound
from agent.service.context import Account, Service
from agent.service.names import tidy
from agent.service.views import View
from agent.store import feeds, profiles

DEFAULT = "me"


@dataclass(frozen=True, slots=True)
class User(View):
    name: str
    feeds: int
    categories: int
    has_password: bool


async def account(service: Service, name: str) -> Account:
    """The default user comes into being when first asked for."""
    name = _checked(name)
    if not (user := await profiles.find(service.db, name)) and name.casefold() == DEFAULT:
        user = await profiles.add(service.db, DEFAULT) or await profiles.find(service.db, DEFAULT)
    if not user:
        raise NotFound(f"There is no user {name!r}. Add them with: newsieve user add {name}")
    return Account(service, user)


async def exists(service: Service, name: str) -> bool:
    return bool(await profiles.find(service.db, _checked(name)))


async def add(service: Service, name: str) -> Account:
    name = _checked(name)
    if not (user := await profiles.add(service.db, name)):
        raise Conflict(f"There is already a user called {name!r}.")
    return Account(service, user)


async def describe(account: Account) -> User:
    profile, subscriptions = await account.profile(), await feeds.subscriptions(account.db, account.id)
    fields = profile.fields
    return User(fields.get("name", ""), len(subscriptions), len(profile.categories), bool(fields.get("password")))


async def every(service: Service) -> list[User]:
    return [await describe(Account(service, user)) for user in await profiles.every_id(service.db)]


async def remove(service: Service, name: str) -> None:
    """Remove a user with all that is theirs, and the feeds and articles that only they had."""
    name = _checked(name)
    if not (user := await profiles.find(service.db, name)):
        raise NotFound(f"There is no user {name!r}. See: newsieve user list")
    await profiles.remove(service.db, user, name)


def _checked(name: str) -> str:
    if not re.fullmatch(r"\w[\w.@+-]*", name := tidy(name, "A user name", 64)):
        raise InvalidInput("A user name has letters and digits, and may have . @ + - and _ after the first.")
    return name
