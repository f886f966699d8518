"""How pages spell times, sizes and counts."""

import re
import time
from collections.abc import Callable
from datetime import date
from itertools import count
from typing import Any

from agent.plurals import counted
from agent.service.views import iso

MINUTE, HOUR, DAY = 60, 3600, 86400
HUES = 10

_COMMAND_HINT = re.compile(r" (?:See|Ids are in the first column of): newsieve [a-z ]+$")


def relative(moment: float) -> str:
    """Such as "5 min ago" or "in 2 h", and a date past a week."""
    ahead = moment - time.time()
    span = abs(ahead)
    if span < MINUTE:
        return "in a moment" if ahead > 5 else "just now"
    if span >= 7 * DAY:
        return day(moment, with_year=span > 300 * DAY)
    size, unit = (MINUTE, "min") if span < HOUR else (HOUR, "h") if span < DAY else (DAY, "d")
    return f"in {span // size:.0f} {unit}" if ahead > 0 else f"{span // size:.0f} {unit} ago"


def day(moment: float | date, with_year: bool = False) -> str:
    when = moment.timetuple() if isinstance(moment, date) else time.localtime(moment)
    return f"{when.tm_mday} {time.strftime('%b', when)}" + (f" {when.tm_year}" if with_year else "")


def today(moment: float) -> str:
    when = time.localtime(moment)
    return time.strftime(f"%A {when.tm_mday} %B", when)


def axis_top(highest: int) -> int:
    """The least round, even number that a plot's tallest column fits under."""
    tops = (step * 10**power for power in count() for step in (2, 4, 6, 8, 10))
    return next(top for top in tops if top >= highest)


def size(length: int) -> str:
    return f"{length / 1e6:,.1f} MB" if length >= 100_000 else f"{max(1, round(length / 1e3))} kB"


def host(url: str) -> str:
    """Of an http or https address, without any user name."""
    return re.split("[/?#]", url.partition("://")[2])[0].rpartition("@")[2].removeprefix("www.")


def hue(shelf: str) -> str:
    """The class that gives a category its colour."""
    return f"hue{int(shelf) % HUES}" if shelf.isdigit() else "plain"


def for_browser(message: object) -> str:
    """An error's message without its pointer to the command line."""
    return _COMMAND_HINT.sub("", str(message))


FILTERS: dict[str, Callable[..., Any]] = {
    **{each.__name__: each for each in (relative, day, today, axis_top, counted, size, host, hue, for_browser)},
    "iso": iso,
    "number": "{:,}".format,
    "percent": "{:.0%}".format,
}
