import pytest

from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.markdown.blocks import parse
from e1brief.pipeline.markdown.comments import outside_comments, without_comments
from e1brief.pipeline.markdown.escaping import escape
from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.schemas.document import DocumentFile, Snapshot

QUILL = "[Quill](https://a.example/p/quill): a log without locks."
REED = "- [Reed](https://a.example/p/reed): compaction on demand."
COMMENTS = {
    "inline": f"- {QUILL} OPEN secret, 50% sure CLOSE It is fast.",
    "before the words": f"- OPEN secret CLOSE {QUILL}",
    "over blank lines": f"- {QUILL} OPEN secret\n\n## secret\n\n- [secret](https://a.example/p/secret)\nCLOSE",
    "with a fence in it": f"OPEN\n```\nsecret\nCLOSE\n- {QUILL} OPEN secret CLOSE",
    "with a backtick in it": f"- {QUILL} OPEN a`secret CLOSE and OPEN b`secret CLOSE",
    "in a nested bullet": f"- {QUILL}\n\n    - It is fast. OPEN secret CLOSE",
    "in the front matter": f"---\ntitle: Links OPEN secret CLOSE\n---\n- {QUILL}",
    "with a citation's address": f"- {QUILL}[1]\n\nOPEN\n[1] https://a.example/p/secret\nCLOSE",
}


@pytest.mark.parametrize("marks", [("%%", "%%"), ("<!--", "-->")])
@pytest.mark.parametrize("name", COMMENTS)
def test_a_comment_reaches_neither_an_item_nor_the_document(name, marks):
    text = COMMENTS[name].replace("OPEN", marks[0]).replace("CLOSE", marks[1]) + f"\n\n{REED}\n"
    reading = read_note(text.encode(), NO_CUES)
    last = text.count("\n")
    assert [item.title for item in reading.items] == ["Quill", "Reed"]
    assert reading.items[1].lines == (last, last)
    document = read_document(Snapshot(path="a.md", files=(DocumentFile(path="a.md", text=text),)), NO_CUES)
    assert "secret" not in reading.model_dump_json() + repr((document.sections, document.entries))


@pytest.mark.parametrize("mark", ["%%", "<!--"])
def test_an_unclosed_comment_hides_the_rest_and_its_lines_are_named(mark):
    reading = read_note(f"{REED}\n- {QUILL} {mark} secret\n\nsecret\n".encode(), NO_CUES)
    assert "secret" not in reading.model_dump_json()
    assert (len(reading.items), reading.unread) == (2, ((2, 4),))


@pytest.mark.parametrize(
    "text",
    [
        "```mermaid\n%% a remark\n```\nWords.",
        "- Run it:\n  ~~~\n  %%timeit\n  ~~~\nWords.",
        "> ```html\n> <!-- a remark\n> ```\nWords.",
        "Run it:\n\n    %%timeit\n\nWords.",
        "Use `%%timeit` or ``<!--`` here.",
        "It is 50%% faster.",
        "An entry. <!-- e1brief 2026-01-05 arxiv:2401.00001 -->",
    ],
)
def test_code_and_our_own_marks_are_left_alone(text):
    assert without_comments(text) == text


def test_text_that_we_write_opens_no_comment():
    assert parse(escape("Use %%timeit or %%% here.")).children[0].text == "Use %%timeit or %%% here."


def test_new_lines_never_go_inside_a_comment():
    text = "One. %% a\n\nb %% Two. <!-- c\nd -->\nThree.\n%% never closed\nFour.\n"
    assert [outside_comments(text, line) for line in range(8)] == [0, 4, 4, 4, 4, 5, 5, 5]
