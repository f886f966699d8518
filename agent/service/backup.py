"""Writing the whole store to a file, and putting it back."""

import contextlib
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO

from redis.exceptions import RedisError

from agent.errors import Conflict, InvalidInput
from agent.service.context import open_service
from agent.service.fetching import Progress
from agent.service.users import DEFAULT
from agent.service.views import View, iso
from agent.settings import Settings
from agent.store import health, restoring, snapshots
from agent.store.backup_file import Reader, Writer
from agent.store.database import connect

STANDARD_STREAM = Path("-")


@dataclass(frozen=True, slots=True)
class Backup(View):
    file: str
    created: str | None
    bytes: int
    users: int
    feeds: int
    articles: int


async def write(settings: Settings, path: Path, replace: bool, progress: Progress) -> Backup:
    """An earlier backup of the same store is replaced. Any other file is kept, unless `replace`."""
    async with connect(settings, rescue=True) as db:
        store, created = await db.setting("id"), iso(time.time())
        expected, census = (await health.totals(db)).articles, snapshots.Census()
        try:
            with _file_errors("write", path), _target(path, store, replace) as file:
                writer = Writer(file, {"newsieve": version("newsieve"), "created": created, "store": store})
                async with contextlib.aclosing(snapshots.read(db)) as batches:
                    async for parts in batches:
                        writer.write(parts)
                        progress(min(census.take(parts), expected), expected)
                size = writer.finish(census.counts())
                file.flush()
        finally:
            with contextlib.suppress(RedisError):  # the next tidy job does it, then
                await snapshots.clear(db)
    return Backup(str(path), created, size, **census.counts())


async def restore(settings: Settings, path: Path, replace: bool, checked: Progress, restored: Progress) -> Backup:
    """Check the whole file, then make the store what it was. A store in use is kept, unless `replace`."""
    with _file_errors("read", path), _source(path) as file:
        size, reader = file.seek(0, os.SEEK_END), Reader(file, "The input" if path == STANDARD_STREAM else str(path))
        reader.verify(lambda done: checked(done, size))
        async with open_service(settings) as service:
            parts = reader.parts(lambda done: restored(done, size))
            await restoring.restore(service.db, await service.presence(), parts, DEFAULT, replace)
    return Backup(str(path), reader.header.get("created"), size, **reader.counts)


@contextlib.contextmanager
def _source(path: Path) -> Iterator[BinaryIO]:
    """It is read twice, so what comes through a pipe is kept in a file that has no name."""
    with contextlib.nullcontext(sys.stdin.buffer) if path == STANDARD_STREAM else path.open("rb") as file:
        if file.seekable():
            yield file
        else:
            with tempfile.TemporaryFile() as copy:
                shutil.copyfileobj(file, copy)
                yield copy


def _target(path: Path, store: str, replace: bool) -> contextlib.AbstractContextManager[BinaryIO]:
    if path == STANDARD_STREAM:
        return contextlib.nullcontext(sys.stdout.buffer)
    if path.exists() and not path.is_file():
        raise InvalidInput(f"{path} is not a plain file. Name a file to write, or - for standard output.")
    if path.exists() and path.stat().st_size and not replace and not _is_backup_of(store, path):
        raise Conflict(f"{path} exists, and is not a backup of this store. Choose another name, or add --force.")
    return _atomically(path)


def _is_backup_of(store: str, path: Path) -> bool:
    with contextlib.suppress(InvalidInput), path.open("rb") as file:
        return bool(store) and Reader(file, str(path)).header.get("store") == store
    return False


@contextlib.contextmanager
def _atomically(path: Path) -> Iterator[BinaryIO]:
    """The file, which only its owner can read, gets its name once it is whole and on disk."""
    path = path.resolve()
    handle, partial = tempfile.mkstemp(".partial", f".{path.name[:50]}.", path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            os.fsync(handle)
        Path(partial).replace(path)
    finally:
        Path(partial).unlink(missing_ok=True)
    with contextlib.suppress(OSError), contextlib.ExitStack() as stack:  # not every file system can sync a folder
        stack.callback(os.close, folder := os.open(path.parent, os.O_RDONLY))
        os.fsync(folder)


@contextlib.contextmanager
def _file_errors(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InvalidInput(f"Cannot {verb} {path}: {error.strerror or error}.") from None
