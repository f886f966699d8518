"""Keeps a long-running process from holding on to memory that it has freed.

glibc gives each thread a heap of its own, and each heap stays as large as the largest fit that ever ran in it.
"""

import asyncio
import ctypes
import platform

M_ARENA_MAX = -8
TRIM_SECONDS = 10


async def keep_small() -> None:
    """Start this before any thread. Other C libraries give memory back by themselves."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(M_ARENA_MAX, 1)
        while True:
            await asyncio.sleep(TRIM_SECONDS)
            libc.malloc_trim(ctypes.c_size_t(0))
