"""Nights under cron, with a ledger that is lost or restored and a clock that is wrong."""

import datetime as dt
import os

import pytest

from e1brief.ops.doctor import examine
from e1brief.ops.status.cron import note_run
from e1brief.ops.status.gather import gather_status
from e1brief.pipeline.windows import cutoff_on
from e1brief.schemas.errors import E1briefError
from e1brief.workers.clock import now
from e1brief.workers.days.replay import replay
from e1brief.workers.ledger.connection import LedgerError
from e1brief.workers.service.once import run_once
from e1brief.workers.workspace.settings import open_workspace
from tests.support import ledger_accidents
from tests.support.bots import chat_bot
from tests.support.tonight import DAY, TOPIC, statuses

pytestmark = pytest.mark.slow


class Cron:
    """Days are numbered from today, which is 0."""

    def __init__(self, tonight, clock):
        self.tonight, self.clock, self.root = tonight, clock, tonight.root
        self.configure()

    def configure(self, topic="", tables=""):
        self.tonight.tables = f"{topic}\n[service]\nsettle_seconds = 0\n{tables}"
        self.tonight.save()

    def date(self, day):
        return self.tonight.day + day * DAY

    def run(self, day, hours=0.1):
        """Run so long after that day's cutoff, and return the days that it says it published."""
        workspace = open_workspace(self.root)
        self.clock.set(cutoff_on(self.date(day), workspace.settings) + dt.timedelta(hours=hours))
        note_run(self.root)
        report = run_once(workspace)
        assert report.failures == []
        return [(record.date - self.tonight.day).days for record in report.published]

    def drop(self, day, number):
        (path,) = self.tonight.drop(number, day=self.date(day))
        os.utime(self.root / path, (now().timestamp() - 1,) * 2)
        return path

    def brief(self, day):
        return self.tonight.brief(self.date(day))

    def late(self, day):
        return [note["path"] for note in self.brief(day)["notes"] if note["late"]]

    def problems(self):
        return {
            problem.code: problem.severity for problem in gather_status(open_workspace(self.root)).problems
        }


@pytest.fixture
def cron(tonight, clock):
    return Cron(tonight, clock)


@pytest.fixture
def bot():
    with chat_bot() as running:
        yield running


def notices(brief):
    return [notice["code"] for notice in brief["notices"]]


@pytest.mark.parametrize("remedy", [ledger_accidents.move_away, ledger_accidents.delete_state_folder])
def test_the_days_that_a_corrupt_ledger_missed_get_their_briefs(cron, remedy):
    cron.drop(0, 0)
    assert cron.run(0) == [0]
    ledger_accidents.corrupt(cron.root)
    late, paths = cron.drop(0, 4), {day: cron.drop(day, day) for day in (1, 2, 3)}
    for file, seconds in ((cron.tonight.markdown(), 60), (cron.root / late, 120)):
        os.utime(file, (now().timestamp() + seconds,) * 2)
    with pytest.raises(LedgerError, match="move the file away"):
        cron.run(2)
    remedy(cron.root)
    assert cron.run(3) == [1, 2, 3]
    assert [set(statuses(cron.brief(day))) for day in paths] == [{late, paths[1]}, {paths[2]}, {paths[3]}]


def test_days_too_long_ago_to_be_made_up_are_named(cron):
    cron.drop(0, 0)
    cron.run(0)
    ledger_accidents.delete(cron.root)
    assert cron.run(20) == list(range(7, 21))
    (notice,) = cron.brief(20)["notices"]
    assert f"{cron.date(1)} to {cron.date(6)}" in notice["text"]


def test_after_a_restore_only_the_note_that_no_brief_took_is_late(cron, tmp_path):
    cron.drop(0, 0)
    cron.run(0)
    backup = ledger_accidents.make_backup(cron.root, tmp_path / "backup.db")
    cron.drop(1, 1)
    cron.run(1)
    cron.drop(1, 2)
    cron.run(2)
    late = cron.drop(1, 3)
    ledger_accidents.restore(cron.root, backup)
    assert cron.run(3) == [3]
    assert list(statuses(cron.brief(3))) == cron.late(3) == [late]
    assert (cron.run(4), cron.brief(4)["notes"]) == ([4], [])


def test_briefs_from_a_clock_that_was_ahead_make_way_for_real_ones(cron, bot):
    cron.configure("auto_apply = true", f'[[deliveries]]\nkind = "wecom"\nurl = "{bot.url}"\n')
    cron.drop(-1, 0)
    assert cron.run(-1) == [-1]
    document = cron.root / "knowledge" / f"{TOPIC}.md"
    text, late, early = document.read_bytes(), cron.drop(-1, 1), cron.drop(0, 2)
    assert cron.run(5, hours=-7) == [0, 1, 2, 3, 4]
    told = {increment["key"] for increment in cron.brief(0)["increments"]}
    assert told
    assert document.read_bytes() != text

    cron.clock.step(days=-5)
    assert cron.problems()["clock_behind"] == "error"
    assert cron.run(0, hours=-6) == []
    assert cron.tonight.published() == [cron.tonight.markdown(cron.date(-1)).name]
    assert document.read_bytes() == text
    assert cron.problems().items() >= {"briefs_withdrawn": "warning", "clock_set_back": "warning"}.items()
    assert "clock_behind" not in cron.problems()
    assert any("came out too early" in diagnosis.text for diagnosis in examine(cron.root))

    pushes = len(bot.requests)
    assert cron.run(0) == [0]
    assert (set(statuses(cron.brief(0))), cron.late(0)) == ({late, early}, [late])
    assert told == {increment["key"] for increment in cron.brief(0)["increments"]}
    assert notices(cron.brief(0)) == ["brief_withdrawn"]
    assert document.read_bytes() != text
    path = cron.drop(1, 3)
    assert (cron.run(1), list(statuses(cron.brief(1)))) == ([1], [path])
    assert len(bot.requests) == pushes + 2


def test_a_clock_that_is_found_right_only_nights_later_redoes_the_briefs_that_lack_notes(cron):
    cron.drop(0, 0)
    cron.run(0, hours=-7)
    cron.run(5, hours=-7)
    path = cron.drop(1, 1)
    assert cron.run(2) == [1, 2]
    assert list(statuses(cron.brief(1))) == [path]


@pytest.mark.parametrize("accident", [None, ledger_accidents.delete])
def test_a_very_first_run_with_the_clock_ahead_blocks_no_night(cron, accident):
    assert cron.run(4) == [4]
    if accident:
        accident(cron.root)
    path = cron.drop(0, 0)
    assert (cron.run(0), list(statuses(cron.brief(0)))) == ([0], [path])
    assert cron.run(4, hours=-7) == [1, 2, 3]
    assert cron.run(4) == [4]


@pytest.mark.parametrize("day", [0, -20_000], ids=["days behind", "reset to 1970"])
def test_a_clock_that_is_behind_withdraws_no_real_brief(cron, day):
    for night in range(3):
        cron.drop(night, 2 * night)
        cron.drop(night, 2 * night + 1)
        cron.run(night)
    published = cron.tonight.published()
    with pytest.raises(E1briefError, match="this clock has not reached"):
        cron.run(day, hours=-7)
    assert cron.tonight.published() == published
    assert cron.run(3) == [3]


def test_run_after_a_small_step_back_does_not_claim_the_last_brief(cron):
    assert cron.run(0, hours=0.9) == [0]
    assert cron.run(0, hours=0.1) == []


def test_a_note_whose_file_times_are_ahead_of_the_clock_is_in_its_brief(cron):
    cron.tonight.tables = "[service]\nsettle_seconds = 0.3\n"
    cron.tonight.save()
    paths = cron.tonight.drop(0, day=cron.date(-1))
    assert cron.run(-1) == [-1]
    assert list(statuses(cron.brief(-1))) == paths


def test_without_a_ledger_an_undated_note_from_the_future_counts_as_written_now(tonight):
    tonight.write("inbox/jay/undated.md", tonight.texts[0])
    os.utime(tonight.root / "inbox/jay/undated.md", ((now() + 3 * DAY).timestamp(),) * 2)
    [day] = replay(open_workspace(tonight.root), [TOPIC], tonight.day, tonight.day)
    assert [note.path for note in day.brief.notes] == ["inbox/jay/undated.md"]
