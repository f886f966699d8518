"""Logs for a person to read, on standard error."""

import logging

from agent.cli.call import printable


class _Plain(logging.Formatter):
    """Feeds choose their own titles, so a message stays on its line and carries no control codes."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        return " ".join(printable(super().formatMessage(record)).splitlines())


def start(level: str) -> None:
    """Other libraries report only errors: at lower levels some log addresses, which may hold secrets."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Plain("%(asctime)s %(levelname)-7s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(level=logging.ERROR, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("agent").setLevel(level.upper())
