from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.crawl.dates import parse_date


@pytest.mark.parametrize(
    "written",
    [
        "Tue, 05 Mar 2024 15:04:00 GMT",
        "Tue, 05 Mar 24 07:04 PST",
        "5 March 2024 16:04:00 BST",
        "Wed, 06 Mar 2024 01:04:00 AEST",
        "Tue, 05 Mar 2024 20:34:00 +05:30",
        "Tue, 05 Mar 2024 17:04:00 GMT+2",
        "TUE,05 MAR 2024 11:34:00 -0330 (NST)",
        "Tuesday, March 5th, 2024 at 10:04 AM EST",
        "Mar 5, 2024 3:04pm",
        "Tue Mar 05 15:04:00 +0000 2024",
        "Tue Mar  5 15:04:00 2024",
        "Tuesday, 05-Mar-24 15:04:00 GMT",
        "Di, 05 Mär 2024 16:04:00 MEZ",
        "mar., 05 mars 2024 16:04:00 +0100",
        "2024-03-05T15:04:00.000Z",
        "2024-03-05t16:04:00+01",
        "2024-03-05 10:04:00 EST",
        "2024/3/5 15:04",
        "2024年3月5日 15:04",
        "05.03.2024 15:04",
        "1709651040",
    ],
)
def test_one_moment_in_many_spellings(written):
    assert parse_date(written) == datetime(2024, 3, 5, 15, 4, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "written", ["", "soon", "31 Feb 2024", "01/02/2024", "0001-01-01T00:00:00Z", "Thu, 01 Jan 1970 00:00:00 GMT"]
)
def test_nonsense_placeholders_and_ambiguity_give_no_date(written):
    assert parse_date(written) is None


def test_slashes_are_read_where_only_one_order_fits():
    assert parse_date("25/12/2023") == parse_date("12/25/2023") == datetime(2023, 12, 25, tzinfo=UTC).timestamp()


@settings(derandomize=True, max_examples=100)
@given(st.integers(10**6, 4 * 10**9), st.integers(-48, 56))
def test_agrees_with_the_standard_library(seconds, quarters):
    moment = datetime.fromtimestamp(seconds, timezone(timedelta(minutes=15 * quarters)))
    assert parse_date(format_datetime(moment)) == parse_date(moment.isoformat()) == seconds
