"""Keeps the private Redis running while anyone uses it, and stops it soon after.

This file is run as a script in the server's folder, apart from the command that needed the server. Three file
locks, which the system frees when their holder dies, say who is alive: every client shares one, the keeper holds
one, and Redis itself inherits the third, so two servers can never open one folder.
"""

import contextlib
import fcntl
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from typing import BinaryIO

CLIENTS, KEEPER, SERVER = "clients.lock", "keeper.lock", "server.lock"
SOCKET, LOG, PID, FAILED = "redis.sock", "redis.log", "../redis.pid", "failed"
LINGER_SECONDS, RETRY_SECONDS, STOP_SECONDS, TICK_SECONDS = 8, 3, 60, 0.25
RESERVE_BYTES = 32 * 2**20
HERE = Path()

# With `everysec`, a crash can lose writes that were acknowledged.
OPTIONS = {
    "port": "0",
    "unixsocket": SOCKET,
    "unixsocketperm": "700",
    "pidfile": PID,
    "appendonly": "yes",
    "appendfsync": "always",
    "save": "",
    "busy-reply-threshold": "60000",  # clients wait for a long script, where they would fail after 5 s
    "loglevel": "warning",
}
# Redis exits if it cannot write. Wanting a replica that it lacks, it refuses writes instead, and still serves reads.
REFUSE_WRITES = "min-replicas-to-write"


def try_lock(path: Path, patience: float = 0, mode: int = fcntl.LOCK_EX) -> BinaryIO | None:
    """Return the locked file, or None if somebody holds it. `patience` outlasts those who are only looking."""
    file, deadline = path.open("r+b"), time.monotonic() + patience  # never made here: its folder may be going
    while True:
        try:
            fcntl.flock(file, mode | fcntl.LOCK_NB)
            return file
        except BlockingIOError:
            if time.monotonic() >= deadline:
                file.close()
                return None
            time.sleep(0.005)


def is_held(path: Path) -> bool:
    """Whether the keeper or the server holds its lock."""
    if free := try_lock(path, mode=fcntl.LOCK_SH):
        free.close()
    return not free


def disk_is_full(folder: Path) -> bool:
    disk = shutil.disk_usage(folder)
    return disk.free < min(RESERVE_BYTES, disk.total / 20)


def stop_server(folder: Path) -> None:
    """Stop Redis and wait until it has let go of the folder. Call this while holding the clients' lock."""
    deadline = time.monotonic() + STOP_SECONDS
    while is_held(folder / SERVER) and time.monotonic() < deadline:
        _tell(folder, "SHUTDOWN NOSAVE")  # the append-only file has everything
        time.sleep(0.01)


class Keeper:
    """It works in the current folder, so one that is moved or replaced is never mistaken for another."""

    def __init__(self, program: str) -> None:
        self.program = program
        self._server: subprocess.Popen[bytes] | None = None
        self._exits = 0  # with an error, since it last answered
        self._next_start = 0.0
        self._refusing: bool | None = None

    def keep(self) -> None:
        if not (duty := try_lock(HERE / KEEPER, patience=0.2)):
            return
        last_used, seen = time.monotonic(), 0
        try:
            while True:
                unused = try_lock(HERE / CLIENTS)
                visit = (HERE / CLIENTS).stat().st_mtime_ns  # a short command can come and go between two looks
                if not unused or visit != seen:
                    last_used, seen = time.monotonic(), visit
                with unused or contextlib.nullcontext():
                    if unused and (time.monotonic() - last_used > LINGER_SECONDS or not is_held(HERE / SERVER)):
                        stop_server(HERE)
                        (HERE / FAILED).unlink(missing_ok=True)
                        duty.close()
                        return
                self._tend(wanted=not unused)
                time.sleep(TICK_SECONDS)
        except FileNotFoundError:  # the folder was deleted
            if self._server:
                self._server.kill()

    def _tend(self, wanted: bool) -> None:
        full = disk_is_full(HERE)
        if self._server and (status := self._server.poll()) is not None:
            self._server = None
            self._exits += status > 0
            if status > 0 and self._exits > 1:
                self._fail()
        elif self._exits and _tell(HERE, "PING"):
            self._exits = 0
        if wanted and time.monotonic() >= self._next_start and (lock := try_lock(HERE / SERVER)):
            with lock:
                self._start(lock, full)
        elif full != self._refusing and _tell(HERE, f"CONFIG SET {REFUSE_WRITES} {int(full)}"):
            self._refusing = full

    def _start(self, lock: BinaryIO, full: bool) -> None:
        options = OPTIONS | {REFUSE_WRITES: str(int(full))}
        call = [self.program, *(word for name, value in options.items() for word in (f"--{name}", value))]
        for stale in FAILED, PID:
            (HERE / stale).unlink(missing_ok=True)
        self._refusing = full
        try:
            with (HERE / LOG).open("ab") as log:
                if log.tell() > 2**20:
                    log.truncate(0)
                plain = os.environ | {"LC_ALL": "C"}  # newer servers refuse a locale that is not installed
                self._server = subprocess.Popen(call, stdout=log, stderr=log, pass_fds=[lock.fileno()], env=plain)
        except OSError as error:
            self._fail(f"{self.program}: {error.strerror}")

    def _fail(self, cause: str = "") -> None:
        self._next_start = time.monotonic() + RETRY_SECONDS
        with contextlib.suppress(OSError):
            (HERE / FAILED).write_text(cause)


def _tell(folder: Path, command: str) -> bool:
    with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(1)
        connection.connect(str(folder / SOCKET))
        connection.sendall(f"{command}\r\n".encode())
        return connection.recv(100).startswith(b"+")
    return False


if __name__ == "__main__":
    Keeper(sys.argv[1]).keep()
