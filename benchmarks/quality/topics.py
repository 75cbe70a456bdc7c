"""Finds the topics that have both a workspace and an answer key, and replays their briefs."""

import datetime as dt
import os
import subprocess
import sys
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.places import E1BRIEF, HERE, INVENTED, OUR_KEYS, SHARED
from benchmarks.quality.answer_key import AnswerKey, read_key

PROGRESS_FILE = "progress.txt"


@dataclass(frozen=True)
class Topic:
    name: str
    workspace: Path
    key: AnswerKey
    key_files: tuple[Path, ...]
    replay_from: dt.date
    """The first day of any key of its workspace, so that a topic scores the same alone and with others."""


def keyed_topics(shared: Path = SHARED) -> dict[str, Topic]:
    """A topic's key is `<topic>.tsv` and every `<topic>-*.tsv`, ours and those that come with the corpus."""
    files = [*sorted(OUR_KEYS.glob("*.tsv")), *sorted(shared.glob("eval/*.tsv"))]
    settings = [*INVENTED.glob("e1brief.toml"), *sorted(shared.glob("corpus/*/e1brief.toml"))]
    return {topic.name: topic for file in settings for topic in _topics_of(file, files)}


def replay(topics: Sequence[Topic], out: Path, *, shipped: bool = False) -> Path:
    """Replay one workspace's topics with the command itself, and give the folder of their briefs.

    It has the weights that were fitted without this workspace, unless the `shipped` ones are asked for.
    The command takes one topic or all. What it says on its way is kept beside the briefs.
    """
    first = topics[0]
    folder = out / first.workspace.name
    days = ["--date", str(first.replay_from), "--to", str(max(topic.key.last_day for topic in topics))]
    only = ["--topic", first.name] if len(topics) == 1 else []
    # A developer's own model or ledger must have no say in the figures.
    env = {name: value for name, value in os.environ.items() if not name.startswith("E1BRIEF_")}
    left_out = [sys.executable, "-m", "benchmarks.fitting.left_out", first.workspace.name]
    program = [E1BRIEF] if shipped else left_out
    command = [*program, "replay", first.workspace, *days, *only, "--out", folder.resolve()]
    done = subprocess.run(
        command, cwd=HERE.parent, env=env, capture_output=True, encoding="utf-8", check=False
    )
    if done.returncode:
        raise SystemExit(f"the replay of {first.workspace} failed:\n{done.stderr}")
    (folder / PROGRESS_FILE).write_text(done.stderr, encoding="utf-8")
    return folder


def _topics_of(settings: Path, key_files: list[Path]) -> Iterator[Topic]:
    unlisted = tomllib.loads((OUR_KEYS / "unlisted.toml").read_text(encoding="utf-8"))
    found = {}
    for name in tomllib.loads(settings.read_text(encoding="utf-8"))["topics"]:
        if files := tuple(file for file in key_files if f"{file.stem}-".startswith(f"{name}-")):
            found[name] = read_key(files, unlisted.get(name, ())), files
    for name, (key, files) in found.items():
        yield Topic(name, settings.parent, key, files, min(key.first_day for key, _ in found.values()))
