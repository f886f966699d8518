"""Sessions, sign-in links, API tokens and feed tokens. Only a feed's token is stored as it is."""

import hashlib
import secrets
import time
from collections.abc import Sequence

import orjson

from agent.store.database import Database
from agent.store.records import Grant

SESSION, LINK, TOKEN, FEED = "session", "link", "token", "feed"


async def issue(db: Database, user: int, kind: str, label: str = "", seconds: int | None = None) -> str:
    """Return a new secret. A shelf has one feed token at a time: if it has one, that is returned."""
    secret, now = secrets.token_hex(24), time.time()
    grant = Grant(user, kind, label, now, now + seconds if seconds else 0, _digest(secret))
    shown = {"shelf": label, "secret": secret} if kind == FEED else {}
    text = orjson.dumps(grant).decode()
    stored = await db.run("grant", user=user, digest=grant.digest, grant=text, seconds=seconds, **shown)
    return stored.decode() if isinstance(stored, bytes) else secret


async def look_up(db: Database, kind: str, secret: str, once: bool = False) -> Grant | None:
    found = await db.run("look_up", kind=kind, digest=_digest(secret), once=once)
    return Grant(**orjson.loads(found)) if found else None


async def of(db: Database, user: int) -> list[Grant]:
    """Oldest first, expired ones included."""
    found = [Grant(**orjson.loads(each)) for each in await db.redis.hvals(db.key.grants(user))]
    return sorted(found, key=lambda grant: grant.created)


async def feed_tokens(db: Database, user: int, shelves: Sequence[str]) -> list[str]:
    stored = await db.redis.hmget(db.key.feed_tokens(user), shelves) if shelves else []
    pairs = zip(shelves, stored, strict=True)
    return [token.decode() if token else await issue(db, user, FEED, shelf) for shelf, token in pairs]


async def revoke(db: Database, user: int, grants: Sequence[Grant]) -> None:
    if grants:
        shelves = [grant.label for grant in grants if grant.kind == FEED]
        await db.run("revoke", user=user, digests=[grant.digest for grant in grants], shelves=shelves)


async def count_attempt(db: Database, who: str, seconds: int) -> int:
    """Count a sign-in attempt, and return how many there have been since the window opened."""
    key = db.key.attempts(_digest(who))
    count, _ = await db.pipeline(atomic=True).incr(key).expire(key, seconds, nx=True).execute()
    return int(count)


async def forget_attempt(db: Database, who: str) -> None:
    """Take back one attempt, which succeeded."""
    await db.run("forget_attempt", key=db.key.attempts(_digest(who)))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:40]
