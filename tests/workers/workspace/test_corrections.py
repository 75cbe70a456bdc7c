import datetime as dt
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from e1brief.schemas.inputs import Correction
from e1brief.workers.workspace.correction_lines import format_line, parse_line
from e1brief.workers.workspace.corrections import add_correction, read_corrections, remove_corrections

DAY = dt.date(2026, 9, 17)
PIN = Correction(action="pin", target="arXiv:2609.90001", topic="inference", date=DAY)
WORDS = (
    st.text(st.sampled_from("ab1 #=\"“'\\：＝推"), min_size=1)
    .map(lambda text: " ".join(text.split()))
    .filter(bool)
)


def test_the_corrections_of_the_first_version_still_open():
    assert read_corrections(Path(__file__).parents[2] / "samples" / "workspace-0.1") == (
        (
            Correction(
                action="pin",
                target="https://example.org/post?id=7#results",
                topic="inference",
                date=DAY,
                why="asked for by the editor",
            ),
            Correction(action="drop", target="Larkspur PR #12", topic="my topic"),
            Correction(action="resolve", target="vc0ffee", date=dt.date(2026, 9, 18)),
        ),
        [],
    )


@settings(derandomize=True, max_examples=300, deadline=None)
@given(WORDS, st.none() | WORDS, WORDS | st.just(""))
def test_whatever_is_written_reads_back_the_same(target, topic, why):
    correction = Correction(action="drop", target=target, topic=topic, date=DAY, why=why)
    assert parse_line(format_line(correction)) == correction


@pytest.mark.parametrize(
    "line",
    [
        "  PIN\tEditor's PR #12  Date=2026/9/17 topic=inference",
        "pin: “Editor's PR #12” topic = inference date＝２０２６-０９-１７",
    ],
)
def test_a_line_typed_by_hand_is_understood(line):
    assert parse_line(line) == PIN.model_copy(update={"target": "Editor's PR #12"})


def test_a_wrong_line_is_named_and_the_others_hold(tmp_path):
    (tmp_path / "corrections.txt").write_text(
        "dorp a\npin b dat=2026-09-17\npin c date=01/02/2026\npin\ndrop d\n"
    )
    corrections, problems = read_corrections(tmp_path)
    assert [correction.target for correction in corrections] == ["d"]
    assert problems == [
        'corrections.txt:1: a line starts with pin, drop or resolve; did you mean "drop"?',
        'corrections.txt:2: unknown option "dat"; did you mean "date"?',
        'corrections.txt:3: "01/02/2026" is no date; write YYYY-MM-DD',
        "corrections.txt:4: pin needs a link, an id or a name",
    ]


def test_adding_and_undoing_keep_the_users_text(tmp_path):
    mine = "# 这是我自己写的备注\r\nnot a correction\r\ndrop   Moss   # 太旧了\r\n".encode("gb18030")
    (tmp_path / "corrections.txt").write_bytes(mine)
    assert [add_correction(tmp_path, PIN), add_correction(tmp_path, PIN)] == [True, False]
    assert (
        tmp_path / "corrections.txt"
    ).read_bytes() == mine + b"pin arXiv:2609.90001 topic=inference date=2026-09-17\r\n"
    assert (
        remove_corrections(tmp_path, Correction(action="pin", target="https://arxiv.org/abs/2609.90001v2"))
        == 1
    )
    assert (tmp_path / "corrections.txt").read_bytes() == mine


def test_a_drop_replaces_the_pin_of_the_same_story_and_day(tmp_path):
    drop = PIN.model_copy(update={"action": "drop"})
    add_correction(tmp_path, PIN)
    add_correction(tmp_path, drop)
    assert read_corrections(tmp_path) == ((drop,), [])
