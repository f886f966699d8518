"""Keeps a long-running process from holding on to memory that it has freed.

glibc gives each thread a heap of its own, and each heap stays as large as the largest fit that ever ran in it.
Left alone, it also comes to place arrays of up to 32 MB in the heap, where they leave holes.
"""

import asyncio
import ctypes
import platform

M_MMAP_THRESHOLD, M_ARENA_MAX = -3, -8
LARGE_BYTES = 2**21
TRIM_SECONDS = 10


async def keep_small() -> None:
    """Start this before any thread. Other C libraries give memory back by themselves."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(M_ARENA_MAX, 1)
        libc.mallopt(M_MMAP_THRESHOLD, LARGE_BYTES)
        while True:
            await asyncio.sleep(TRIM_SECONDS)
            libc.malloc_trim(ctypes.c_size_t(0))
