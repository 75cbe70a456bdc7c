import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.notes.times import stamp_of
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.pipeline.text.limits import MOST_BLOCKS, MOST_BYTES, MOST_ITEMS, MOST_LINES, MOST_LINKS
from e1brief.schemas.notes import Reading

PIECES = [
    *"\n|*`[]()（）：；。\\\r\t《》",
    *[
        "\n\n",
        "\n# ",
        "\n## ",
        "\n- ",
        "\n  - ",
        "\n1. ",
        "\n> ",
        "\n|-|-|\n",
        "**",
        "\n```\n",
        "\n---\n",
        "; ",
    ],
    *[
        "<details>",
        "</details>",
        "<summary>",
        "</summary>",
        "<ul>",
        "<li>",
        "<table>",
        "<tr>",
        "<td>",
        "<b\n>",
    ],
    *['<a href="https://a.example/b/c">', "</a>", "<!--", "&#10;", "[^1]", "\n[1] https://a.example/d/e\n"],
    *[
        "https://arxiv.org/abs/2401.00001 ",
        "[#12](https://github.com/a/b/pull/12)",
        "#1234",
        "[a](javascript:b)",
    ],
    *["Sources", "URL: ", "Title: ", "E1 brief", "\n增量 1：", "some plain words ", "一些中文内容"],
]
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=400)


@seeded
@given(st.binary(max_size=300))
def test_any_bytes_are_read_or_refused_with_a_cause(data):
    reading = read_note(data, NO_CUES)
    assert (reading.status == "failed") == bool(reading.error)
    assert (reading.status == "read") == bool(reading.items)


@seeded
@given(st.lists(st.sampled_from(PIECES), min_size=8, max_size=40).map("".join))
def test_any_markup_gives_sound_items(text):
    reading = read_note(text.encode(), NO_CUES)
    assert Reading.model_validate_json(reading.model_dump_json()) == reading
    for item in reading.items:
        first, last = item.lines
        assert item.title.strip()
        assert 1 <= first <= last <= reading.line_count
        assert all(url.startswith(("http://", "https://")) for url in item.urls + item.background)
        assert all(first <= passage.lines[0] <= passage.lines[1] <= last for passage in item.passages)
        assert not any("\n" in passage.text for passage in item.passages)


PAST_A_LIMIT = {
    "larger than 16 MB": lambda: "a" * (MOST_BYTES + 1),
    "250,000 lines": lambda: "\n" * (MOST_LINES + 1),
    "line 1 is nested": lambda: ">" * 10_000 + " a",
    "line 2 is nested": lambda: "\n" + "<details>" * 10_000,
    "bullets and cells": lambda: (
        "|a" * 10 + "\n" + "|-" * 10 + "\n" + ("|1" * 10 + "\n") * (MOST_BLOCKS // 10)
    ),
    "different links": lambda: " ".join(f"https://a.example/p/{n}" for n in range(MOST_LINKS + 1)),
    "20,000 items": lambda: "".join(f"- https://a.example/p/{n}\n" for n in range(MOST_ITEMS + 1)),
}


@pytest.mark.parametrize("cause", PAST_A_LIMIT)
def test_a_note_past_a_limit_is_refused_with_the_cause(cause):
    reading = read_note(PAST_A_LIMIT[cause]().encode(), NO_CUES)
    assert reading.status == "failed"
    assert cause in reading.error


LINK = "https://arxiv.org/abs/2401.00001"
EXTREME = {
    "one enormous line": lambda: "word " * 400_000 + LINK,
    "nested brackets": lambda: "[" * 10_000 + "words" + "]" * 10_000 + f" {LINK}",
    "one link many times": lambda: f"[Quill paper]({LINK}) " * 50_000,
}


@pytest.mark.parametrize("name", EXTREME)
def test_an_extreme_note_within_the_limits_is_read(name):
    (item,) = read_note(EXTREME[name]().encode(), NO_CUES).items
    assert item.urls == (LINK,)
    assert len(item.title) <= 400


@pytest.mark.parametrize("data", [b"", b" \n\n", b"---\ndate: 2024-01-05\n---\n", b"# Title\n"])
def test_a_note_that_says_nothing_is_empty(data):
    assert read_note(data, NO_CUES).status == "empty"


@pytest.mark.parametrize(
    ("fields", "stamp"),
    [
        ("date: 2024-01-05", "2024-01-05"),
        ("date: 2024-01-05\ntime: '10:50'", "2024-01-05 10:50"),
        ("date: 2024-01-05\nupdated: 2024-01-05T10:50+08:00", "2024-01-05T10:50+08:00"),
        ("date: soon", None),
    ],
)
def test_the_stamp_prefers_a_time_of_day(fields, stamp):
    assert stamp_of(f"---\n{fields}\n---\n") == stamp
