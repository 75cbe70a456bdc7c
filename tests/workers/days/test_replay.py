import datetime as dt
import os
import weakref
from functools import lru_cache
from pathlib import Path

import pytest

from e1brief.ops.example import FIRST_DAY, LAST_DAY
from e1brief.pipeline import memo
from e1brief.pipeline.brief.render import to_markdown
from e1brief.pipeline.windows import DAY
from e1brief.workers.days import folder
from e1brief.workers.days.replay import replay
from e1brief.workers.workspace.files import write_atomic
from e1brief.workers.workspace.settings import open_workspace
from tests.support.example import copy_example
from tests.support.history import commit_all

MOSS, ANY_ORDER, NARROW_GATE = "arxiv:2609.90110", "arxiv:2609.90131", "arxiv:2609.90101"
HAND_WRITTEN = """\
# {topic} · E1 预消化简报（{day}）

### 增量 1：AnyOrder 让文档的 KV cache 在任意位置复用

- **来源**：https://arxiv.org/abs/2609.90131
- **要点**：十篇文档的 prompt，prefill 时间缩短 3.1×。
"""


@pytest.fixture
def root(tmp_path):
    return copy_example(tmp_path / "ws")


def replayed(root, first, last=None, topics=("inference",)):
    return list(replay(open_workspace(root), topics, first, last or first))


def brief_on(root, day, topic="inference"):
    return replayed(root, day, topics=[topic])[0].brief


def fates(brief):
    return {story.key: story.reason for story in brief.passed_over} | {
        increment.key: increment.verdict for increment in brief.increments
    }


def paths(brief):
    return {note.path for note in brief.notes}


def publish(root, result):
    write_atomic(
        root / f"inbox/tom/{result.brief.date}-inference-e1prep.md", to_markdown(result.brief).encode()
    )


def test_the_example_shows_every_kind_of_outcome(root):
    first, quiet, last = (result.brief for result in replayed(root, FIRST_DAY, LAST_DAY))
    assert (first.status, quiet.status, last.status) == ("ok", "thin", "ok")
    assert fates(first)["arxiv:2609.90116"] == "off_topic"
    assert fates(first)["arxiv:2609.90113"] in ("off_topic", "adjacent")  # Statistical inference.
    assert fates(first)["arxiv:2605.90011"] == "known"
    assert fates(quiet)["arxiv:2609.90111"] == "reported"
    assert [fates(last)[key] for key in (ANY_ORDER, NARROW_GATE, "arxiv:2608.90077")] == [
        "new",
        "update",
        "promotion",
    ]
    assert MOSS in {story.key for story in last.carried}
    assert "conflict" in {check.kind for check in last.to_verify}


def test_a_note_after_the_cutoff_waits_for_the_next_day(root):
    late = "inbox/jay/2026-09-16T2310-jay-late-release.md"
    assert [late in paths(result.brief) for result in replayed(root, FIRST_DAY, LAST_DAY)] == [
        False,
        False,
        True,
    ]


def test_front_matter_moves_a_note_out_of_the_day_in_its_name(root):
    write_atomic(
        root / "inbox/jay/2026-09-15-night.md", "---\ndate: 2026-09-15 23:30\n---\n".encode("utf-16")
    )
    first, second = replayed(root, FIRST_DAY, FIRST_DAY + DAY)
    assert "inbox/jay/2026-09-15-night.md" in paths(second.brief) - paths(first.brief)


def test_an_undated_note_is_placed_by_its_mtime_and_says_so(root):
    write_atomic(root / "inbox/jay/thoughts.md", b"Nothing today.")
    noon = dt.datetime(2026, 9, 16, 4, tzinfo=dt.UTC).timestamp()
    os.utime(root / "inbox/jay/thoughts.md", (noon, noon))
    notes = brief_on(root, FIRST_DAY + DAY).notes
    assert [note.path for note in notes if note.time_source == "mtime"] == ["inbox/jay/thoughts.md"]


def test_unreadable_notes_are_reported_and_stop_nothing(root):
    before = brief_on(root, FIRST_DAY)
    os.mkfifo(root / "inbox/jay/2026-09-15-fifo.md")
    (root / "inbox/jay/2026-09-15-loop.md").symlink_to("2026-09-15-loop.md")
    (root / "inbox/jay/2026-09-15-picture.md").write_bytes(b"\x89PNG\r\n")
    after = brief_on(root, FIRST_DAY)
    failed = [note.error for note in after.notes if note.status == "failed"]
    assert [word in error for word, error in zip(("FIFO", "loop", "PNG"), failed, strict=True)] == [True] * 3
    assert after.increments == before.increments


def test_each_note_is_read_and_weighed_once_and_only_where_needed(root, monkeypatch):
    calls = {"read_note": [], "weigh_on_demand": []}
    for name, seen in calls.items():
        real = getattr(folder, name)
        monkeypatch.setattr(
            folder, name, lambda *given, real=real, seen=seen: seen.append(given[0]) or real(*given)
        )
    write_atomic(root / "inbox/jay/2026-01-01-old.md", b"Long ago.")
    write_atomic(root / "inbox/jay/2026-09-17T2201-future.md", b"Too late.")
    results = replayed(root, FIRST_DAY, LAST_DAY, topics=["inference", "agent"])
    in_windows = {note.path for result in results for note in result.brief.notes}
    assert (
        len(calls["read_note"]) == len(set(calls["read_note"])) == len(in_windows) + 1
    )  # The earlier brief.
    assert len(calls["weigh_on_demand"]) == len(set(calls["weigh_on_demand"])) > 0


def test_a_long_replay_lets_go_of_the_notes_of_earlier_days(root, monkeypatch):
    monkeypatch.setattr(memo, "slot", lru_cache(maxsize=16)(memo.slot.__wrapped__))
    days = replay(open_workspace(root), ["inference"], FIRST_DAY, LAST_DAY + 5 * DAY)
    item = weakref.ref(next(days).inputs.notes[0].reading.items[0])
    for _ in range(7):
        next(days)
    assert item() is None


def test_earlier_notes_are_no_candidates_and_do_not_count_as_told(root):
    brief = brief_on(root, FIRST_DAY + DAY)
    assert fates(brief)["arxiv:2609.90111"] != "reported"
    assert MOSS not in fates(brief)
    assert (brief.baseline.told, brief.baseline.days_of_notes) == (3, 1)


def test_our_published_brief_is_baseline_and_never_a_note(root):
    publish(root, replayed(root, FIRST_DAY)[0])
    assert fates(brief_on(root, FIRST_DAY + DAY))["arxiv:2609.90111"] == "reported"
    assert not any("e1prep" in path for path in paths(brief_on(root, FIRST_DAY, "agent")))


def test_a_range_ignores_our_briefs_of_the_days_that_it_redoes(root):
    before = replayed(root, FIRST_DAY, LAST_DAY)
    for result in before:
        publish(root, result)
    assert [result.brief for result in replayed(root, FIRST_DAY, LAST_DAY)] == [
        result.brief for result in before
    ]


@pytest.mark.parametrize(
    "name", ["2026-09-16-inference-e1prep.txt", "2026-09-16-Inference-E1prep-v2.md", "last night.md"]
)
def test_a_brief_by_somebody_else_counts_from_the_next_day(root, name):
    write_atomic(
        root / "inbox/spark" / name,
        HAND_WRITTEN.format(topic="inference", day="2026-09-16").encode("gb18030"),
    )
    *_, same_day, next_day = replayed(root, FIRST_DAY, LAST_DAY)
    assert ANY_ORDER not in fates(same_day.brief)
    assert (name in to_markdown(same_day.brief)) == name.startswith("2026")  # The other has only an mtime.
    assert fates(next_day.brief)[ANY_ORDER] == fates(brief_on(root, LAST_DAY))[ANY_ORDER] == "reported"


def test_another_agents_brief_of_another_topic_is_a_note(root):
    path = "inbox/spark/2026-09-16-llm-infra-e1prep.md"
    write_atomic(root / path, HAND_WRITTEN.format(topic="llm-infra", day="2026-09-16").encode())
    brief = brief_on(root, FIRST_DAY + DAY)
    assert path in paths(brief)
    assert ANY_ORDER in fates(brief)


def test_since_document_reaches_back_to_the_documents_cutoff(root):
    settings = root / "e1brief.toml"
    settings.write_bytes(b'window = "since-document"\n' + settings.read_bytes())
    brief = brief_on(root, LAST_DAY)
    assert (brief.window.kind, brief.window.start.isoformat()) == (
        "since-document",
        "2026-09-15T05:00:00+08:00",
    )
    assert "inbox/tom/2026-09-15T0840-arxiv-listing.md" in paths(brief)
    assert "window_fallback" in {notice.code for notice in brief_on(root, FIRST_DAY - DAY).notices}


def test_the_document_is_taken_from_git_as_it_stood(root):
    commit_all(root, "2026-09-15T05:00:00+08:00")
    with (root / "knowledge/inference.md").open("a", encoding="utf-8") as document:
        document.write("\n- MossKV (arXiv:2609.90110)\n")
    current = brief_on(root, FIRST_DAY)
    commit_all(root, "2026-09-16T05:00:00+08:00")
    then = brief_on(root, FIRST_DAY)
    assert (current.baseline.origin, fates(current)[MOSS] == "new") == ("current", False)
    assert (then.baseline.origin, fates(then)[MOSS]) == ("git", "new")


def test_an_inbox_that_cannot_be_listed_is_named_on_every_day(root, tmp_path):
    write_atomic(tmp_path / "elsewhere" / "2026-09-15-note.md", b"private")
    (root / "inbox/guest").symlink_to(tmp_path / "elsewhere")
    for result in replayed(root, FIRST_DAY, LAST_DAY):
        assert "inbox/guest: it is a symbolic link that leaves the workspace" in to_markdown(result.brief)


def test_what_our_last_brief_left_to_verify_stays_open(root):
    last = replayed(root, LAST_DAY)[0]
    publish(root, last)
    urgent = {check.id for check in last.brief.to_verify if check.priority != "P2"}
    assert urgent
    assert {check.id for check in brief_on(root, LAST_DAY + DAY).to_verify} == urgent


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_whole_workspace_saved_another_way_gives_the_same_brief(root, encoding):
    before = brief_on(root, LAST_DAY)
    for file in filter(Path.is_file, root.rglob("*")):
        file.write_bytes(file.read_bytes().decode().replace("\n", "\r\n").encode(encoding))
    after = brief_on(root, LAST_DAY)
    assert after.model_dump(exclude={"notes"}) == before.model_dump(exclude={"notes"})
