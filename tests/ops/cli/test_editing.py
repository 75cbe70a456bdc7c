import datetime as dt
import json

import pytest

from e1brief.ops.example import SOURCE
from e1brief.pipeline.brief.audit import audit
from e1brief.pipeline.brief.render import to_html, to_markdown
from e1brief.schemas.edits import Edit
from e1brief.workers.days.editing import day_dossier, submit_edit
from e1brief.workers.days.replay import replay
from e1brief.workers.roles.publishing.reissue import reissue
from e1brief.workers.workspace.settings import open_workspace
from tests.support.example import copy_example

DAY = dt.date(2026, 9, 15)
WHICH = ("--date", str(DAY), "--topic", "inference")


@pytest.fixture
def workspace(tmp_path):
    return open_workspace(copy_example(tmp_path / "ws"))


@pytest.fixture
def dossier(workspace):
    return day_dossier(workspace, "inference", DAY)


def decided(workspace, **how):
    return next(replay(workspace, ["inference"], DAY, DAY, **how))


def submit(workspace, by="model", **edit):
    return [one.reason for one in submit_edit(workspace, "inference", DAY, Edit(by=by, **edit))]


def test_an_edit_selects_merges_bundles_and_words_the_brief(workspace, dossier):
    first, second, third, bundled, same = dossier.candidates[:5]
    source = max(first.sources, key=lambda one: len(one.text))
    words = source.text[:-1][:200]
    heading, passage = dossier.outline[-1], next(one.nearest for one in dossier.candidates if one.nearest)
    said = {
        "same": [same.key],
        "bundle": [bundled.url],
        "title": "a plain headline",
        "importance": 2,
        "points": [{"text": words, "path": source.path, "lines": source.lines}],
        "section": {"path": heading.path, "line": heading.line},
        "relation": {"kind": "adds", "text": "a new case", "path": passage.path, "lines": passage.lines},
        "action": "try it first",
        "doubts": [{"priority": "P1", "text": "the baseline is unclear", "action": "read the paper"}],
    }
    assert submit(workspace, select=[third.url, first.key, second.key], increments={first.key: said}) == []
    day = decided(workspace)
    assert [one.key for one in day.brief.increments] == [third.key, first.key, second.key]
    edited = day.brief.increments[1]
    assert (edited.importance, edited.section, edited.standing) == (2, heading, "preparatory")
    assert edited.credibility.stars == first.credibility
    assert source.text in edited.points[0].original
    assert {same.key, bundled.key} <= {key for told in day.state_after.told for key in told.keys}
    assert not {same.key, bundled.key} & {one.key for one in day.brief.passed_over}
    assert '</summary><q class="side">' in to_html(day.brief)
    for language in ("zh", "en"):
        brief = day.brief.model_copy(update={"language": language})
        for text in (to_markdown(brief), to_html(brief)):
            for part in ("a plain headline", "a new case", "try it first", "is unclear", bundled.url):
                assert part in text
        assert [one for one in audit(to_markdown(brief)) if one.severity == "error"] == []


def test_inventions_get_nothing_into_the_brief(workspace, dossier):
    before, first = decided(workspace).brief, dossier.candidates[0]
    said = {
        "title": "it is 9731% faster",
        "points": [{"text": "invented", "path": "inbox/invented.md", "lines": [1, 1]}],
        "section": {"path": "knowledge/invented.md", "line": 1},
        "action": "see https://invented.example/x",
    }
    reasons = submit(workspace, select=["https://invented.example/y"], increments={first.key: said})
    assert reasons == ["unknown_story", "number", "unknown_lines", "unknown_section", "link"]
    brief = decided(workspace).brief
    assert brief.increments == before.increments
    assert [one.code for one in brief.notices].count("edit_refused") == 5
    assert not any(word in to_markdown(brief) for word in ("invented.", "9731"))


def test_the_editor_overrides_a_model_and_pins_and_drops_hold(workspace, dossier):
    first, second, third = (one.key for one in dossier.candidates[:3])
    (workspace.root / "corrections.txt").write_text(f"pin {second}\ndrop {third}\n")
    submit(workspace, "editor", increments={first: {"title": "mine"}})
    said = {first: {"title": "theirs", "importance": 1}}
    assert submit(workspace, select=[first, third], increments=said) == ["dropped"]
    increments = decided(workspace).brief.increments
    assert [one.key for one in increments] == [first, second]
    assert (increments[0].title, increments[0].importance) == ("mine", 1)


@pytest.mark.parametrize(("by", "refused"), [("model", ["told", "form"]), ("editor", [])])
def test_only_the_editor_may_repeat_a_story_and_word_one_freely(workspace, dossier, by, refused):
    key, told = dossier.candidates[0].key, next(o.key for o in dossier.others if o.reason == "known")
    said = {key: {"title": "Schrödinger's PagePool"}}
    assert submit(workspace, by, select=[key, told], increments=said) == refused
    assert submit(workspace, by, increments={key: {"title": "9731% faster"}}) == ["number"]


def test_publishing_freezes_the_edits_and_a_later_one_shapes_the_reissue(workspace, dossier):
    key = dossier.candidates[0].key
    submit(workspace, increments={key: {"title": "early"}})
    published = decided(workspace)
    reissue(workspace, published)
    submit(workspace, increments={key: {"title": "late"}})
    assert to_markdown(decided(workspace).brief) == to_markdown(published.brief)
    assert decided(workspace, afresh=True).brief.increments[0].title == "late"


def test_a_damaged_file_is_named_and_costs_nothing_else(workspace):
    before = decided(workspace).brief
    (workspace.root / "edits").mkdir(exist_ok=True)
    (workspace.root / f"edits/{DAY}-inference.json").write_text('[{"by": ')
    brief = decided(workspace).brief
    assert brief.increments == before.increments
    assert any(f"edits/{DAY}-inference.json" in one.text for one in brief.notices)


def test_the_stored_edit_of_the_example_holds(workspace):
    edit = Edit.model_validate_json(SOURCE.with_name("model-written-edit.json").read_bytes())
    assert submit_edit(workspace, "inference", DAY, edit) == []
    assert [one for one in audit(to_markdown(decided(workspace).brief)) if one.severity == "error"] == []


def test_the_commands(e1brief, workspace, tmp_path):
    key = json.loads(e1brief("dossier", workspace.root, *WHICH).stdout)["candidates"][0]["key"]
    file = tmp_path / "edit.json"
    for edit, code in (({"select": [key]}, 0), ({"select": ["nothing"]}, 1), ({"selct": []}, 2)):
        file.write_text(json.dumps({"by": "editor", **edit}))
        done = e1brief("edit", workspace.root, *WHICH, "--file", file)
        assert (done.returncode, bool(done.stdout)) == (code, code == 1)
    assert len(json.loads((workspace.root / f"edits/{DAY}-inference.json").read_text())) == 2
