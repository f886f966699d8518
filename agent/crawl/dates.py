"""Dates as publishers write them."""

import re
from datetime import UTC, datetime


def _table(text: str) -> dict[str, str]:
    """Read rows of "value: key key ..." into a look-up by key."""
    rows = (row.split(":") for row in text.split(";"))
    return {key: value.strip() for value, keys in rows for key in keys.split()}


# Hours east of UTC. Where a name has two meanings, RFC 822's or else the commoner in feeds wins.
_ZONES = _table("""
    -10: hst; -9: akst; -8: pst akdt; -7: mst pdt; -6: cst mdt; -5: est cdt cot pet; -4: ast edt clt;
    -3.5: nst; -3: adt brt art clst; -2.5: ndt; -2: brst; 1: bst cet mez met west wat;
    2: cest mesz mest eet sast cat; 3: eest msk eat trt idt; 4: msd gst; 5: pkt; 5.5: ist; 5.75: npt; 7: wib ict;
    8: awst hkt sgt pht myt wita; 9: jst kst; 9.5: acst; 10: aest; 10.5: acdt; 11: aedt; 12: nzst; 13: nzdt""")
# By their first four or three letters, in English and the larger European languages.
_MONTHS = _table("""
    1: jan jän ene gen янв; 2: feb fév fev фев; 3: mar mär mrz mrt maa мар; 4: apr avr abr апр;
    5: may mai mag mei maj мая май; 6: jun juin giu июн; 7: jul juil lug июл; 8: aug aoû aou ago авг;
    9: sep set сен; 10: oct okt ott out окт; 11: nov ноя; 12: dec déc dez dic дек""")

_YEAR_FIRST = re.compile(r"(?P<year>\d{4}) ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?(?P<day>\d\d?)")
_DAY_FIRST = re.compile(
    r"(?<![\d:])(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[ -]?(?:de |of )?(?P<month>[^\W\d]{3,})\.?,?[ -]?(?:de )?"
    r"(?P<year>\d{4}|\d\d)(?![\d:])"
)
_MONTH_FIRST = re.compile(r"(?P<month>[^\W\d]{3,})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?\b.*?(?<![\d+-])(?P<year>\d{4})\b")
_NUMBERS = re.compile(r"(?P<day>\d\d?)(?P<mark>[./-])(?P<month>\d\d?)[./-](?P<year>\d{4})")
_CLOCK = re.compile(r"(\d\d?):(\d\d?)(?::(\d\d?)(?:[.,]\d+)?)? ?(?:([ap])\.?m\b\.?)?")
_OFFSET = re.compile(r"([+-])(\d\d?):?(\d\d)?(?!\d)")
_EARLIEST = datetime(1000, 1, 1, tzinfo=UTC).timestamp()
_LATEST = datetime(9999, 1, 1, tzinfo=UTC).timestamp()


def parse_date(text: str) -> float | None:
    """Seconds since the epoch, or None for what is no date, is ambiguous, or is a placeholder such as 1970-01-01.

    A time with no zone is taken as UTC.
    """
    text = " ".join(text[:200].split())
    try:
        moment = _read(text) if text else None
    except (ValueError, OverflowError):
        return None
    return moment if moment and _EARLIEST < moment < _LATEST else None


def _read(text: str) -> float | None:
    if text.isdecimal() and len(text) in (10, 13):
        return float(text[:10])
    try:
        exact = datetime.fromisoformat(text)
    except ValueError:
        return _read_loosely(text.lower())
    return exact.replace(tzinfo=exact.tzinfo or UTC).timestamp()


def _read_loosely(text: str) -> float | None:
    day = _day(text)
    if day is None:
        return None
    clock = _CLOCK.search(text)
    if clock is None:
        return day.timestamp()
    hour = int(clock[1]) if not clock[4] else int(clock[1]) % 12 + 12 * (clock[4] == "p")
    return day.timestamp() + hour * 3600 + int(clock[2]) * 60 + int(clock[3] or 0) - _offset(text[clock.end() :])


def _day(text: str) -> datetime | None:
    for pattern in _YEAR_FIRST, _DAY_FIRST, _MONTH_FIRST, _NUMBERS:
        if not (found := pattern.search(text)):
            continue
        name = found["month"]
        if not (number := name if name.isdecimal() else _MONTHS.get(name[:4]) or _MONTHS.get(name[:3])):
            continue
        year, month, day = int(found["year"]), int(number), int(found["day"])
        if pattern is _NUMBERS and found["mark"] != ".":
            if month != day and max(month, day) <= 12:
                return None  # 01/02/2024 is two different days
            month, day = sorted((month, day))
        if len(found["year"]) == 2:
            year += 2000 if year < 70 else 1900
        return datetime(year, month, day, tzinfo=UTC)
    return None


def _offset(text: str) -> float:
    if found := _OFFSET.search(text):
        return int(found[1] + "1") * (int(found[2]) * 3600 + int(found[3] or 0) * 60)
    return next((float(_ZONES[word]) * 3600 for word in re.findall("[a-z]+", text) if word in _ZONES), 0)
