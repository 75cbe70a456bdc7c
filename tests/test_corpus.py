"""The real corpus, with each workspace replayed once as `make eval` replays it.

Under pytest-xdist the module's tests may land in different processes, so the briefs are shared on disk.
EVALUATED_BRIEFS may name a folder that `make eval EVAL="--out DIR"` has filled, which saves the replays.
"""

import datetime as dt
import json
import os
import runpy
from pathlib import Path

import pytest
from filelock import FileLock

from benchmarks.quality.answer_key import AnswerKey, Story
from benchmarks.quality.scoring import Share, read_briefs, score
from benchmarks.quality.topics import PROGRESS_FILE, keyed_topics, replay

KEYED = keyed_topics()
TOPICS = ("inference", "rag", "agent")
FIRST, LAST = dt.date(2026, 7, 28), dt.date(2026, 8, 10)

pytestmark = pytest.mark.slow


@pytest.fixture(scope="session")
def briefs_of(shared, tmp_path_factory, request):
    base = tmp_path_factory.getbasetemp()
    scratch = base.parent if hasattr(request.config, "workerinput") else base
    root = Path(os.environ.get("EVALUATED_BRIEFS") or scratch / "corpus-briefs")

    def folder_of(workspace):
        with FileLock(scratch / f"{workspace.name}.lock"):
            if not (root / workspace.name / PROGRESS_FILE).exists():
                replay([topic for topic in KEYED.values() if topic.workspace == workspace], root)
        return root / workspace.name

    return folder_of


@pytest.fixture(scope="session")
def out(briefs_of, corpus):
    return briefs_of(corpus)


def test_every_brief_is_written_and_passes_its_own_audit(out):
    progress = (out / PROGRESS_FILE).read_text(encoding="utf-8").splitlines()
    assert [line for line in progress if not line.startswith("[")] == []
    assert len(progress) == len(list(out.glob("*.md"))) == 14 * len(TOPICS)


@pytest.mark.parametrize("topic", TOPICS)
def test_every_note_is_accounted_for_exactly_once(out, corpus, topic):
    notes = [
        note for file in out.glob(f"*-{topic}-e1prep.json") for note in json.loads(file.read_bytes())["notes"]
    ]
    assert sorted(note["path"] for note in notes) == sorted(
        str(path.relative_to(corpus)) for path in corpus.glob("inbox/*/*")
    )
    assert {note["status"] for note in notes} <= {"read", "empty"}


@pytest.mark.parametrize("topic", TOPICS)
def test_every_point_is_grounded_and_nothing_is_told_twice(out, corpus, topic):
    # These figures need no labels, so all 14 days count. The inference key says which links are one story.
    key = AnswerKey(
        [Story("first", FIRST, 0, ()), Story("last", LAST, 0, ()), *KEYED["inference"].key.stories]
    )
    figures = score(read_briefs(out, topic, key.days()), key, corpus)
    assert figures["picks"] > 0
    assert (figures["grounded"].value, figures["repeats"], figures["bad_count"]) == (1.0, 0, 0)


@pytest.mark.parametrize("name", KEYED)
def test_our_scorer_agrees_with_the_one_that_comes_with_the_corpus(briefs_of, shared, name):
    topic, theirs = KEYED[name], runpy.run_path(str(shared / "eval" / "score.py"))
    stories, sections = [], {}
    for file in topic.key_files:
        if file.stem.endswith("-sections"):
            sections |= theirs["read_sections"](file)
        else:
            stories += theirs["read_labels"](file)
    folder = briefs_of(topic.workspace)
    expected = theirs["score"](topic.workspace, folder, stories, name, homes=sections)
    ours = score(read_briefs(folder, name, topic.key.days()), topic.key, topic.workspace)
    values = {name: figure.value if isinstance(figure, Share) else figure for name, figure in ours.items()}
    assert {name: values[name] for name in expected} == pytest.approx(expected, abs=0.00051)


def test_every_key_and_workspace_that_comes_with_the_corpus_is_used(shared):
    used = {file for topic in KEYED.values() for file in topic.key_files}
    assert set(shared.glob("eval/*.tsv")) <= used
    scored = {topic.workspace for topic in KEYED.values()}
    assert {inbox.parent for inbox in shared.glob("corpus/*/inbox")} <= scored


def test_real_notes_give_the_same_bytes_in_another_process(e1brief, corpus, tmp_path):
    days = ("--date", FIRST, "--to", "2026-07-29", "--topic", "agent")
    machines = {"here": {}, "there": {"TZ": "Pacific/Auckland", "LC_ALL": "C", "PYTHONHASHSEED": "7"}}
    for name, machine in machines.items():
        e1brief("replay", corpus, *days, "--out", tmp_path / name, env=machine)
    here, there = (
        {file.name: file.read_bytes() for file in (tmp_path / name).iterdir()} for name in machines
    )
    assert len(there) == 6
    assert [name for name, data in there.items() if data != here[name]] == []
