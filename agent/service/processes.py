"""What each running daemon and worker says of itself."""

import os
import socket
import time
from collections.abc import Mapping
from dataclasses import dataclass

from agent.service.context import Service
from agent.service.views import View
from agent.store import presence


@dataclass(frozen=True, slots=True)
class Process(View):
    """`jobs` counts those that it has done, by kind."""

    TIMES = ("started",)

    role: str
    host: str
    pid: int
    started: float
    resident_bytes: int
    cpu_seconds: float
    jobs: dict[str, int]


def this_one(role: str, jobs: Mapping[str, int]) -> Process:
    import psutil

    own = psutil.Process()
    usage = own.memory_info().rss, round(time.process_time(), 2)
    return Process(role, socket.gethostname(), os.getpid(), own.create_time(), *usage, dict(jobs))


async def every(service: Service) -> list[Process]:
    """Those that answer within a second, on any machine, oldest first."""
    return sorted((Process(**each) for each in await presence.roll_call(service.db)), key=lambda each: each.started)
