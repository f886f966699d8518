import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.crawl.schedule import DAY, HOUR, Schedule, freshness, retry_time, usual_gap
from agent.crawl.source import PollState

NOW = 1_709_640_000
SCHEDULE = Schedule(600, DAY)


def wait(fresh_for=0, **state):
    return SCHEDULE.after_success(PollState(digest="d", **{"posted": NOW} | state), NOW, fresh_for).next_poll - NOW


def test_the_interval_follows_the_pace():
    assert 600 <= wait(gap=60) <= 720
    assert HOUR <= wait(gap=4 * HOUR) <= 1.2 * HOUR
    assert 2 * HOUR <= wait(gap=60, posted=NOW - 2 * DAY) <= 2.4 * HOUR
    assert 6 * HOUR <= wait(gap=300 * DAY) <= 7.2 * HOUR


def test_cache_hints_lengthen_it_up_to_the_limit():
    assert 3 * HOUR <= wait(gap=60, ttl=3 * HOUR) <= 3.6 * HOUR
    assert DAY / 1.2 <= wait(365 * DAY, gap=60) <= DAY


def test_failures_back_off_with_jitter_and_never_stop():
    waits = [SCHEDULE.after_failure(PollState(failures=n), NOW, "x").next_poll - NOW for n in (0, 1, 2, 5000, 5000)]
    assert 600 <= waits[0] < 1200 <= waits[1] < 2400 <= waits[2] < waits[3] <= DAY
    assert waits[3] != waits[4]


def test_future_and_missing_dates_do_not_set_the_pace():
    assert usual_gap([NOW - 200, None, NOW + DAY, NOW, NOW - 100], NOW) == 100
    assert usual_gap([None, NOW], NOW) == 0


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Cache-Control": "s-maxage=9, max-age=1800", "Expires": "5 Mar 2030"}, 1800),
        ({"Expires": "Mon, 01 Jan 2001 01:00:00 GMT", "Date": "Mon, 01 Jan 2001 00:00:00 GMT"}, HOUR),
        ({"Expires": "-1"}, 0),
    ],
)
def test_freshness(headers, seconds):
    assert freshness(headers, NOW) == seconds


@pytest.mark.parametrize(
    ("value", "until"),
    [("90", NOW + 90), ("Tue, 05 Mar 2024 13:00:00 GMT", NOW + HOUR), ("9" * 400, NOW + DAY), ("x", 0)],
)
def test_retry_after(value, until):
    assert retry_time({"Retry-After": value}, NOW) == until


@settings(derandomize=True, max_examples=100)
@given(*[st.floats(0, 1e9)] * 3)
def test_the_settings_always_bound_the_interval(gap, ttl, quiet):
    assert 599.9 <= wait(gap=gap, ttl=ttl, posted=NOW - quiet) <= DAY + 0.1
