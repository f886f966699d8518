"""Argon2, off the event loop and one hash at a time, since each takes 64 MiB."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

_hasher = PasswordHasher()
_thread = ThreadPoolExecutor(1)


async def scramble(password: str) -> str:
    return await asyncio.wrap_future(_thread.submit(_hasher.hash, password.encode(errors="replace")))


async def matches(stored: str, password: str) -> bool:
    """With no stored hash this takes as long as with one, so timing does not reveal who has an account."""
    if not stored:
        await scramble(password)
        return False
    try:
        return await asyncio.wrap_future(_thread.submit(_hasher.verify, stored, password.encode(errors="replace")))
    except VerificationError:
        return False
