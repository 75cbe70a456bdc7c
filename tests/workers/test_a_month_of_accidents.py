"""Set MONTH_SEEDS, as in `MONTH_SEEDS="4 5 6"`, to try other months."""

import os
from collections import Counter

import pytest

from e1brief.workers.jobs.runner import drain
from e1brief.workers.service import once
from tests.support.month import ACCIDENTS, DAY, KNOWN, Month

DAYS = 30
CALM_DAYS = 6
"""At the end, so that every accident is over."""


@pytest.fixture(autouse=True)
def _stages_in_this_process(monkeypatch):
    """`run` forks a child to outlive a deadly note. Each child would compile every pattern anew."""

    def take_notes(runtime):
        once.scan_until_settled(runtime, grace=True)
        drain(runtime, on_notes=True)

    monkeypatch.setattr(once, "_take_notes", take_notes)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [int(seed) for seed in os.environ.get("MONTH_SEEDS", "1 2").split()])
def test_every_story_is_told_once_or_accounted_for_and_the_users_text_stays(tmp_path, clock, seed):
    month = Month(tmp_path, clock, seed)
    dates = [str(month.day + number * DAY) for number in range(DAYS)]
    plan = [[] for _ in dates]
    for accident in 2 * ACCIDENTS:
        plan[month.chance.randrange(1, DAYS - CALM_DAYS)].append(accident)
    for accidents in plan:
        month.live(accidents)
    (tmp_path / "diary.txt").write_text("\n".join(month.diary), encoding="utf-8")

    by_date = month.read_briefs()
    assert {date: len(found) for date, found in by_date.items()} == dict.fromkeys(dates, 1)
    briefs = [brief for (brief,) in by_date.values()]
    assert {(brief["language"], brief["window"]["end"][10:]) for brief in briefs} == {
        ("en", "T20:00:00-01:00")
    }

    told = Counter(increment["url"] for brief in briefs for increment in brief["increments"])
    assert [url for url, times in told.items() if times > 1 or url == KNOWN] == []
    passed_over = {
        story["url"]
        for brief in briefs
        for story in brief["passed_over"]
        if story["reason"] not in ("known", "reported")  # Those would be untrue of a story that was not told.
    }
    said = " ".join(notice["text"] for brief in briefs for notice in brief["notices"])
    named = "".join(file.read_text(encoding="utf-8-sig") for file in month.notes() if file.name in said)
    assert [url for url in month.stories if url not in {*told, *passed_over} and url not in named] == []
    assert len(told) > 0.75 * len(month.stories)

    document = month.document.read_text(encoding="utf-8").splitlines()
    assert [line for line in month.user_lines if line not in document] == []
    assert sum("own remark" in line for line in month.user_lines) >= 5
