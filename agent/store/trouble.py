"""What is wrong with a Redis server, in words: a refusal that it has given, or a setting that risks data."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from redis import exceptions

from agent.store.server import PrivateServer

OLDEST_REDIS = 7
CANNOT_SAVE = "Redis cannot write to its disk, which may be full, so nothing more can be stored. Its log says why."
_REFUSALS = {
    "OOM": "Redis is at its memory limit, so nothing more can be stored. Raise its maxmemory.",
    "MISCONF": CANNOT_SAVE,
    "NOREPLICAS": "Redis is refusing writes: the private one's disk is full, or your own lacks the replicas it wants.",
    "READONLY": "This Redis is a read-only replica. Give NEWSIEVE_REDIS_URL the address of its primary.",
    "LOADING": "Redis is still loading its data.",
    "BUSY": "Redis is busy with a long script.",
}
_SILENCE = (exceptions.ConnectionError, exceptions.TimeoutError, OSError)


@dataclass
class Risks:
    """Sentences about a server: why it must not be used, how it loses data, and what could be better."""

    refusals: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)


def is_outage(error: BaseException) -> bool:
    """Whether the server is at fault, so that the same command may work later."""
    return isinstance(error, _SILENCE) or _code(error) in _REFUSALS


def explain(error: Exception, server: PrivateServer | None = None) -> str:
    if isinstance(error, exceptions.AuthenticationError):
        return "Redis refused the user name or password in NEWSIEVE_REDIS_URL."
    if not is_outage(error):
        return f"Redis refused a command: {error}"
    own = server and (server.disk_full if _code(error) == "NOREPLICAS" else server.disk_trouble() or server.failure())
    return own or _REFUSALS.get(_code(error)) or f"Redis is not answering: {error}"


def risks_of(info: Mapping[str, Any]) -> Risks:
    """Judge by INFO, since hosted servers disable CONFIG."""
    risks, version, policy = Risks(), str(info.get("redis_version", "")), info.get("maxmemory_policy", "")
    if not version:
        risks.advice.append("Redis does not allow INFO, so nothing shows whether it persists its data or evicts it.")
    if version and int(version.partition(".")[0]) < OLDEST_REDIS:
        risks.refusals.append(f"This is Redis {version}, and newsieve needs Redis {OLDEST_REDIS} or later, or Valkey.")
    if info.get("cluster_enabled"):
        risks.refusals.append("This Redis is in cluster mode, which newsieve cannot use. Give it a single server.")

    fix = f"(maxmemory-policy is {policy}). Set maxmemory-policy to noeviction."
    if policy.startswith("allkeys") and info.get("maxmemory"):
        risks.refusals.append(f"This Redis would evict articles and feedback when its memory is full {fix}")
    elif policy.startswith("allkeys"):
        risks.warnings.append(f"This Redis would evict articles and feedback if it were given a memory limit {fix}")
    elif policy.startswith("volatile") and info.get("maxmemory"):
        risks.advice.append(f"This Redis would evict browser sessions and sign-in limits when its memory is full {fix}")

    if info.get("aof_enabled") == 0:
        risks.warnings.append(
            "This Redis does not persist each change: a restart loses all that is not in a snapshot. "
            "Set appendonly to yes and appendfsync to always."
        )
    elif (fsync := info.get("appendfsync", "always")) != "always":
        risks.advice.append(f"A crash of Redis can lose the latest changes: appendfsync is {fsync}. Set it to always.")
    return risks


def ailments(info: Mapping[str, Any]) -> list[str]:
    """What is wrong just now, by INFO."""
    limit = info.get("maxmemory") or math.inf
    checks = {
        "Redis is at or near its memory limit. Raise its maxmemory.": info.get("used_memory", 0) > 0.9 * limit,
        CANNOT_SAVE: info.get("aof_last_write_status") == "err" or info.get("rdb_last_bgsave_status") == "err",
        "Redis could not compact its append-only file. Its disk may be too small; its log says why.": (
            info.get("aof_last_bgrewrite_status") == "err"
        ),
        _REFUSALS["READONLY"]: info.get("role") == "slave",
    }
    return [sentence for sentence, applies in checks.items() if applies]


def _code(error: BaseException) -> str:
    return getattr(error, "status_code", None) or ""
