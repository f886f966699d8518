"""Stores on servers of their own, for tests that kill, fill or misconfigure the server."""

import contextlib
import signal

import psutil
import pytest

from tests.support.fleet import keeper_of, redis_of
from tests.support.processes import redis_server


@pytest.fixture
def data_dir(tmp_path):
    """A folder for a private server, which does not linger after the test."""
    yield (folder := tmp_path / "data")
    for process in filter(None, (keeper_of(folder), redis_of(folder))):
        with contextlib.suppress(psutil.NoSuchProcess):
            process.send_signal(signal.SIGKILL)


@pytest.fixture
def own_redis(tmp_path):
    """Starts a Redis with the given options, and returns its URL."""
    with contextlib.ExitStack() as stack:
        yield lambda *options: stack.enter_context(redis_server(tmp_path, "--save", "", *options))
