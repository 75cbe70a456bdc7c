import pytest

from e1brief.pipeline.brief.audit import audit
from e1brief.pipeline.brief.render.markdown import to_markdown
from e1brief.pipeline.decide import decide
from e1brief.pipeline.notes.file_names import titled_by_name
from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.schemas.inputs import Correction
from tests.support.days import Days, fate, paper

QUILL = paper("Quill", 1)
DISCARDED = f"{QUILL}Verdict: discard (an advert without code)\n"


def test_a_discarded_story_is_passed_over_with_its_notes_reason():
    brief = Days()(DISCARDED + paper("Reed", 2))
    assert (fate(brief, "Quill"), fate(brief, "Reed")) == ("minor", "new")
    assert brief.passed_over[0].detail == "discarded by its note: an advert without code"
    assert "(an advert without code)" in to_markdown(brief)


def test_a_copy_does_not_undo_a_verdict_but_a_note_that_says_more_does():
    assert fate(Days()(DISCARDED, QUILL), "Quill") == "minor"
    backing = paper("Quill", 1, more="Our replica confirmed the gain under skewed keys, with stable latency.")
    assert fate(Days()(DISCARDED, backing), "Quill") == "new"


def test_a_pin_undoes_a_verdict():
    pin = Correction(action="pin", target="arxiv:2603.00001")
    assert fate(Days()(DISCARDED, corrections=[pin]), "Quill") == "new"


def test_rows_and_entries_that_cannot_be_read_are_named():
    brief = Days()(
        "## Papers\n\n| Title | Link |\n|-|-|\n"
        "| Quill | https://a.example/p/quill |\n| Reed | htp:/a.example |\n"
        "| A | B | https://a.example/p/b |\n\n"
        "## Posts\n\n- [Slate](https://a.example/p/slate): faster.\n- **Tern**: see above\n"
        "- [Wren](https://a.example/p/wren): smaller.\n- **No new releases** today."
    )
    assert brief.notes[0].unread == ((8, 8), (9, 9), (14, 14))
    assert "digest0.md: L8, L9, L14" in to_markdown(brief)


def test_a_note_with_an_increment_and_unread_lines_is_not_listed_twice():
    brief = Days()(QUILL + "%% a comment that is never closed\n\nMore words.\n")
    assert brief.increments
    assert brief.notes[0].unread
    assert audit(to_markdown(brief)) == []


def test_rows_that_differ_only_in_their_numbers_keep_their_one_line():
    rows = (
        f"| [{name}](https://a.example/p/{name}) | v1.{n} came out on 7/{n} |\n"
        for n, name in enumerate("ABC", 1)
    )
    items = read_note(f"| Project | Change |\n|-|-|\n{''.join(rows)}".encode(), NO_CUES).items
    assert [item.passages[0].role for item in items] == ["body"] * 3


CLIP = (
    "---\nurl: https://a.example/p/quill\n---\nIt rained all week. Quill is a storage engine without locks."
)


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("A log without locks.md", "A log without locks"),
        ("2026-01-05 0930 A log without locks (1).md", "A log without locks"),
        ("2026-01-05T0930-a-log-without-locks.md", "a log without locks"),
        ("20260105_没有锁的日志.md", "没有锁的日志"),
        ("2026-01-05-clip.md", "It rained all week"),
        ("Daily notes 2026-01-05.md", "It rained all week"),
    ],
)
def test_an_untitled_clipping_is_titled_by_its_files_name(name, title):
    reading = titled_by_name(read_note(CLIP.encode(), NO_CUES), f"inbox/jay/{name}", NO_CUES)
    assert reading.items[0].title == title


def test_the_files_name_titles_the_story_unless_the_note_has_a_title():
    days = Days()
    titled = CLIP.replace("quill\n", "reed\ntitle: Reed compacts on demand\n").replace("Quill is", "Reed is")
    notes = (days.note(CLIP, "jay/A log without locks"), days.note(titled, "jay/Saved from the web"))
    brief, _ = decide(days.state, days.inputs().model_copy(update={"notes": notes}))
    stories = (*brief.increments, *brief.passed_over)
    assert {story.title for story in stories} == {"A log without locks", "Reed compacts on demand"}
