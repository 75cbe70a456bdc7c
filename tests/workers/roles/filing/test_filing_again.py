import shutil

import pytest

from e1brief.ops.example import FIRST_DAY
from e1brief.pipeline.brief.render import to_json
from e1brief.schemas.errors import E1briefError, UsageError
from e1brief.schemas.inputs import Correction
from e1brief.workers.days.replay import replay
from e1brief.workers.roles.filing.apply import apply_day, undo_day
from e1brief.workers.roles.publishing.reissue import reissue
from e1brief.workers.workspace.corrections import add_correction
from e1brief.workers.workspace.settings import open_workspace
from tests.support.example import copy_example
from tests.workers.roles.filing.test_applying_a_brief import DOCUMENT, SECOND_DAY, at_desk, brief_of


@pytest.fixture
def root(tmp_path):
    return copy_example(tmp_path / "ws")


def publish(root):
    workspace = open_workspace(root)
    reissue(workspace, next(replay(workspace, ["inference"], FIRST_DAY, FIRST_DAY, afresh=True)))


def file(root, brief, **options):
    return at_desk(root, lambda writer: apply_day(writer, brief.date, brief=brief, **options))


def would_change(root):
    return bool(at_desk(root, lambda writer: apply_day(writer, FIRST_DAY, write=False)).changes)


def filed_keys(applied):
    return sorted(entry.keys[0] for entry in applied.revision.after.entries if entry.filed)


def corrected(brief):
    """The first story is dropped, the second retitled, and the third moved."""
    _, second, third, *rest = brief.increments
    section = next(one.section for one in brief.increments if one.section != third.section)
    changed = (
        second.model_copy(update={"title": "A better title"}),
        third.model_copy(update={"section": section}),
    )
    return brief.model_copy(update={"increments": (*changed, *rest)})


def test_a_reissue_and_filing_again_leave_exactly_the_briefs_entries(root):
    before, first = (root / DOCUMENT).read_bytes(), brief_of(root, FIRST_DAY).increments[0]
    publish(root)
    assert would_change(root)
    at_desk(root, apply_day, FIRST_DAY)
    assert not would_change(root)
    add_correction(root, Correction(action="drop", target=first.url))
    publish(root)
    assert would_change(root)
    applied = at_desk(root, apply_day, FIRST_DAY)
    assert [entry.keys[0] for entry in applied.revision.removed] == [first.key]
    assert filed_keys(applied) == sorted(one.key for one in brief_of(root, FIRST_DAY).increments)
    assert not would_change(root)
    at_desk(root, undo_day, FIRST_DAY)
    assert (root / DOCUMENT).read_bytes() == before


def test_a_corrected_brief_is_previewed_filed_and_survives_the_undo_of_another_day(root):
    before = (root / DOCUMENT).read_bytes()
    at_desk(root, apply_day, SECOND_DAY)
    at_desk(root, apply_day, FIRST_DAY)
    filed, brief = (root / DOCUMENT).read_bytes(), corrected(brief_of(root, FIRST_DAY))
    preview = file(root, brief, write=False)
    assert (root / DOCUMENT).read_bytes() == filed
    assert [one.result for one in preview.revision.outcomes] == ["rewritten", "moved"] + ["present"] * (
        len(brief.increments) - 2
    )
    assert file(root, brief).changes == preview.changes
    assert not file(root, brief).changes
    at_desk(root, undo_day, SECOND_DAY)
    assert filed_keys(file(root, brief, write=False)) == sorted(one.key for one in brief.increments)
    assert not file(root, brief, write=False).changes
    at_desk(root, undo_day, FIRST_DAY)
    assert (root / DOCUMENT).read_bytes() == before


def test_what_the_user_has_reworded_is_kept_and_named(root):
    brief = brief_of(root, FIRST_DAY)
    outcomes = at_desk(root, apply_day, FIRST_DAY).revision.outcomes
    lines = (root / DOCUMENT).read_text("utf-8").split("\n")
    for outcome in outcomes[:2]:
        lines[outcome.entry.lines[0] - 1] = lines[outcome.entry.lines[0] - 1].replace("<!--", "Mine. <!--")
    (root / DOCUMENT).write_text("\n".join(lines), "utf-8")
    revision = file(root, corrected(brief)).revision
    assert [entry.keys[0] for entry in revision.kept] == [brief.increments[0].key]
    assert [one.result for one in revision.outcomes[:2]] == ["kept", "moved"]
    assert (root / DOCUMENT).read_text("utf-8").count("Mine.") == 2


def test_a_story_that_returns_to_the_brief_is_filed_again(root):
    brief = brief_of(root, FIRST_DAY)
    file(root, brief)
    file(root, corrected(brief))
    assert filed_keys(file(root, brief)) == sorted(one.key for one in brief.increments)


@pytest.mark.parametrize("stored", [False, True])
def test_numbers_that_a_drop_has_shifted_are_refused_and_keys_are_not(root, stored):
    first, second, third, *_ = brief_of(root, FIRST_DAY).increments
    if stored:
        at_desk(root, apply_day, FIRST_DAY, [3])
    add_correction(root, Correction(action="drop", target=first.url))
    before = (root / DOCUMENT).read_bytes()
    with pytest.raises(UsageError, match=f"increment 2 was {second.key}"):
        at_desk(root, apply_day, FIRST_DAY, [2, 3])
    assert (root / DOCUMENT).read_bytes() == before
    assert filed_keys(at_desk(root, apply_day, FIRST_DAY, [second.key, third.url])) == sorted(
        [second.key, third.key]
    )


@pytest.mark.slow
def test_the_command_files_the_brief_that_was_read_and_names_each_story(e1brief, root, tmp_path):
    brief = brief_of(root, FIRST_DAY)
    first, second, third, *_ = brief.increments
    (tmp_path / "read.json").write_text(to_json(brief), "utf-8-sig")
    add_correction(root, Correction(action="drop", target=second.url))
    command = ("apply", root, "--date", FIRST_DAY, "--brief")
    done = e1brief(*command, tmp_path / "read.json", "--only", f"1,{third.key}")
    assert [line.rpartition(" ")[2] for line in done.stdout.splitlines()[:2]] == [
        f"[{first.key}]",
        f"[{third.key}]",
    ]
    wrong = e1brief(*command, root / DOCUMENT)
    assert (wrong.returncode, "not a brief's JSON" in wrong.stderr) == (2, True)


def test_a_number_that_means_another_story_in_a_range_replay_is_refused(root):
    with pytest.raises(UsageError, match="in a replay of several days"):
        at_desk(root, apply_day, SECOND_DAY, [1])


def test_a_day_is_not_judged_against_its_own_entries_or_those_of_later_days(root):
    def verdicts():
        return [(one.key, one.verdict) for one in brief_of(root, FIRST_DAY).increments]

    before = verdicts()
    at_desk(root, apply_day, SECOND_DAY)
    assert verdicts() == before
    keys = filed_keys(at_desk(root, apply_day, FIRST_DAY))
    assert len(keys) == len(set(keys))
    shutil.rmtree(root / ".e1brief")
    assert verdicts() == before
    with pytest.raises(E1briefError, match="no record"):
        at_desk(root, undo_day, FIRST_DAY)


def test_a_day_whose_heading_a_later_day_uses_is_undone_after_that_one(root):
    (root / DOCUMENT).write_bytes(b"")
    for day in (FIRST_DAY, SECOND_DAY):
        at_desk(root, apply_day, day)
    with pytest.raises(E1briefError, match=f"undo {SECOND_DAY} first"):
        at_desk(root, undo_day, FIRST_DAY)
