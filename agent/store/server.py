"""A client's hold on the private Redis: a durable server on a unix socket, in a folder only its owner can enter."""

import fcntl
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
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
    """While this context is open, the keeper leaves the server running."""

    def __init__(self, data_dir: Path) -> None:
        self.folder = data_dir / "redis"
        self._stack = ExitStack()
        self._keeper: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        try:
            self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.folder.mkdir(mode=0o700, exist_ok=True)
            self.folder.chmod(0o700)
            fcntl.flock(self._stack.enter_context((self.folder / keeper.CLIENTS).open("ab")), fcntl.LOCK_SH)
        except OSError as error:
            message = f"Cannot use {self.folder.parent} for the store: {error.strerror}. Set NEWSIEVE_DATA_DIR."
            raise StoreError(message) from None
        socket = self.folder / keeper.SOCKET
        if len(os.fsencode(socket)) > MAX_SOCKET_PATH:
            shortcut = Path(self._stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp")), "redis")
            shortcut.symlink_to(self.folder)
            socket = shortcut / keeper.SOCKET
        self.url = f"unix://{quote(str(socket))}"
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def ensure_kept(self) -> None:
        """Start a keeper if there is none; it starts Redis if there is none."""
        if (self._keeper and self._keeper.poll() is None) or keeper.is_held(self.folder / keeper.KEEPER):
            return
        (self.folder / keeper.FAILED).unlink(missing_ok=True)
        call = [sys.executable, "-I", "-S", keeper.__file__, find_program(), str(self.folder)]
        nothing = subprocess.DEVNULL
        self._keeper = subprocess.Popen(call, stdin=nothing, stdout=nothing, stderr=nothing, start_new_session=True)

    def failure(self) -> str:
        """What Redis last logged, if it has given up since this was last asked."""
        marker = self.folder / keeper.FAILED
        if not marker.exists():
            return ""
        marker.unlink(missing_ok=True)
        lines = (self.folder / keeper.LOG).read_text(errors="replace").strip().splitlines()
        return " ".join(line.partition(" # ")[2] or line for line in lines[-2:])

    def stop_if_unused(self) -> None:
        """Stop the server now instead of in a few seconds. Call this after leaving the context."""
        if self.folder.exists() and (unused := keeper.try_lock(self.folder / keeper.CLIENTS)):
            with unused:
                keeper.stop_server(self.folder)


def find_program() -> str:
    if program := shutil.which("redis-server") or shutil.which("valkey-server"):
        return str(Path(program).absolute())
    usual = f"{os.environ.get('PATH', '')}{os.pathsep}{os.defpath}"
    fix = next((line for tool, line in INSTALLERS.items() if shutil.which(tool, path=usual)), INSTALLERS["apt-get"])
    raise StoreError(f"There is no redis-server or valkey-server on PATH. Install one with: {fix}")
