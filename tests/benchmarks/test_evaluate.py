"""The evaluation on the invented workspace, through the real command."""

import json
import shutil
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from benchmarks import evaluate
from benchmarks.quality.answer_key import as_listed
from benchmarks.quality.scoring import WORTHY, read_briefs
from benchmarks.quality.topics import keyed_topics, replay
from e1brief.ops.cli.main import app

pytestmark = pytest.mark.slow


@pytest.fixture
def storage(tmp_path):
    """The only topic of a clone that has no corpus beside it, on a copy that a test may spoil."""
    [topic] = keyed_topics(shared=tmp_path / "absent").values()
    return replace(topic, workspace=shutil.copytree(topic.workspace, tmp_path / "workspace"))


def briefs_of(topic, out):
    return read_briefs(replay([topic], out), topic.name, topic.key.days())


def test_it_passes_and_then_fails_once_stories_are_lost(storage, monkeypatch, capsys):
    monkeypatch.setattr(evaluate, "keyed_topics", lambda: {"storage": storage})
    monkeypatch.setattr("sys.argv", ["evaluate", "storage", "--show"])
    assert evaluate.main() == 0
    shutil.rmtree(storage.workspace / "inbox" / "tom")
    assert evaluate.main() == 1
    said = capsys.readouterr().out
    assert "storage: top_recall is" in said
    assert "MISSED\tarxiv:2602.90202" in said


def test_a_poorer_day_shrinks_and_is_not_padded(storage, tmp_path):
    rich = briefs_of(storage, tmp_path / "rich")
    for note in storage.workspace.glob("inbox/*/*"):
        for item in json.loads(CliRunner().invoke(app, ["items", str(note), "--json"]).stdout):
            if storage.key.grade_of([as_listed(item["url"] or "")]) >= WORTHY:
                blank(note, *item["lines"])
    poor = briefs_of(storage, tmp_path / "poor")
    assert [day for day in rich if len(poor[day]["increments"]) >= len(rich[day]["increments"])] == []
    assert {brief["status"] for brief in poor.values()} == {"thin"}


def blank(note, first, last):
    lines = note.read_text(encoding="utf-8").split("\n")
    lines[first - 1 : last] = [""] * (last - first + 1)
    note.write_text("\n".join(lines), encoding="utf-8")
