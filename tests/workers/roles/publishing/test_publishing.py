"""The coordinator's rules, with the whole pipeline in this process."""

import datetime as dt
import errno
import json
import shutil

import pytest

from e1brief.pipeline.decide import decide, draft_day
from e1brief.pipeline.windows import cutoff_on
from e1brief.workers.clock import now
from e1brief.workers.days import gather, stages
from e1brief.workers.days.gather import draft_brief
from e1brief.workers.days.progress import owed_days
from e1brief.workers.jobs.runner import drain
from e1brief.workers.ledger.briefs import find_brief, load_brief
from e1brief.workers.ledger.drafts import draft_summaries
from e1brief.workers.ledger.frozen import load_inputs, load_state
from e1brief.workers.ledger.noon import last_noon_check
from e1brief.workers.ledger.tables import work
from e1brief.workers.ledger.work import PENDING, jobs
from e1brief.workers.roles import watcher
from e1brief.workers.roles.filing.apply import apply_day
from e1brief.workers.roles.filing.writer import open_writer
from e1brief.workers.roles.intake.first_start import begin_topics
from e1brief.workers.roles.publishing.alerts import missed_days
from e1brief.workers.roles.publishing.schedule import tick
from e1brief.workers.service.once import run_once
from e1brief.workers.workspace.settings import open_workspace
from tests.support.tonight import DAY, TOPIC, statuses, take

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("site")]


def run(tonight):
    report = run_once(open_workspace(tonight.root))
    assert report.failures == []
    return [record.date for record in report.published]


def started_on(site, day):
    """As if the pipeline had first run on that day, and had been down ever since."""
    take(site)
    settings = site.settings()
    site.alone = False
    begin_topics(site, settings, cutoff_on(day, settings) - dt.timedelta(hours=2))
    site.alone = True


def keys(brief):
    return {increment["key"] for increment in brief["increments"]}


def test_run_publishes_what_is_due_once(tonight):
    paths = tonight.drop()
    assert run(tonight) == []
    tonight.close(-1)
    assert run(tonight) == [tonight.day]
    written = tonight.markdown().read_bytes()
    assert run(tonight) == []
    assert tonight.markdown().read_bytes() == written
    assert statuses(tonight.brief()) == dict.fromkeys(paths, "read")
    assert 3 <= len(tonight.brief()["increments"]) <= 8
    assert tonight.brief()["notices"] == []


def test_a_first_run_publishes_the_last_closed_window_and_no_backlog(tonight):
    tonight.drop(0, 1, day=tonight.day - 3 * DAY)
    paths = tonight.drop(2, 3, day=tonight.day - DAY)
    assert run(tonight) == [tonight.day - DAY]
    brief = tonight.brief(tonight.day - DAY)
    assert (list(statuses(brief)), brief["baseline"]["days_of_notes"]) == (paths, 1)


@pytest.mark.parametrize(
    ("minutes", "notes", "due"), [(0.1, False, True), (5, False, False), (5, True, True), (60, True, False)]
)
def test_a_service_that_first_starts_after_a_cutoff_owes_that_day_only_if_it_is_fresh(
    tonight, site, minutes, notes, due
):
    if notes:
        tonight.drop(0)
    take(site)
    settings = site.settings()
    site.alone, moment = False, cutoff_on(tonight.day, settings) + dt.timedelta(minutes=minutes)
    begin_topics(site, settings, moment)
    with site.ledger.reading() as db:
        assert owed_days(db, settings, TOPIC, moment) == [tonight.day] * due


def test_after_downtime_each_missed_day_is_published_in_order_and_remembers_the_last(tonight, site):
    days = [tonight.day - DAY * back for back in (3, 2, 1)]
    started_on(site, days[0])
    first, _ = tonight.drop(day=days[0]), tonight.drop(day=days[2])
    with site.ledger.reading() as db:
        assert missed_days(db, site.settings(), TOPIC, now(), by_cron=False) == days
    assert run(tonight) == days
    briefs = [tonight.brief(day) for day in days]
    assert list(statuses(briefs[0])) == first
    assert keys(briefs[0])
    assert not keys(briefs[0]) & keys(briefs[2])
    assert (briefs[1]["notes"], briefs[2]["baseline"]["told"] >= len(keys(briefs[0]))) == ([], True)


def test_a_late_note_goes_into_the_next_brief_alone_and_is_marked(tonight, site):
    tonight.drop(0, day=tonight.day - DAY)
    run(tonight)
    (late,) = tonight.drop(1, day=tonight.day - DAY)
    (timely,) = tonight.drop(2)
    tonight.close(-1)
    run(tonight)
    assert {note["path"]: note["late"] for note in tonight.brief()["notes"]} == {late: True, timely: False}
    assert late not in statuses(tonight.brief(tonight.day - DAY))
    assert draft_brief(site.ledger, TOPIC, tonight.day + DAY).notes == ()


def test_moving_the_cutoff_later_loses_no_note_in_the_gap(tonight, site):
    tonight.cutoff = "09:00"
    tonight.save()
    tonight.drop(0)
    (after_cutoff,) = tonight.drop(5)
    assert run(tonight) == [tonight.day]
    tonight.close(-1)
    assert run(tonight) == []
    draft = draft_brief(site.ledger, TOPIC, tonight.day + DAY)
    assert [(note.path, note.late) for note in draft.notes] == [(after_cutoff, True)]


def test_moving_a_cutoff_that_passed_before_the_first_start_reopens_the_day(tonight):
    tonight.cutoff = "08:00"
    tonight.save()
    assert run(tonight) == []
    tonight.close(600)
    paths = tonight.drop(0)
    assert run(tonight) == []
    tonight.close(-1)
    assert run(tonight) == [tonight.day]
    assert list(statuses(tonight.brief())) == paths


def test_front_matter_and_first_sight_place_undated_notes(tonight, site):
    tonight.write("inbox/jay/old.md", f"---\ndate: {tonight.day - 9 * DAY} 10:00\n---\n{tonight.texts[0]}")
    tonight.write("inbox/jay/undated.md", tonight.texts[1])
    take(site)
    notes = draft_brief(site.ledger, TOPIC, tonight.day).notes
    assert [(note.path, note.time_source) for note in notes] == [("inbox/jay/undated.md", "first_seen")]


def test_the_cutoff_reuses_what_the_roles_computed_unless_the_history_changed(tonight, site, monkeypatch):
    tonight.drop(0, 1, day=tonight.day - 2 * DAY)
    tonight.drop(2, 3)
    run(tonight)
    before = draft_brief(site.ledger, TOPIC, tonight.day)
    with monkeypatch.context() as patch:
        for stage in ("read_note", "match_note", "weigh_note"):
            patch.delattr(stages, stage)
        patch.delattr(gather, "states_before")
        assert draft_brief(site.ledger, TOPIC, tonight.day) == before
    tonight.drop(4, day=tonight.day - 3 * DAY)
    take(site)
    assert draft_brief(site.ledger, TOPIC, tonight.day).baseline.days_of_notes == 2


def test_someone_elses_file_under_the_briefs_name_is_left_alone(tonight):
    tonight.drop()
    tonight.write(tonight.markdown().relative_to(tonight.root), "My own words.\n")
    tonight.close(-1)
    run(tonight)
    assert tonight.markdown().read_text() == "My own words.\n"
    assert tonight.published() == [f"{tonight.markdown().stem}-e1brief.md", tonight.markdown().name]


def test_an_edited_or_deleted_brief_is_not_written_again_and_causes_no_loop(tonight, site):
    tonight.drop()
    tonight.close(-1)
    run(tonight)
    edited = tonight.markdown().read_text(encoding="utf-8") + "\nThe editor's remark.\n"
    tonight.markdown().write_text(edited, encoding="utf-8")
    assert run(tonight) == []
    assert tonight.markdown().read_text(encoding="utf-8") == edited
    assert draft_brief(site.ledger, TOPIC, tonight.day + DAY).notes == ()
    with site.ledger.reading() as db:
        assert jobs(db, pending=True) == []
    tonight.markdown().unlink()
    assert (run(tonight), tonight.published()) == ([], [])


def test_a_deleted_ledger_is_rebuilt_without_telling_old_stories_again(tonight):
    tonight.drop(day=tonight.day - DAY)
    run(tonight)
    told = keys(tonight.brief(tonight.day - DAY))
    shutil.rmtree(tonight.root / ".e1brief")
    assert run(tonight) == []
    paths = tonight.drop()
    tonight.close(-1)
    assert run(tonight) == [tonight.day]
    assert told
    assert not told & keys(tonight.brief())
    assert list(statuses(tonight.brief())) == paths
    assert len(tonight.published()) == 2


def test_a_restored_backup_publishes_no_day_twice(tonight, site, e1brief, tmp_path):
    started_on(site, tonight.day - DAY)
    tonight.drop(day=tonight.day - DAY)
    assert e1brief("backup", tonight.root, "--out", tmp_path / "copy.db").returncode == 0
    run(tonight)
    site.close()
    (tmp_path / "copy.db").replace(site.ledger.file)
    tonight.drop()
    tonight.close(-1)
    assert run(tonight) == [tonight.day]
    assert not keys(tonight.brief(tonight.day - DAY)) & keys(tonight.brief())


def test_another_agents_brief_that_arrives_later_is_baseline(tonight, site):
    tonight.drop(0, day=tonight.day - DAY)
    run(tonight)
    tonight.drop()
    take(site)
    story = draft_brief(site.ledger, TOPIC, tonight.day).increments[0]
    points = " ".join(point.text for point in story.points)
    text = (
        f"# {TOPIC} · E1\n\n## 增量\n\n### 增量 1：{story.title}\n\n- 链接：{story.url}\n- 要点：{points}\n"
    )
    tonight.write(f"inbox/flyp/{tonight.day - DAY}-{TOPIC}-e1prep.md", text)
    take(site)
    now_told = draft_brief(site.ledger, TOPIC, tonight.day).increments
    assert (story.key, "new") not in [(increment.key, increment.verdict) for increment in now_told]


def test_the_frozen_day_decides_the_same_brief_after_its_files_are_gone(tonight, site):
    paths = tonight.drop()
    tonight.close(-1)
    run(tonight)
    for path in (*paths, "knowledge/inference.md"):
        (tonight.root / path).unlink()
    take(site)
    with site.ledger.reading() as db:
        record = find_brief(db, TOPIC, tonight.day)
        decided = decide(load_state(db, record, "before"), load_inputs(db, record))
        assert decided == (load_brief(db, record), load_state(db, record, "after"))


def test_the_noon_check_reports_silent_agents_and_thin_topics_once(tonight, site):
    tonight.drop(0, day=tonight.day - 2 * DAY, agent="quiet")
    tonight.drop(0, day=tonight.day - 90 * DAY, agent="retired")
    tonight.write(f"inbox/busy/{tonight.day}T0900-a.md", "Nothing much.\n")
    started_on(site, tonight.day)
    noon = dt.datetime.combine(tonight.day, dt.time(12), tonight.zone)
    counts = []
    for minutes in (-1, 1, 2):
        tick(site, noon + dt.timedelta(minutes=minutes))
        drain(site)
        with site.ledger.reading() as db:
            counts.append(len(jobs(db, task="noon")))
            check = last_noon_check(db)
    assert counts == [0, 1, 1]
    assert (check.silent_agents, check.thin_topics) == (("quiet",), (TOPIC,))


def test_an_inbox_is_not_silent_if_its_note_came_today_for_the_last_cutoff(tonight, site):
    tonight.write(f"inbox/collected/{tonight.day - DAY}T220000-feed.md", "Nothing much.\n")
    tonight.write(f"inbox/quiet/{tonight.day - DAY}T215900-feed.md", "Nothing at all.\n")
    started_on(site, tonight.day)
    tick(site, dt.datetime.combine(tonight.day, dt.time(13), tonight.zone))
    drain(site)
    with site.ledger.reading() as db:
        assert last_noon_check(db).silent_agents == ("quiet",)


def test_what_the_model_was_asked_before_the_cutoff_is_not_asked_again(tonight, site, model, monkeypatch):
    model.set_in_environment(monkeypatch)
    tonight.drop()
    tonight.close(14 * 60)
    started_on(site, tonight.day)
    tick(site, now())
    drain(site)
    asked = len(model.requests)
    tonight.close(-1)
    assert run(tonight) == [tonight.day]
    assert tonight.brief()["model_usage"]["calls"] == len(model.requests) == asked > 0
    assert {one["action"] for one in tonight.brief()["increments"]} == {"Add it."}


def test_after_a_slow_draft_tom_rests_and_then_takes_all_that_came_meanwhile(tonight, site):
    def draft_again(took, ago):
        with site.ledger.writing() as db:
            times = {"started": now() - ago - took, "ended": now() - ago}
            db.execute(work.update().where(work.c.task == "draft", work.c.state == "done"), times)
            db.execute(work.update().where(PENDING), {"due": now()})
        drain(site)
        with site.ledger.reading() as db:
            return draft_summaries(db)[TOPIC].notes

    minute, site.alone = dt.timedelta(minutes=1), False
    tonight.drop(0)
    take(site)
    assert draft_again(took=minute, ago=60 * minute) == 1
    with site.ledger.writing() as db:
        db.execute(work.update().where(work.c.task == "draft"), {"started": now() - minute, "ended": now()})
    tonight.drop(1, 2)
    take(site)
    assert draft_again(took=minute, ago=minute) == 1
    assert draft_again(took=minute, ago=4 * minute) == 3


def test_a_failing_chore_stops_neither_the_brief_nor_the_others_and_is_retried(tonight, monkeypatch):
    tonight.drop()
    tonight.close(-1)
    cards = len(list(tonight.root.glob("paper_cards/*")))
    with monkeypatch.context() as patch:
        patch.setattr(watcher, "push", lambda *_: 1 / 0)
        report = run_once(open_workspace(tonight.root))
    assert [job.task for job in report.failures] == ["push"]
    assert tonight.brief()
    assert len(list(tonight.root.glob("paper_cards/*"))) > cards
    assert run(tonight) == []


def test_a_note_that_breaks_the_whole_day_is_set_aside_and_named(tonight, monkeypatch):
    def fragile(state, inputs):
        if any(note.path == spoiler and note.reading.items for note in inputs.notes):
            raise ValueError("a planted fault")
        return draft_day(state, inputs)

    spoiler, sound = tonight.drop(0, 1)
    tonight.close(-1)
    monkeypatch.setattr("e1brief.pipeline.decide.draft_day", fragile)
    monkeypatch.setattr("e1brief.workers.roles.publishing.publish.draft_day", fragile)
    run_once(open_workspace(tonight.root))
    assert statuses(tonight.brief()) == {spoiler: "failed", sound: "read"}
    assert "a planted fault" in tonight.brief()["notes"][0]["error"]


def test_catching_up_with_nightly_filing_compares_each_day_with_what_was_filed(tonight, site):
    tonight.tables = f"auto_apply = true\n{tonight.tables}"
    tonight.save()
    started_on(site, tonight.day - 2 * DAY)
    tonight.drop(day=tonight.day - 2 * DAY)
    run(tonight)
    first, second = (tonight.brief(tonight.day - back * DAY) for back in (2, 1))
    assert first["baseline"]["version"] != second["baseline"]["version"]
    assert first["increments"][0]["url"] in (tonight.root / "knowledge/inference.md").read_text(
        encoding="utf-8"
    )


def test_a_nightly_filing_that_fails_is_reported_and_tried_again(tonight, monkeypatch):
    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    tonight.tables = f"auto_apply = true\n{tonight.tables}"
    tonight.drop()
    tonight.close(-1)
    with monkeypatch.context() as patch:
        patch.setattr("e1brief.workers.roles.filing.writer.update_file", full_disk)
        assert [job.task for job in run_once(open_workspace(tonight.root)).failures] == ["apply"]
    run(tonight)
    document = (tonight.root / "knowledge" / f"{TOPIC}.md").read_text(encoding="utf-8")
    assert tonight.brief()["increments"][0]["url"] in document


def test_a_day_that_was_filed_before_its_publication_is_published_as_filed(tonight, site, model, monkeypatch):
    model.set_in_environment(monkeypatch)
    day, document = tonight.day - DAY, tonight.root / "knowledge" / f"{TOPIC}.md"
    started_on(site, day)
    tonight.drop(day=day)
    with open_writer(site.workspace(), site.ledger, TOPIC) as writer:
        filed = [outcome.increment.key for outcome in apply_day(writer, day).revision.outcomes]
    text, questions = document.read_bytes(), len(model.requests)

    assert run(tonight) == [day]
    assert [increment["key"] for increment in tonight.brief(day)["increments"]] == filed
    assert len(model.requests) == questions > 0
    with open_writer(site.workspace(), site.ledger, TOPIC) as writer:
        apply_day(writer, day)
    assert document.read_bytes() == text


def test_a_topic_that_returns_to_the_settings_owes_no_backlog(tonight, site):
    started_on(site, tonight.day - 5 * DAY)
    tonight.write("e1brief.toml", f"[topics.agent]\n{tonight.tables}")
    take(site)
    tonight.save()
    assert run(tonight) == []


def test_replay_publish_reissues_the_day_as_a_numbered_revision(tonight, e1brief):
    tonight.drop()
    tonight.close(-1)
    run(tonight)
    original, dropped = tonight.markdown().read_bytes(), tonight.brief()["increments"][0]
    tonight.write("corrections.txt", f"drop {dropped['url']}\n")
    for _ in range(2):
        result = e1brief("replay", tonight.root, "--date", tonight.day, "--publish")
        assert result.returncode == 0, result.stderr
    stem = tonight.markdown().stem
    assert tonight.published() == [f"{stem}-r2.md", f"{stem}-r3.md", f"{stem}.md"]
    assert tonight.markdown().read_bytes() == original
    revised = json.loads((tonight.root / f".e1brief/briefs/{stem}-r2.json").read_text(encoding="utf-8"))
    assert (revised["revision"], dropped["key"] in keys(revised)) == (2, False)
    assert run(tonight) == []
    assert e1brief("replay", tonight.root, "--date", tonight.day + DAY, "--publish").returncode == 2


def test_run_outlives_a_note_that_kills_its_reader(tonight, cluster):
    tonight.tables += "attempts = 1\n"
    tonight.close(-1)
    paths = tonight.drop(0, 1)
    cluster.plant("read.kill", "note-0.md")
    cluster.start("run")
    assert cluster.processes["run"].wait(90) == 0
    assert statuses(tonight.brief()) == {paths[0]: "failed", paths[1]: "read"}
