import json
import os
import subprocess
import sys

import pytest

from tests.support.example import copy_example

RANGE = ("--date", "2026-09-15", "--to", "2026-09-17")
LAST = ("--date", "2026-09-17", "--topic", "inference")
ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.fixture
def root(tmp_path):
    return copy_example(tmp_path / "ws")


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def last_brief(e1brief, root):
    assert e1brief("replay", root, *LAST, "--out", root.parent / "out").returncode == 0
    return json.loads((root.parent / "out/2026-09-17-inference-e1prep.json").read_bytes())


def test_replay_writes_three_files_a_brief_shows_progress_and_leaves_the_workspace_alone(
    e1brief, root, tmp_path
):
    before = contents(root)
    done = e1brief("replay", root, *RANGE, "--out", tmp_path / "new" / "out")
    assert done.returncode == 0
    assert set(contents(tmp_path / "new" / "out")) == {
        f"2026-09-{day}-{topic}-e1prep.{ending}"
        for day in (15, 16, 17)
        for topic in ("inference", "agent")
        for ending in ("md", "json", "html")
    }
    assert [line.split()[0] for line in done.stderr.splitlines()] == [f"[{n}/6]" for n in range(1, 7)]
    assert "2026-09-16 inference: 1 increment from 2 notes (thin)" in done.stderr
    assert all(line.endswith("-e1prep.md") for line in done.stdout.splitlines())
    assert contents(root) == before


def test_the_same_input_gives_the_same_bytes_on_any_machine(e1brief, tmp_path):
    machines = [
        {"TZ": "UTC", "PYTHONHASHSEED": "1"},
        {"TZ": "America/Los_Angeles", "PYTHONHASHSEED": "2"} | ASCII,
    ]
    outputs = []
    for number, machine in enumerate(machines):
        root = copy_example(tmp_path / f"工作区 {number}")
        (root / "inbox/stephen/2026-09-15-industry.txt").rename(root / "inbox/stephen/2026-09-15 简讯.TXT")
        for count, path in enumerate(sorted(root.rglob("*"), reverse=bool(number))):
            os.utime(path, (0, 1_789_000_000 + 40_000 * count))
        done = e1brief("replay", root, *RANGE, "--out", tmp_path / f"out{number}", env=machine)
        assert done.returncode == 0, done.stderr
        outputs.append(contents(tmp_path / f"out{number}"))
    assert outputs[0] == outputs[1]


def test_a_workspace_without_settings_is_replayed(e1brief, root):
    (root / "e1brief.toml").unlink()
    assert last_brief(e1brief, root)["window"]["end"] in ("2026-09-17T22:00:00Z", "2026-09-17T22:00:00+00:00")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("replay nowhere --date 2026-09-17 --out out", "workspace nowhere does not exist"),
        ("replay ws/README.md --date 2026-09-17 --out out", "is not a folder"),
        ("replay ws --date 2026-09-17 --topic inferense --out out", 'did you mean "inference"'),
        ("replay ws --date 2026-02-30 --out out", '"2026-02-30" is not a date'),
        ("replay ws --date 0001-01-01 --out out", "is not a date"),
        ("replay ws --date 2026-09-17 --to 2026-09-16 --out out", "is before --date"),
        ("replay ws --out out", "--date"),
        ("replay ws --date 2026-09-17", "--out"),
        ("replay ws --date 2026-09-17 --out ws/README.md/x", "is not a folder"),
        ("replay ws --date 2026-09-17 --out ws/inbox/tom", "--publish"),
        ("replay ws --dates 2026-09-17", "--dates"),
        ("replay mistyped --date 2026-09-17 --out out", 'did you mean "cutoff"'),
        ("resolve ws conflict", "is not the id of a thing to verify"),
        ("repaly ws", "repaly"),
        ("items nothing.md", "nothing.md does not exist"),
        ("pin ws x --topic 推理", 'unknown topic "推理"'),
    ],
)
def test_a_wrong_call_gets_one_line_and_exit_2(e1brief, root, tmp_path, call, cause):
    (tmp_path / "mistyped").mkdir()
    (tmp_path / "mistyped" / "e1brief.toml").write_text('cutof = "22:00"')
    done = e1brief(*call.split(), cwd=tmp_path, env=ASCII)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert cause in done.stderr
    assert not (tmp_path / "out").exists()


def test_a_failed_write_gets_one_line_and_exit_1(e1brief, root, tmp_path):
    (tmp_path / "out" / "2026-09-17-inference-e1prep.md").mkdir(parents=True)
    done = e1brief("replay", root, *LAST, "--out", tmp_path / "out")
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].endswith("2026-09-17-inference-e1prep.md: Is a directory")
    assert "Traceback" not in done.stderr


def test_items_shows_how_a_note_is_read(e1brief, root):
    note = root / "inbox/spark/2026-09-15-paper-radar.md"
    first, *others = json.loads(e1brief("items", note, "--json", env=ASCII).stdout)
    assert (first["lines"], len(others)) == ([9, 9], 3)
    assert "MossKV" in first["title"]
    assert "2609.90110" in first["url"]
    assert "9-9  MossKV" in e1brief("items", note).stdout


def test_items_refuses_a_fifo_without_waiting(e1brief, tmp_path):
    os.mkfifo(tmp_path / "note.md")
    done = e1brief("items", tmp_path / "note.md")
    assert (done.returncode, "FIFO" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("query", "since", "answer"),
    [
        ("https://arxiv.org/pdf/2609.90131v2", "2026-09-17", "(new)"),
        ("2609.90133", "2026-09-17", "off_topic"),
        ("MossKV", "2026-09-15", "reported on 2026-09-15"),
        ("EchoDraft", "2026-09-17", "knowledge/inference.md:"),
        ("https://example.org/never-seen", "2026-09-17", "not found"),
    ],
)
def test_why_tells_a_storys_fate(e1brief, root, query, since, answer):
    done = e1brief("why", root, query, *LAST, "--since", since)
    assert done.returncode == 0
    assert answer in done.stdout.replace("Not found", "not found")


def test_pin_drop_and_resolve_hold_on_replay_until_they_are_undone(e1brief, root):
    before = last_brief(e1brief, root)
    check = before["to_verify"][0]["id"]
    corrections = [("pin", "arXiv:2609.90133"), ("drop", "AnyOrder"), ("resolve", check)]
    for action, target in corrections:
        assert e1brief(action, root, target, *LAST, "--why", "checked by the editor").returncode == 0
    after = last_brief(e1brief, root)
    assert after["increments"][0]["key"] == "arxiv:2609.90133"
    assert [story["key"] for story in after["passed_over"] if story["reason"] == "dropped"] == [
        "arxiv:2609.90131"
    ]
    assert check not in [entry["id"] for entry in after["to_verify"]]
    for action, target in corrections:
        assert e1brief(action, root, target, "--undo").returncode == 0
    assert last_brief(e1brief, root) == before
    assert e1brief("pin", root, "AnyOrder", "--undo").returncode == 1


@pytest.mark.parametrize(
    ("call", "unneeded"),
    [
        (
            ["--help"],
            {"pydantic", "sqlalchemy", "celery", "httpx", "fastapi", "jinja2", "structlog", "pyromark"},
        ),
        (
            ["replay", "ws", *LAST, "--out", "out"],
            {"sqlalchemy", "celery", "httpx", "fastapi", "trafilatura"},
        ),
    ],
)
def test_a_command_imports_only_what_it_needs(root, tmp_path, call, unneeded):
    program = "from e1brief.ops.cli.main import main; main()"
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-c", program, *call],
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & unneeded


def test_publishing_prints_only_the_path_on_stdout(e1brief, root):
    result = e1brief("replay", root, "--date", "2026-09-17", "--topic", "inference", "--publish")
    assert result.stdout.splitlines() == [str(root / "inbox" / "tom" / "2026-09-17-inference-e1prep.md")]
