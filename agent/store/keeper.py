"""Keeps the private Redis running while anyone uses it, and stops it soon after.

This file is run as a script, apart from the command that needed the server. Three file locks, which the
system frees when their holder dies, say who is alive: every client shares one, the keeper holds one, and
Redis itself inherits the third, so two servers can never open one folder.
"""

import contextlib
import fcntl
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import BinaryIO

CLIENTS, KEEPER, SERVER = "clients.lock", "keeper.lock", "server.lock"
SOCKET, LOG, PID, FAILED = "redis.sock", "redis.log", "../redis.pid", "failed"
LINGER_SECONDS = 8
TICK_SECONDS = 0.5

# With `everysec`, a crash can lose writes that were acknowledged.
OPTIONS = {
    "port": "0",
    "unixsocket": SOCKET,
    "unixsocketperm": "700",
    "pidfile": PID,
    "appendonly": "yes",
    "appendfsync": "always",
    "save": "",
    "loglevel": "warning",
}


def try_lock(path: Path) -> BinaryIO | None:
    """Return the locked file, or None if somebody holds it."""
    file = path.open("ab")
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        return None
    return file


def is_held(path: Path) -> bool:
    if free := try_lock(path):
        free.close()
    return not free


def stop_server(folder: Path) -> None:
    """Stop Redis and wait until it has let go of the folder. Call this while holding the clients' lock."""
    deadline = time.monotonic() + 60
    asked = False
    while is_held(folder / SERVER) and time.monotonic() < deadline:
        with contextlib.suppress(OSError, ValueError):
            if not asked:
                os.kill(int((folder / PID).read_text()), signal.SIGTERM)
                asked = True
        time.sleep(0.01)


def keep(program: str, folder: Path) -> None:
    if not (duty := try_lock(folder / KEEPER)):
        return
    server: subprocess.Popen[bytes] | None = None
    last_used = time.monotonic()
    try:
        while True:
            if server and (server.poll() or 0) > 0:
                (folder / FAILED).touch()
            if unused := try_lock(folder / CLIENTS):
                with unused:
                    if time.monotonic() - last_used > LINGER_SECONDS or not is_held(folder / SERVER):
                        stop_server(folder)
                        duty.close()
                        return
            else:
                last_used = time.monotonic()
                server = _start_unless_running(program, folder) or server
            time.sleep(TICK_SECONDS)
    except FileNotFoundError:  # the folder was deleted
        if server:
            server.kill()


def _start_unless_running(program: str, folder: Path) -> subprocess.Popen[bytes] | None:
    if not (lock := try_lock(folder / SERVER)):
        return None
    options = [word for name, value in OPTIONS.items() for word in (f"--{name}", value)]
    with lock, (folder / LOG).open("ab") as log:
        if log.tell() > 2**20:
            log.truncate(0)
        return subprocess.Popen([program, *options], cwd=folder, stdout=log, stderr=log, pass_fds=[lock.fileno()])


if __name__ == "__main__":
    keep(sys.argv[1], Path(sys.argv[2]))
