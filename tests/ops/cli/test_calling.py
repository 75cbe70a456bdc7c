"""What the commands say to a new user, and to one who mistypes."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from e1brief.ops.example import LAST_DAY
from tests.support.briefs import DAY, a_brief
from tests.support.example import copy_example
from tests.support.shelves import shelve

ON_THE_LAST_DAY = ("--date", str(LAST_DAY), "--topic", "inference")


def test_the_help_cuts_no_summary_short(e1brief):
    commands = e1brief("--help", env={"COLUMNS": "80"}).stdout.partition("Commands:")[2].strip().splitlines()
    assert len(commands) > 20
    assert [line for line in commands if line.endswith("...")] == []


def test_a_wrong_choice_is_one_plain_line(e1brief, tmp_path):
    done = e1brief("init", tmp_path, "--language", "fr")
    assert (done.returncode, done.stderr.count("\n"), "Value error" in done.stderr) == (2, 1, False)


@pytest.mark.parametrize("command", ["failed", "retry", "backup", "status", "mcp"])
def test_a_folder_that_is_no_workspace_is_a_wrong_call(e1brief, tmp_path, command):
    done = e1brief(command, tmp_path)
    assert (done.returncode, done.stdout, "e1brief init" in done.stderr) == (2, "", True)


@pytest.mark.parametrize("call", [("why", "anything"), ("apply", "--dry-run")])
def test_the_topic_may_be_left_out_where_there_is_only_one(e1brief, storage, tmp_path, call):
    assert e1brief(call[0], storage.root, call[1], "--date", DAY).returncode == 0
    done = e1brief(call[0], copy_example(tmp_path / "two"), call[1], "--date", LAST_DAY)
    assert (done.returncode, done.stderr) == (2, "e1brief: give a topic: one of inference, agent\n")


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (("drop", "arXiv:2603.00001"), "matches: Tier1"),
        (("drop", "arXiv:2603.09999"), "warning: nothing"),
        (("drop", "Tier1", "--date", "2026-03-01"), "matches: Tier1"),
        (("pin", "Tier1", "--date", "2026-03-01"), "warning: nothing"),
        (("resolve", "v000000"), "warning: nothing"),
    ],
)
def test_a_correction_says_what_it_matches_and_is_kept_either_way(e1brief, storage, call, said):
    shelve(storage.root, a_brief())
    done = e1brief(call[0], storage.root, *call[1:])
    assert (done.returncode, done.stderr[: len(said)]) == (0, said)
    assert call[1] in (storage.root / "corrections.txt").read_text(encoding="utf-8")


def test_a_correction_finds_its_target_in_a_day_that_was_only_replayed(e1brief, tmp_path):
    done = e1brief("pin", copy_example(tmp_path), "AnyOrder", *ON_THE_LAST_DAY)
    assert done.stderr.startswith("matches: AnyOrder")


@pytest.mark.slow
def test_a_workspace_that_cannot_be_written_is_read_and_a_write_names_the_cause(e1brief, tmp_path):
    def run(command, *arguments):
        # Root ignores file modes for as long as it holds this capability.
        plain = ["setpriv", "--bounding-set", "-dac_override", "--inh-caps", "-dac_override"] * is_root
        program = Path(sys.executable).with_name("e1brief")
        call = [*plain, program, command, root, *arguments]
        return subprocess.run(call, capture_output=True, encoding="utf-8", check=False)

    root, is_root = copy_example(tmp_path / "ws"), tmp_path.stat().st_uid == 0
    if is_root and not shutil.which("setpriv"):
        pytest.skip("needs setpriv when run as root")
    assert e1brief("replay", root, *ON_THE_LAST_DAY, "--publish").returncode == 0
    subprocess.run(["chmod", "-R", "a-w", root], check=True)
    try:
        assert run("replay", *ON_THE_LAST_DAY, "--out", tmp_path / "out").returncode == 0
        assert "increment" in run("why", "AnyOrder", *ON_THE_LAST_DAY).stdout
        assert "ledger up" in run("status").stdout
        for call in (("pin", "AnyOrder"), ("apply", *ON_THE_LAST_DAY)):
            done = run(*call)
            assert (done.returncode, done.stderr.endswith(": Permission denied\n")) == (1, True), done.stderr
    finally:
        subprocess.run(["chmod", "-R", "u+w", root], check=True)
