import datetime as dt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from e1brief.pipeline.notes.times import note_time
from e1brief.schemas.settings import Settings

SHANGHAI = Settings(timezone="Asia/Shanghai")
SEEN = dt.datetime(2026, 10, 1, tzinfo=dt.UTC)
MODIFIED = dt.datetime(2026, 11, 1, tzinfo=dt.UTC)


def timed(name, stamp=None, first_seen=SEEN):
    time, source = note_time(f"inbox/jay/{name}", stamp, SHANGHAI, first_seen=first_seen, modified=MODIFIED)
    return time.isoformat().removesuffix("+08:00"), source


@pytest.mark.parametrize(
    ("name", "time"),
    [
        ("2026-09-16T0937-radar.md", "09:37:00"),
        ("2026-09-16-0950-read.md", "09:50:00"),
        ("2026-09-16-0900-daily-2026-09-15.md", "09:00:00"),
        ("2026-09-16T093712-feed.md", "09:37:12"),
        ("2026-09-16T09-37-radar.md", "09:37:00"),
        ("Radar 2026-09-16 09.37.MD", "09:37:00"),
        ("20260916_0937.txt", "09:37:00"),
        ("２０２６-０９-１６T０９：３７ 笔记.md", "09:37:00"),
        ("2026-09-16T0137Z-feed.md", "09:37:00"),
        ("2026/09/16/0937-radar.md", "09:37:00"),
    ],
)
def test_a_time_in_the_name_comes_before_the_front_matter(name, time):
    assert timed(name, "2026-01-01 01:00") == (f"2026-09-16T{time}", "name")


@pytest.mark.parametrize(
    "stamp",
    [
        "2026-09-16 23:10",
        "2026-09-16T15:10:00Z",
        "2026-09-16T15:10:00.250+00:00",
        "2026-09-16 11:10 -0400",
        "2026-09-16 20:40 UTC+5:30",
        "2026/9/16 11:10 PM",
        "2026年9月16日 23：10",
        "Wed, 16 Sep 2026 15:10:00 GMT",
        "23:10",
    ],
)
def test_a_time_in_the_front_matter_comes_before_the_date_alone(stamp):
    assert timed("2026-09-16-radar.md", stamp) == ("2026-09-16T23:10:00", "front_matter")


@pytest.mark.parametrize(
    ("name", "stamp"),
    [
        ("2026-09-16-radar.md", None),
        ("2026-09-16-radar.md", "2026-09-10"),
        ("2026-09-16-2301.12345-read.md", None),
        ("2026-09-16-2301-12345.md", None),
        ("2026-09-16-1000x-faster.md", None),
        ("2026-09-16-10-papers.md", None),
        ("2026-09-16T2561-radar.md", None),
        ("2026-09-16/radar.md", None),
        ("radar.md", "2026-09-16"),
        ("2026-13-45-radar.md", "2026-09-16"),
    ],
)
def test_a_date_alone_puts_the_note_in_that_dates_brief(name, stamp):
    assert timed(name, stamp) == ("2026-09-16T22:00:00", "date")


def test_without_a_date_the_ledger_decides_and_the_mtime_comes_last():
    assert timed("radar.md", "soon") == ("2026-10-01T08:00:00", "first_seen")
    assert timed("radar.md", "23:10", first_seen=None) == ("2026-11-01T08:00:00", "mtime")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.from_regex(r"(2026-09-16|16 Sep [0-9]{1,5})?[-T :+Z0-9]{0,18}", fullmatch=True) | st.text())
def test_any_name_and_stamp_give_a_time_with_a_zone(text):
    assert note_time(text, text, SHANGHAI, first_seen=None, modified=MODIFIED)[0].tzinfo
