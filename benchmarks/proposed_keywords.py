"""Scores each key with the description and keywords that `init --document` proposes, and with its own."""

import argparse
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import tomlkit

from benchmarks.evaluate import print_table, replayed
from benchmarks.quality.scoring import Figures, score
from benchmarks.quality.topics import Topic, keyed_topics
from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.picking.proposal import propose
from e1brief.workers.workspace.documents import read_snapshot
from e1brief.workers.workspace.settings import SETTINGS_FILE, open_workspace

COMPARED = ("worthy_picks", "on_topic", "worthy", "top_recall")


def main() -> None:
    topics = keyed_topics()
    parser = argparse.ArgumentParser(prog="python -m benchmarks.proposed_keywords", description=__doc__)
    parser.add_argument("keys", nargs="*", metavar="KEY", help=f"any of {', '.join(topics)}; by default all")
    names = parser.parse_args().keys or topics
    if unknown := [name for name in names if name not in topics]:
        parser.error(f"there is no key for {', '.join(unknown)}; choose from {', '.join(topics)}")
    chosen = [topic for topic in topics.values() if topic.name in names]
    with tempfile.TemporaryDirectory() as scratch:
        copies = {root: with_proposals(root, Path(scratch)) for root in {topic.workspace for topic in chosen}}
        proposed = [replace(topic, workspace=copies[topic.workspace]) for topic in chosen]
        for label, keyed in (("proposed", proposed), ("own", chosen)):
            figures = figures_of(keyed, Path(scratch, label))
            print(f"\nWith {label} keywords")
            print_table(figures)


def with_proposals(root: Path, scratch: Path) -> Path:
    """Copy the workspace, and give each of its topics what is proposed from its document."""
    copy = Path(shutil.copytree(root, scratch / root.name, copy_function=shutil.copyfile))
    workspace = open_workspace(copy)
    settings = tomlkit.parse((copy / SETTINGS_FILE).read_text(encoding="utf-8")).unwrap()
    for name, table in settings["topics"].items():
        proposal = propose(read_document(read_snapshot(workspace, name), workspace.settings.cues), name)
        print(f"{name}: {', '.join(proposal.keywords)}", file=sys.stderr)
        table.update(proposal._asdict())
    (copy / SETTINGS_FILE).write_text(tomlkit.dumps(settings), encoding="utf-8")
    return copy


def figures_of(topics: list[Topic], out: Path) -> dict[str, Figures]:
    scored = {
        topic.name: score(briefs, topic.key, topic.workspace)
        for topic, briefs in replayed(topics, out, shipped=False)
    }
    return {name: {figure: found[figure] for figure in COMPARED} for name, found in scored.items()}


if __name__ == "__main__":
    main()
