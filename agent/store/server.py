"""A client's hold on the private Redis: a durable server on a unix socket, in a folder only its owner can enter."""

import contextlib
import fcntl
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Self
from urllib.parse import quote

from agent.errors import StoreError
from agent.store import keeper

MAX_SOCKET_PATH = 103  # macOS allows 103 bytes, Linux 107
INSTALLERS = {
    "apt-get": "sudo apt-get install redis-server",
    "dnf": "sudo dnf install valkey",
    "pacman": "sudo pacman -S valkey",
    "apk": "sudo apk add redis",
    "zypper": "sudo zypper install redis",
    "brew": "brew install redis",
}


class PrivateServer:
    """While this context is open, the keeper leaves the server running.

    With `stop_after`, the last client to leave stops it at once instead of a few seconds later.
    """

    def __init__(self, data_dir: Path, stop_after: bool = False) -> None:
        self.data_dir, self.folder, self.stop_after = data_dir, data_dir / "redis", stop_after
        self.disk_full = f"The disk that holds {data_dir} is full, so nothing more can be stored. Free some space."
        self._keeper: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        with self._explained(), contextlib.ExitStack() as stack:
            self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.folder.mkdir(mode=0o700, exist_ok=True)
            if self.folder.stat().st_uid != os.geteuid():  # root would leave files there that the owner cannot write
                raise StoreError(f"The store in {self.data_dir} belongs to another user. Run newsieve as that user.")
            self.folder.chmod(0o700)
            reachable = self._short_path(stack)
            self.url = f"unix://{quote(os.fsencode(reachable / keeper.SOCKET))}"
            if self.stop_after:
                stack.callback(_stop_if_unused, reachable)
            for name in keeper.KEEPER, keeper.SERVER:
                (self.folder / name).touch()
            hold = stack.enter_context((self.folder / keeper.CLIENTS).open("ab"))
            fcntl.flock(hold, fcntl.LOCK_SH)
            os.utime(hold.fileno())
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def ensure_kept(self) -> None:
        """Start a keeper if there is none; it starts Redis if there is none."""
        with self._explained():
            if (self._keeper and self._keeper.poll() is None) or keeper.is_held(self.folder / keeper.KEEPER):
                return
            (self.folder / keeper.FAILED).unlink(missing_ok=True)
            call, nothing = [sys.executable, "-I", "-S", keeper.__file__, find_program()], subprocess.DEVNULL
            self._keeper = subprocess.Popen(
                call, cwd=self.folder, stdin=nothing, stdout=nothing, stderr=nothing, start_new_session=True
            )

    def disk_trouble(self) -> str:
        """A sentence if the disk is full, or else nothing."""
        with contextlib.suppress(OSError):
            if keeper.disk_is_full(self.folder) or self._failed_to_write():
                return self.disk_full
        return ""

    def failure(self) -> str:
        """A sentence if Redis has just given up, or else nothing."""
        try:
            cause, log = ((self.folder / name).read_text(errors="replace") for name in (keeper.FAILED, keeper.LOG))
        except OSError:
            return ""
        cause = cause or " ".join(line.partition(" # ")[2] or line for line in log.strip().splitlines()[-2:])
        return self.disk_trouble() or f"The private Redis cannot run (see {self.folder / keeper.LOG}): {cause}"

    def _failed_to_write(self) -> bool:
        """Whether Redis has just exited over a write that did not fit, which leaves the space before it free."""
        log = self.folder / keeper.LOG
        recent = time.time() - log.stat().st_mtime < keeper.RETRY_SECONDS
        return recent and b"AOF write error" in log.read_bytes()[-200:]

    def _short_path(self, stack: contextlib.ExitStack) -> Path:
        """A way to the folder that fits in a socket's address."""
        if len(quote(os.fsencode(self.folder / keeper.SOCKET))) <= MAX_SOCKET_PATH:
            return self.folder
        if sys.platform == "linux":  # nothing in /tmp for a crash to leave behind, or for a cleaner to remove
            stack.callback(os.close, handle := os.open(self.folder, os.O_RDONLY))
            return Path(f"/proc/self/fd/{handle}")
        shortcut = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp")), "redis")
        shortcut.symlink_to(self.folder)
        return shortcut

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            message = f"Cannot use {self.data_dir} for the store: {error.strerror}. Set NEWSIEVE_DATA_DIR."
            raise StoreError(message) from None


def find_program() -> str:
    if program := shutil.which("redis-server") or shutil.which("valkey-server"):
        return str(Path(program).absolute())
    usual = f"{os.environ.get('PATH', '')}{os.pathsep}{os.defpath}"
    fix = next((line for tool, line in INSTALLERS.items() if shutil.which(tool, path=usual)), INSTALLERS["apt-get"])
    raise StoreError(f"There is no redis-server or valkey-server on PATH. Install one with: {fix}")


def _stop_if_unused(folder: Path) -> None:
    with contextlib.suppress(FileNotFoundError):
        if unused := keeper.try_lock(folder / keeper.CLIENTS, patience=0.05):
            with unused:
                keeper.stop_server(folder)
