import shlex
import shutil

import pytest

from benchmarks.places import INVENTED
from e1brief.ops.scaffold.document import read_given
from e1brief.schemas.errors import UsageError
from e1brief.workers.workspace.files import write_atomic
from e1brief.workers.workspace.settings import open_workspace

DOCUMENT = INVENTED / "knowledge/storage.md"


def files_in(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.slow
def test_the_printed_steps_lead_from_a_document_and_a_folder_of_notes_to_a_brief(e1brief, tmp_path):
    shutil.copy(DOCUMENT, tmp_path / "My Storage.MD")
    write_atomic(
        tmp_path / "notes/listing.md", (INVENTED / "inbox/tom/2026-02-02T0840-listing.md").read_bytes()
    )
    done = e1brief("init", "my ws", "--document", "My Storage.MD", cwd=tmp_path)
    settings = open_workspace(tmp_path / "my ws").settings
    topic = settings.topics["my-storage"]
    assert (settings.language, topic.document) == ("en", "knowledge/my-storage.md")
    assert f"keywords: {', '.join(topic.keywords)}\n" in done.stdout
    assert {"LSM trees", "预写日志"} < set(topic.keywords)
    copy, replay, doctor = (shlex.split(line) for line in done.stdout.splitlines()[-4:-1])
    shutil.copytree(tmp_path / "notes", tmp_path / copy[-1])
    last = e1brief(*replay[1:], cwd=tmp_path).stdout.splitlines()[-1]
    assert "### Increment 1" in (tmp_path / last).read_text(encoding="utf-8")
    assert e1brief(*doctor[1:], cwd=tmp_path).returncode == 0
    assert (tmp_path / "My Storage.MD").read_bytes() == DOCUMENT.read_bytes()


@pytest.mark.slow
def test_chapters_are_copied_byte_for_byte_and_the_options_hold_over_the_proposal(e1brief, tmp_path):
    chapters = {
        "2-水权.md": "# 水权交易\r\n\r\n水权交易很多。".encode("utf-16"),
        "more/10.txt": "水价。".encode(),
    }
    for path, data in (chapters | {"map.png": b"\x89PNG"}).items():
        write_atomic(tmp_path / "book" / path, data)
    before = files_in(tmp_path / "book")
    done = e1brief("init", "ws", "--document", "book/", "--topic", "water", "--keyword", "水", cwd=tmp_path)
    settings = open_workspace(tmp_path / "ws").settings
    assert (settings.language, settings.topics["water"].keywords) == ("zh", ("水",))
    assert (files_in(tmp_path / "ws/knowledge/water"), files_in(tmp_path / "book")) == (chapters, before)
    assert "book/map.png" in done.stdout


def test_a_readme_is_named_after_its_folder_and_one_in_knowledge_stays_there(tmp_path):
    for path in ("Water Law/README.md", "ws/knowledge/rivers.md"):
        write_atomic(tmp_path / path, b"# Water law")
    assert list(read_given(tmp_path / "Water Law/README.md", tmp_path / "ws", None).copies) == [
        "knowledge/water-law.md"
    ]
    given = read_given(tmp_path / "ws/knowledge/rivers.md", tmp_path / "ws", None)
    assert (given.topic, given.document.path, given.copies) == ("rivers", "knowledge/rivers.md", {})


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (
            "# 水权\n\n" + "- [水权交易](https://example.org/a/long/path/of/many/latin/words/for/one)\n" * 60,
            "zh",
        ),
        ("# 水权\n\n## 交易", "zh"),
        ("# Water rights\n\n## Trade", "en"),
    ],
    ids=["addresses do not count", "Chinese headings alone", "English headings alone"],
)
def test_the_briefs_take_the_language_of_the_document(tmp_path, text, language):
    write_atomic(tmp_path / "water.md", text.encode())
    assert read_given(tmp_path / "water.md", tmp_path / "ws", None).language == language


@pytest.mark.parametrize(
    "saved",
    [lambda text: text.encode("utf-8-sig"), lambda text: text.replace("\n", "\r\n").encode("utf-16")],
)
def test_how_the_document_was_saved_changes_no_proposal(tmp_path, saved):
    write_atomic(tmp_path / "storage.md", saved(DOCUMENT.read_text(encoding="utf-8")))
    proposals = {
        read_given(file, tmp_path / "ws", None).proposal for file in (DOCUMENT, tmp_path / "storage.md")
    }
    assert len(proposals) == 1


@pytest.mark.parametrize(
    ("given", "files", "cause"),
    [
        ("gone.md", {}, "does not exist"),
        ("a.docx", {"a.docx": b"PK"}, "convert it first"),
        ("a.md", {"a.md": b" \n"}, "a.md is empty"),
        ("book", {"book/a.md": b""}, "book is empty"),
        ("book", {"book/a.png": b"x"}, "holds no Markdown"),
        ("book", {"book/1.md": b"# One", "book/2.md": bytes(range(256)) * 50}, "2.md cannot be read"),
        ("a.md", {"a.md": b"# New", "ws/knowledge/a.md": b"# Old"}, "never overwrites"),
        (".", {"a.md": b"# One"}, "would lie inside"),
    ],
)
def test_a_document_that_cannot_be_used_is_refused_with_the_cause(tmp_path, given, files, cause):
    for path, data in files.items():
        write_atomic(tmp_path / path, data)
    with pytest.raises(UsageError, match=cause):
        read_given(tmp_path / given, tmp_path / "ws", None)
