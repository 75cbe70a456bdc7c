"""A file that is away for a while is not an empty one."""

import shutil

import pytest

from e1brief.schemas.errors import E1briefError, UsageError
from e1brief.workers.days.gather import gather_day
from e1brief.workers.days.replay import replay
from e1brief.workers.roles.filing.apply import apply_day
from e1brief.workers.roles.filing.writer import open_writer
from e1brief.workers.roles.intake.forgetting import forget_file
from e1brief.workers.service.once import run_once
from e1brief.workers.workspace.settings import open_workspace, workspace_in_force
from tests.support.operated import notices
from tests.support.tonight import DAY, TOPIC, take

MEMORY, TOOLS = "knowledge/agent/1-memory.md", "knowledge/agent/2-tools.md"


def run(tonight):
    return run_once(workspace_in_force(tonight.root))


def chapters(site, tonight):
    take(site)
    inputs = gather_day(site.ledger, "agent", tonight.day).inputs
    return [file.path for file in inputs.document.files], [notice.code for notice in inputs.notices]


@pytest.mark.slow
def test_the_last_good_settings_publish_the_brief_even_after_a_restart(tonight, operated):
    tonight.drop()
    operated.catch_up()
    tonight.close(8)
    operated.catch_up()
    (tonight.root / "e1brief.toml").unlink()
    operated.restart()
    brief = operated.pass_cutoff()
    assert (brief["language"], brief["timezone"]) == ("en", tonight.zone.key)
    assert tonight.cutoff in brief["window"]["end"]
    assert tonight.published() == [tonight.markdown().name]
    assert "e1brief.toml is missing" in notices(brief)["workspace_problem"]
    assert "e1brief forget" in operated.problems()["settings_broken"]
    tonight.save()
    operated.catch_up()
    assert "settings_broken" not in operated.problems()


def test_no_start_of_the_settings_file_changes_the_zone_cutoff_or_language(tonight, site):
    take(site)
    file, good = tonight.root / "e1brief.toml", site.settings()
    text = file.read_text(encoding="utf-8")
    for length in range(0, text.index("[topics") + 9, 3):
        file.write_text(text[:length], encoding="utf-8")
        take(site)
        assert site.settings() == workspace_in_force(tonight.root).settings == good


def test_settings_that_are_away_outlive_a_lost_ledger(tonight, site):
    tonight.drop()
    tonight.close(600)
    run(tonight)
    site.close()
    for file in ("e1brief.toml", ".e1brief/ledger.db"):
        (tonight.root / file).unlink()
    assert (run(tonight).published, site.settings().language) == ([], "en")


def test_a_push_waits_for_the_settings_whose_secrets_are_kept_nowhere(tonight, site):
    tonight.tables += '[[deliveries]]\nkind = "wecom"\nurl = "http://127.0.0.1:9/s3cret"\n'
    tonight.drop()
    tonight.close(-1)
    take(site)
    (tonight.root / "e1brief.toml").unlink()
    assert [job.task for job in run(tonight).failures] == ["push"]
    assert tonight.brief()
    assert "s3cret" not in (tonight.root / ".e1brief/last-settings.json").read_text(encoding="utf-8")


def test_forget_lets_a_workspace_go_without_a_settings_file(tonight, site, e1brief):
    take(site)
    assert e1brief("forget", tonight.root, "e1brief.toml").returncode == 2
    (tonight.root / "e1brief.toml").unlink()
    take(site)
    with pytest.raises(UsageError, match="missing or empty"):
        open_workspace(tonight.root)
    assert e1brief("forget", tonight.root, "e1brief.toml").returncode == 0
    take(site)
    assert (site.settings().timezone, list(site.settings().topics)) == ("UTC", ["agent", TOPIC])


@pytest.mark.slow
def test_a_document_that_is_away_at_the_cutoff_is_still_the_baseline_and_gets_no_stub(tonight, operated):
    tonight.tables = f"auto_apply = true\n{tonight.tables}"
    tonight.save()
    tonight.drop()
    operated.catch_up()
    [expected] = replay(open_workspace(tonight.root), [TOPIC], tonight.day, tonight.day)
    document = tonight.root / "knowledge/inference.md"
    away = document.rename(tonight.root.parent / "away.md")
    brief = operated.publish()
    known = {story["key"] for story in brief["passed_over"] if story["reason"] == "known"}
    assert known == {story.key for story in expected.brief.passed_over if story.reason == "known"} != set()
    assert "knowledge/inference.md" in notices(brief)["document_away"]
    assert "document_away" in operated.problems()
    apply = "apply", tonight.root, "--date", tonight.day, "--topic", TOPIC
    assert "is missing or empty" in operated.e1brief(*apply).stderr
    assert not document.exists()
    away.rename(document)
    assert operated.e1brief(*apply).returncode == 0
    assert brief["increments"][0]["url"] in document.read_text(encoding="utf-8")


def test_no_stub_is_written_even_when_the_ledger_is_lost_with_the_document(tonight, site):
    tonight.tables = f"auto_apply = true\n{tonight.tables}"
    tonight.save()
    tonight.drop(0, day=tonight.day - DAY)
    run(tonight)
    site.close()
    for file in ("knowledge/inference.md", ".e1brief/ledger.db"):
        (tonight.root / file).unlink()
    tonight.drop()
    tonight.close(-1)
    assert run(tonight).failures == []
    assert tonight.brief()["increments"]
    assert not (tonight.root / "knowledge/inference.md").exists()


@pytest.mark.parametrize("accident", ["deleted", "emptied", "folder", "folder without settings"])
def test_a_chapter_that_is_away_stays_in_force_until_it_is_forgotten(tonight, site, accident):
    tonight.tables += "[topics.agent]\n"
    tonight.save()
    if accident == "folder without settings":
        tonight.write("e1brief.toml", "[service]\nsettle_seconds = 0\n")
    take(site)
    if accident == "deleted":
        (tonight.root / TOOLS).unlink()
    elif accident == "emptied":
        tonight.write(TOOLS, "")
    else:
        shutil.rmtree(tonight.root / "knowledge/agent")
    assert chapters(site, tonight) == ([MEMORY, TOOLS], ["document_away"])
    [replayed] = replay(open_workspace(tonight.root), ["agent"], tonight.day + DAY, tonight.day + DAY)
    assert (
        replayed.inputs.document.files == gather_day(site.ledger, "agent", tonight.day).inputs.document.files
    )
    with (
        open_writer(site.workspace(), site.ledger, "agent") as writer,
        pytest.raises(E1briefError, match="forget"),
    ):
        apply_day(writer, tonight.day - DAY)
    forget_file(tonight.root, "knowledge/agent")
    take(site)
    if accident == "folder without settings":
        assert list(site.settings().topics) == [TOPIC]
    else:
        left = {"deleted": [MEMORY], "emptied": [MEMORY, TOOLS], "folder": []}
        assert chapters(site, tonight) == (left[accident], [])


def test_a_chapter_that_was_renamed_or_merged_is_not_away(tonight, site):
    tonight.tables += "[topics.agent]\n"
    tonight.save()
    take(site)
    renamed = (tonight.root / TOOLS).rename(tonight.root / "knowledge/agent/3-tools.md")
    assert chapters(site, tonight) == ([MEMORY, "knowledge/agent/3-tools.md"], [])
    with (tonight.root / MEMORY).open("ab") as stream:
        stream.write(renamed.read_bytes())
    renamed.unlink()
    assert chapters(site, tonight) == ([MEMORY], [])
