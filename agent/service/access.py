"""Passwords, sessions, one-time sign-in links and tokens."""

import time
from dataclasses import dataclass

from agent.errors import Conflict, InvalidInput, NotFound, TooManyAttempts, Unauthorised
from agent.service import passwords
from agent.service.context import Account, Service
from agent.service.names import tidy
from agent.service.views import View
from agent.store import grants, profiles
from agent.store.grants import FEED, LINK, SESSION, TOKEN

MIN_PASSWORD, MAX_PASSWORD = 8, 1024
LINK_SECONDS, SESSION_SECONDS = 3600, 90 * 86400
ATTEMPT_SECONDS, ATTEMPTS_PER_CLIENT, ATTEMPTS_PER_NAME = 900, 10, 50
MAX_TOKENS, MAX_SESSIONS = 100, 100
APP_LABEL = "feed app"  # starts the names of the tokens that apps get in exchange for the password


@dataclass(frozen=True, slots=True)
class Token(View):
    TIMES = ("created",)

    id: str
    name: str
    created: float


async def set_password(account: Account, password: str) -> None:
    """Set it, and sign out every browser and feed app."""
    if not MIN_PASSWORD <= len(password) <= MAX_PASSWORD:
        raise InvalidInput(f"A password needs {MIN_PASSWORD} to {MAX_PASSWORD} characters.")
    await profiles.note(account.db, account.id, password=await passwords.scramble(password))
    signed_in = [
        g for g in await grants.of(account.db, account.id) if g.kind in (SESSION, LINK) or g.label.startswith(APP_LABEL)
    ]
    await grants.revoke(account.db, account.id, signed_in)


async def check_password(service: Service, name: str, password: str, client: str) -> Account:
    """`client` is the caller's address. Attempts count before they are checked, so a burst gets no extra ones."""
    db, name = service.db, " ".join(name.split()).encode(errors="replace").decode().casefold()
    limits = {f"client {client}": ATTEMPTS_PER_CLIENT, f"name {name}": ATTEMPTS_PER_NAME}
    for who, limit in limits.items():
        if await grants.count_attempt(db, who, ATTEMPT_SECONDS) > limit:
            raise TooManyAttempts(f"Too many failed sign-ins. Try again in {ATTEMPT_SECONDS // 60} minutes.")
    user = await profiles.find(db, name)
    stored = (await profiles.load(db, user)).fields.get("password", "") if user else ""
    if not await passwords.matches(stored, password[: MAX_PASSWORD + 1]) or not user:
        raise Unauthorised("The name or the password is wrong.")
    for who in limits:
        await grants.forget_attempt(db, who)
    return Account(service, user)


async def sign_in_link(account: Account) -> str:
    secret = await _issue(account, LINK, seconds=LINK_SECONDS)
    return f"{await account.service.base_url()}/sign-in?code={secret}"


async def redeem_link(service: Service, code: str) -> Account:
    if not (grant := await grants.look_up(service.db, LINK, code, once=True)):
        raise Unauthorised("That sign-in link was already used, or has expired. Get another with: newsieve link")
    return Account(service, grant.user)


async def start_session(account: Account) -> str:
    return await _issue(account, SESSION, seconds=SESSION_SECONDS)


async def end_session(service: Service, secret: str) -> None:
    await grants.look_up(service.db, SESSION, secret, once=True)


async def by_session(service: Service, secret: str) -> Account | None:
    return Account(service, grant.user) if (grant := await grants.look_up(service.db, SESSION, secret)) else None


async def by_token(service: Service, secret: str) -> Account | None:
    return Account(service, grant.user) if (grant := await grants.look_up(service.db, TOKEN, secret)) else None


async def by_feed_token(service: Service, secret: str) -> tuple[Account, str] | None:
    """Whose feed it is, and the id of the one shelf that the token reads."""
    grant = await grants.look_up(service.db, FEED, secret)
    return (Account(service, grant.user), grant.label) if grant else None


async def add_token(account: Account, name: str) -> str:
    """Return the token, which cannot be shown again."""
    name = tidy(name, "A token's name", 100) or "unnamed"
    own = [token for token in await tokens(account) if not token.name.startswith(APP_LABEL)]
    if not name.startswith(APP_LABEL) and len(own) >= MAX_TOKENS:
        raise Conflict(f"A user can have at most {MAX_TOKENS} tokens. Revoke one first.")
    return await _issue(account, TOKEN, name)


async def tokens(account: Account) -> list[Token]:
    return [Token(g.digest[:8], g.label, g.created) for g in await grants.of(account.db, account.id) if g.kind == TOKEN]


async def describe_token(account: Account, secret: str) -> Token:
    if not (grant := await grants.look_up(account.db, TOKEN, secret)) or grant.user != account.id:
        raise NotFound("That token has been revoked.")
    return Token(grant.digest[:8], grant.label, grant.created)


async def revoke_token(account: Account, token_id: str) -> None:
    found = [g for g in await grants.of(account.db, account.id) if g.kind == TOKEN and g.digest[:8] == token_id]
    if not found:
        raise NotFound(f"You have no token with the id {token_id!r}. See: newsieve token list")
    await grants.revoke(account.db, account.id, found)


async def _issue(account: Account, kind: str, label: str = "", seconds: int | None = None) -> str:
    """Also forget what has expired, and the oldest of too many sign-ins: some apps sign in on every sync."""
    existing = await grants.of(account.db, account.id)
    expired = [grant for grant in existing if 0 < grant.expires < time.time()]
    alike = [grant for grant in existing if (grant.kind, grant.label) == (kind, label)]
    await grants.revoke(account.db, account.id, expired + alike[: 1 - MAX_SESSIONS])
    return await grants.issue(account.db, account.id, kind, label, seconds)
