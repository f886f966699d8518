"""When to poll next. Pure: the time is an argument."""

import random
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from agent.crawl.dates import parse_date
from agent.crawl.source import PollState

HOUR = 3600.0
DAY = 24 * HOUR

_MAX_AGE = re.compile(r"(?<![\w-])max-age\s*=\s*\"?(\d{1,10})", re.IGNORECASE)
_POLLS_AN_ENTRY = 4
_QUIET_SHARE = 1 / 24  # a feed that has been quiet for a day is polled hourly
_QUIETEST = 6 * HOUR


@dataclass(frozen=True)
class Schedule:
    """The least and most seconds between two polls of a source."""

    shortest: float
    longest: float

    def after_success(self, state: PollState, now: float, fresh_for: float = 0) -> PollState:
        """Follow the feed's pace, slow down as it stays quiet, and come no sooner than it asks."""
        pace = max((state.gap or HOUR) / _POLLS_AN_ENTRY, (now - (state.posted or now)) * _QUIET_SHARE)
        wait = max(min(pace, _QUIETEST), fresh_for, state.ttl) if state.digest else self.shortest
        return replace(state, checked=now, next_poll=now + self._spread(wait), failures=0, error="", gone=False)

    def after_failure(self, state: PollState, now: float, error: str, not_before: float = 0) -> PollState:
        """Double the wait with each failure in a row, and never give up."""
        wait = self._spread(self.shortest * 2 ** min(state.failures, 30))
        return replace(
            state, checked=now, next_poll=max(now + wait, not_before), failures=state.failures + 1, error=error
        )

    def postponed(self, state: PollState, now: float, reason: str, not_before: float) -> PollState:
        """The host could not be asked, which is no failure of this source."""
        return replace(state, next_poll=max(now, not_before) + self.shortest * random.uniform(0.1, 1), error=reason)

    def _spread(self, wait: float) -> float:
        """Clamp and add jitter, so that feeds added together drift apart."""
        most = min(max(wait, self.shortest) * 1.2, self.longest)
        return random.uniform(max(most / 1.2, min(self.shortest, most)), most)


def usual_gap(dates: Iterable[float | None], now: float) -> float:
    """The mean time between the ten latest entries, or 0 if they do not tell."""
    latest = sorted({date for date in dates if date is not None and date <= now})[-10:]
    return (latest[-1] - latest[0]) / (len(latest) - 1) if len(latest) > 1 else 0


def freshness(headers: Mapping[str, str], now: float) -> float:
    """For how many seconds the server says that its answer holds."""
    if found := _MAX_AGE.search(headers.get("Cache-Control", "")):
        return float(found[1])
    return _seconds_until(headers.get("Expires", ""), headers, now)


def retry_time(headers: Mapping[str, str], now: float) -> float:
    """The time that Retry-After names, a day away at most, or 0."""
    value = headers.get("Retry-After", "").strip()
    seconds = float(value) if value.isdecimal() else _seconds_until(value, headers, now)
    return now + min(seconds, DAY) if seconds else 0


def _seconds_until(date: str, headers: Mapping[str, str], now: float) -> float:
    """By the server's own clock, which may be wrong."""
    then = parse_date(date)
    return max(then - (parse_date(headers.get("Date", "")) or now), 0) if then else 0
