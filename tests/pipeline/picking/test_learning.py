"""What the editor's pins, drops and moves do to later days."""

import datetime as dt

import pytest

from e1brief.ops.example import FIRST_DAY
from e1brief.pipeline.decide import decide
from e1brief.pipeline.explain import explain
from e1brief.schemas.edits import Edit, SectionEdit, StoryEdit
from e1brief.schemas.inputs import Correction
from e1brief.schemas.stories import State
from e1brief.workers.days.replay import replay
from e1brief.workers.workspace.corrections import add_correction
from e1brief.workers.workspace.edits import add_edit, edits_path
from e1brief.workers.workspace.settings import open_workspace
from tests.support.days import DOCUMENT, Days, entry, paper
from tests.support.example import copy_example

FILTERS = DOCUMENT.split("\n").index("### Bloom filters") + 1
FIRST, DROP = "arxiv:2603.00001", Correction(action="drop", target="arxiv:2603.00001")
ZONED = paper("Zone", 1, "Compaction on Zoned Flash", "Zone resets wear zoned flash evenly.")
ZONED_AGAIN = entry(
    "Strata: Zoned Flash Without Compaction Stalls",
    "https://arxiv.org/abs/2603.00002",
    "Strata schedules compaction in a storage engine around zone resets on zoned flash, cutting wear 40%.",
)
OTHER = entry(
    "Relay: Shipping the Write-Ahead Log",
    "https://arxiv.org/abs/2603.00003",
    "Relay streams the write-ahead log of a storage engine to replicas, and cuts commit latency by 30%.",
)


def second_day(edit=None, first=(), second=(), document=DOCUMENT, **settings):
    days = Days(**settings)
    inputs = days.inputs(ZONED, corrections=first).model_copy(update={"edits": (edit,) if edit else ()})
    days.state = State.model_validate_json(decide(days.state, inputs)[1].model_dump_json())
    days.day, days.document = days.day + dt.timedelta(1), document
    return days(ZONED_AGAIN + OTHER, corrections=second)


def story(brief, name):
    return next(one for one in (*brief.increments, *brief.passed_over) if one.title.startswith(name))


def move(by="editor"):
    section = SectionEdit(path="knowledge/storage.md", line=FILTERS)
    return Edit(by=by, increments={FIRST: StoryEdit(section=section)})


def test_a_move_places_a_similar_story_and_no_other_even_after_the_lines_have_shifted():
    brief = second_day(move(), document="\n\n" + DOCUMENT)
    assert [story(brief, name).section.title for name in ("Strata", "Relay")] == [
        "Bloom filters",
        "Write-ahead log",
    ]
    assert "the editor put the similar “Zone: Compaction on Zoned Flash” there on" in explain(brief, "Strata")
    assert "learnt" not in explain(brief, "Relay")


@pytest.mark.parametrize("changes", [{"edit": move("model")}, {"edit": move(), "picking": {"learn": False}}])
def test_nothing_is_learnt_from_a_model_or_where_the_settings_say_so(changes):
    assert story(second_day(**changes), "Strata").section.title == "Compaction"


@pytest.mark.parametrize(
    ("changes", "sign", "said"),
    [
        ({"first": [DROP], "second": [DROP]}, -1, "which the editor left out on 2026-03-02"),
        ({"second": [DROP]}, -1, "which the editor left out on 2026-03-02"),
        ({"edit": Edit(by="editor", select=())}, -1, "which the editor left out"),
        (
            dict.fromkeys(("first", "second"), (Correction(action="pin", target=FIRST),)),
            1,
            "which the editor chose",
        ),
    ],
    ids=["dropped", "dropped after it was told", "left out", "pinned"],
)
def test_a_pin_or_a_drop_moves_the_score_of_a_similar_story_only(changes, sign, said):
    plain, brief = second_day(), second_day(**changes)
    assert sign * story(brief, "Strata").scores["learnt"] > 0
    assert sign * (story(brief, "Strata").scores["score"] - story(plain, "Strata").scores["score"]) > 0
    assert said in explain(brief, "Strata")
    assert story(brief, "Relay").scores == story(plain, "Relay").scores


def test_a_drop_that_was_undone_teaches_nothing():
    assert "learnt" not in story(second_day(first=[DROP]), "Strata").scores


def test_one_day_replayed_alone_learns_from_the_files_of_the_days_before(tmp_path):
    root = copy_example(tmp_path / "ws")
    add_correction(root, Correction(action="drop", target="2609.90112"))
    section = SectionEdit(path="knowledge/inference.md", line=7)
    edit = Edit(by="editor", increments={"arxiv:2609.90111": StoryEdit(section=section)})
    add_edit(root, edits_path("inference", FIRST_DAY), edit)
    day = FIRST_DAY + dt.timedelta(1)
    [replayed] = replay(open_workspace(root), ["inference"], day, day)
    lessons = [(one.action, one.key) for one in replayed.state_before.lessons]
    assert lessons == [("drop", "arxiv:2609.90112"), ("move", "arxiv:2609.90111")]
