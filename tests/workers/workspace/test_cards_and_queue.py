import os

import pytest

from e1brief.pipeline.notes.cards import CARD_MARK
from e1brief.pipeline.text.cues import NO_CUES, Cues
from e1brief.workers.workspace import cards
from e1brief.workers.workspace.cards import read_cards
from e1brief.workers.workspace.files import write_atomic
from e1brief.workers.workspace.layout import CARDS_READ
from e1brief.workers.workspace.queue import BLOCK_END, BLOCK_START, read_queue
from e1brief.workers.workspace.settings import open_workspace
from e1brief.workers.workspace.side_files import read_side_files


def card(root, text, name="1522-2609-90001.md"):
    write_atomic(root / "paper_cards" / name, text.encode())
    (found,), problems = read_cards(root, {})
    assert not problems
    return found


@pytest.mark.parametrize(
    "text",
    [
        "# Moss: Less Memory\n\n- **Main topic**: inference\n- **TLDR**: It saves memory.\n",
        "# Moss: Less Memory\r\n**主分类：** inference\r\n\r\n## TL;DR\r\n\r\n> It saves memory.\r\n",
        '---\ntitle: "Moss: Less Memory"\nmain_topic: inference\ntldr: >\n  It saves memory.\n---\n# Notes\n',
        "| 标题 | Moss: Less Memory |\n|---|---|\n| 主分类 | inference |\n| TLDR | It saves memory. |\n",
        "Moss: Less Memory\nTopic: inference\nTLDR:\nIt saves memory.\n",
        "#\u00a0Moss:\u00a0Less Memory\n-\u3000Topic:\u00a0inference\nTLDR: It saves memory.",
    ],
)
def test_a_card_is_read_in_any_layout(tmp_path, text):
    found = card(tmp_path, text)
    assert (found.number, found.arxiv, found.ours) == (1522, "2609.90001", False)
    assert (found.title, found.topic, found.tldr) == ("Moss: Less Memory", "inference", "It saves memory.")


@pytest.mark.parametrize(
    "tldr", ["", "- **TLDR**:\n- **Links**: none", "TLDR：待补", "## TLDR\n## Links", "TLDR:\nAuthors: A"]
)
def test_a_card_without_a_tldr_has_none(tmp_path, tldr):
    assert card(tmp_path, f"# Moss\n{tldr}").tldr is None


def test_the_settings_add_labels_and_placeholders(tmp_path):
    write_atomic(tmp_path / "paper_cards/1-2609-90001.md", b"Titel: Moos\nIn Kuerze: Es spart.\nTopic: offen")
    cues = '[cues]\ncard_title = ["Titel"]\ncard_tldr = ["in kuerze"]\ncard_placeholder = ["offen"]'
    (tmp_path / "e1brief.toml").write_text(f"[topics.moss]\n{cues}")
    [found] = read_side_files(open_workspace(tmp_path)).cards
    assert (found.title, found.tldr, found.topic) == ("Moos", "Es spart.", None)


def test_our_own_card_is_marked(tmp_path):
    found = card(tmp_path, f"# Moss\n\n{CARD_MARK}\n", "7-2609.90001v2 moss.MD")
    assert (found.number, found.arxiv, found.title, found.ours) == (7, "2609.90001", "Moss", True)


def test_the_queue_gives_the_users_open_entries_and_none_of_ours(tmp_path):
    lines = [
        "# Queue",
        "1. Moss arXiv:2609.90001",
        *(BLOCK_START, "1. Ours arXiv:2609.90002", BLOCK_END),
        "- [x] Done arXiv:2609.90003",
        "- [ ] Redraw the figure",
        *("| Paper | Why |", "|---|---|", "| https://arxiv.org/abs/2609.90004v2 | fast |"),
    ]
    (tmp_path / "work-queue.md").write_bytes("\r\n".join(lines).encode("utf-16"))
    assert [(entry.line, entry.keys) for entry in read_queue(tmp_path)] == [
        (2, ("arxiv:2609.90001",)),
        (7, ()),
        (10, ("arxiv:2609.90004",)),
    ]


@pytest.fixture
def opened(monkeypatch):
    """The names of the cards whose files are read."""

    def spying(root, path, limit):
        names.append(path.rpartition("/")[2])
        return original(root, path, limit)

    names, original = [], cards.read_text
    monkeypatch.setattr(cards, "read_text", spying)
    return names


def titles(root, cues=NO_CUES, **options):
    return [found.title for found in read_cards(root, cues, **options)[0]]


def test_only_changed_cards_are_read_again(tmp_path, opened):
    moss, fern = (tmp_path / "paper_cards" / name for name in ("1-2609-90001.md", "2-2609-90002.md"))
    write_atomic(moss, b"# Moss")
    write_atomic(fern, b"# Fern")
    assert titles(tmp_path, keep=True) == ["Moss", "Fern"]
    opened.clear()
    written = fern.stat()
    write_atomic(fern, b"# Reed")
    os.utime(fern, ns=(written.st_atime_ns, written.st_mtime_ns))
    assert (titles(tmp_path, keep=True), opened) == (["Moss", "Reed"], [fern.name])
    moss.rename(moss.with_name("3-2609-90003.md"))
    assert [(one.number, one.title) for one in read_cards(tmp_path, {})[0]] == [(2, "Reed"), (3, "Moss")]


def test_other_cues_or_code_or_a_damaged_cache_have_the_cards_read_anew(tmp_path, opened, monkeypatch):
    write_atomic(tmp_path / "paper_cards/1-2609-90001.md", b"# Moss\nTitel: Moos")
    assert titles(tmp_path, keep=True) == ["Moss"]
    assert titles(tmp_path, Cues(card_title=("titel",))) == ["Moos"]
    monkeypatch.setattr(cards, "code_version", lambda: "another")
    assert (titles(tmp_path, keep=True), len(opened)) == (["Moss"], 3)
    (tmp_path / CARDS_READ).write_text("{")
    assert (titles(tmp_path), len(opened)) == (["Moss"], 4)


def test_an_unreadable_card_is_named_every_time(tmp_path):
    write_atomic(tmp_path / "paper_cards/1-2609-90001.md", b"# Moss")
    write_atomic(tmp_path / "paper_cards/2-2609-90002.md", b"%PDF-1.7")
    for _ in range(2):
        _, problems = read_cards(tmp_path, {}, keep=True)
        assert problems == ["paper_cards/2-2609-90002.md: it is a PDF file, not text"]


def test_a_day_takes_the_users_cards_alone_and_reading_them_writes_nothing(tmp_path):
    write_atomic(tmp_path / "e1brief.toml", b"[topics.moss]")
    write_atomic(tmp_path / "paper_cards/1-2609-90001.md", f"# Moss\n\n{CARD_MARK}\n".encode())
    assert read_side_files(open_workspace(tmp_path)).cards == ()
    write_atomic(tmp_path / "paper_cards/2-2609-90002.md", b"# Fern")
    assert [found.title for found in read_side_files(open_workspace(tmp_path)).cards] == ["Fern"]
    assert not (tmp_path / CARDS_READ).exists()


def test_absent_files_differ_from_empty_ones(tmp_path):
    assert (read_cards(tmp_path, {})[0], read_queue(tmp_path)) == (None, None)
    (tmp_path / "paper_cards").mkdir()
    (tmp_path / "work-queue.md").touch()
    assert (read_cards(tmp_path, {})[0], read_queue(tmp_path)) == ((), ())


def test_unreadable_files_become_notices_and_a_cards_number_stays_taken(tmp_path):
    write_atomic(tmp_path / "e1brief.toml", b'language = "en"\n[topics.rag]')
    write_atomic(tmp_path / "paper_cards/9-2609-90001.md", b"%PDF-1.7")
    write_atomic(tmp_path / "corrections.txt", b"drop Moss topic=rags")
    os.mkfifo(tmp_path / "work-queue.md")
    side_files = read_side_files(open_workspace(tmp_path))
    assert [found.number for found in side_files.cards] == [9]
    assert [notice.text for notice in side_files.notices] == [
        'Left out: corrections.txt: unknown topic "rags"; did you mean "rag"?',
        "Left out: work-queue.md: it is a FIFO or a device, not a regular file",
        "Left out: paper_cards/9-2609-90001.md: it is a PDF file, not text",
    ]
