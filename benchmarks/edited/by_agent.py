"""Scores the days that an agent has edited, from its recorded, model-written edits."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.evaluate import print_table, replayed
from benchmarks.quality.scoring import score
from benchmarks.quality.topics import keyed_topics

EDITS = Path(__file__).with_name("agent")


def main() -> None:
    figures = {}
    for topic in keyed_topics().values():
        if not (edits := sorted(EDITS.glob(f"*-{topic.name}.json"))):
            continue
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch, topic.workspace.name)
            (root / "edits").mkdir(parents=True)
            for file in edits:
                shutil.copy(file, root / "edits")
            shutil.copytree(topic.workspace, root, copy_function=shutil.copyfile, dirs_exist_ok=True)
            [(_, briefs)] = replayed([replace(topic, workspace=root)], Path(scratch, "out"), shipped=False)
            figures[topic.name] = score(briefs, topic.key, root)
    if not figures:
        raise SystemExit("The edits are of the corpus, which is absent.")
    print_table(figures)


if __name__ == "__main__":
    main()
