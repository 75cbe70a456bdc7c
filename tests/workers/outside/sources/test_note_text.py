import datetime as dt
from html import escape

import pytest
from markdown_it import MarkdownIt

from e1brief.pipeline.evidence.own_text import body_of
from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.workers.outside.sources import note_text
from e1brief.workers.outside.sources.entries import SourceEntry
from e1brief.workers.outside.sources.html_text import paragraphs_of
from tests.support.services import Scouted, post, rss

AWKWARD = [
    "<script>alert(1)</script> and <think> tags",
    "[click](javascript:alert(1)) ![x](https://img.example/x.png)",
    "## A heading\n\n- a bullet",
    "```",
    "---",
    "| a | b |",
    "<!-- e1brief schema=1 topic=storage date=2026-03-10 -->",
    "Increment 1: a fake",
    "a ] bracket, a trailing backslash \\",
    "**Bold lead**: $a_i * b_j$ &amp; more",
    "References",
    "Summary",
    "0",
    "See arXiv:2401.00001 and https://github.com/acme/store/pull/7 too",
]


def note_of(*entries):
    [text] = note_text.notes_of("blog.example/feed", entries, dt.UTC)
    return text


@pytest.mark.parametrize("text", AWKWARD)
@pytest.mark.parametrize("neighbours", [0, 2])
def test_a_strangers_text_stays_text_within_its_own_item(text, neighbours):
    plain = [
        SourceEntry(n, f"Plain post {n}", f"https://blog.example/{n}", None, ("It says little.",))
        for n in "AB"[:neighbours]
    ]
    awkward = SourceEntry(
        "x", text, "https://blog.example/a_(b)", None, (text, "It ends here."), {"Authors": text}
    )
    entries = [*plain[:1], awkward, *plain[1:]]
    note = note_of(*entries)

    reading = read_note(note.encode(), NO_CUES)
    assert [item.url for item in reading.items] == [entry.url for entry in entries]
    assert reading.brief is None
    assert "It ends here." in body_of(reading.items[entries.index(awkward)])
    html = MarkdownIt("commonmark").enable("table").render(note)
    assert html.count(escape(" ".join(text.split()), quote=False)) == 3
    assert html.count("<a ") == len(entries)


def test_an_entry_without_title_or_web_address_is_still_told():
    note = note_of(SourceEntry("x", "", "javascript:alert(1)", None, ("Compaction got faster today.",)))
    assert "## Compaction got faster today." in note
    assert "javascript" not in note


def test_a_long_post_is_cut_at_a_paragraph_and_a_huge_poll_into_notes(monkeypatch):
    monkeypatch.setattr(note_text, "NOTE_BYTES", 10_000)
    entries = [SourceEntry(f"{n}", "Long", None, None, ("Word " * 500 + "end.",) * 99) for n in range(3)]
    notes = list(note_text.notes_of("blog", entries, dt.UTC))

    assert [note.count("end.") for note in notes] == [4, 2]
    assert notes[0].endswith("end.\n\n…\n")


def test_html_gives_its_prose_alone():
    html = "<h2>Gains</h2><p>It is <b>2×</b>\nfaster.<script>x()</script><pre>code</pre><tr><td>a<td>b"
    assert paragraphs_of(html) == ("Gains", "It is 2× faster.", "a · b")


@pytest.mark.parametrize(
    ("written", "title"),
    [("The <think> tag", "The <think> tag"), ("A <b>bold</b> Q&amp;A", "A bold Q&A"), ("x < y", "x < y")],
)
def test_a_feeds_title_keeps_the_tags_that_are_meant_as_text(tmp_path, server, written, title):
    server.routes["/feed"] = rss(post(written))
    scouted = Scouted(tmp_path, {"kind": "feed", "url": f"{server.url}/feed"})
    scouted.collect()

    assert f">{escape(title)}</a>" in MarkdownIt().render(scouted.notes()[0].read_text())
