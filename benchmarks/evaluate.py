"""`make eval`: score the corpus's briefs against the answer keys, and check that a poorer day shrinks."""

import datetime as dt
import importlib.util
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from e1brief.pipeline.brief.render import to_json
from e1brief.pipeline.decide import decide
from e1brief.schemas.inputs import Inputs, Note
from e1brief.workers.days.replay import Replayed, replay
from e1brief.workers.workspace.settings import open_workspace

SHARED = Path(__file__).resolve().parents[2] / "shared"
CORPUS = SHARED / "corpus" / "august"
OUR_KEYS = Path(__file__).with_name("keys")
WEEK_ONE = SHARED / "eval" / "inference-week1.tsv"
KEYS = [
    ("inference", WEEK_ONE),
    ("inference", OUR_KEYS / "inference-week2.tsv"),
    ("rag", OUR_KEYS / "rag.tsv"),
    ("agent", OUR_KEYS / "agent.tsv"),
]
AT_LEAST = {
    "on_topic": 0.95,
    "worthy": 0.80,
    "top_recall": 0.65,
    "non_paper_recall": 0.45,
    "placed": 0.85,
    "grounded": 1.0,
}


def main() -> int:
    if not CORPUS.is_dir():
        print("skipped: needs the corpus and the scorer in ../shared")
        return 0
    scorer = load_scorer()
    labels = {path: scorer.read_labels(path) for _, path in KEYS}
    days = sorted(dt.date.fromisoformat(story.date) for stories in labels.values() for story in stories)
    replayed = list(replay(open_workspace(CORPUS), sorted({topic for topic, _ in KEYS}), days[0], days[-1]))
    with tempfile.TemporaryDirectory() as folder:
        for one in replayed:
            name = f"{one.brief.date}-{one.brief.topic}-e1prep.json"
            Path(folder, name).write_text(to_json(one.brief), encoding="utf-8")
        show = "--show" in sys.argv
        figures = {
            path: scorer.score(CORPUS, Path(folder), labels[path], topic, show) for topic, path in KEYS
        }
    print_table(figures)
    print("\nIncrements with, then without, the stories graded 2 and 3:")
    print(", ".join(shrinking(replayed, labels[WEEK_ONE], scorer)))
    week_one = figures[WEEK_ONE]
    short = [name for name, least in AT_LEAST.items() if week_one[name] < least]
    short += [name for name in ("repeats", "bad_count") if any(one[name] for one in figures.values())]
    print(f"\nShort of the target: {', '.join(short)}" if short else "\nAll targets are met.")
    return int(bool(short))


def load_scorer() -> ModuleType:
    spec = importlib.util.spec_from_file_location("score", SHARED / "eval" / "score.py")
    assert spec
    assert spec.loader
    scorer = sys.modules["score"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(scorer)
    return scorer


def print_table(figures: dict[Path, dict[str, Any]]) -> None:
    names = list(figures[WEEK_ONE])
    print("| key | " + " | ".join(names) + " |\n" + "|---" * (len(names) + 1) + "|")
    for path, row in figures.items():
        print(f"| {path.stem} | " + " | ".join("-" if row[n] is None else str(row[n]) for n in names) + " |")


def shrinking(replayed: list[Replayed], stories: list[Any], scorer: ModuleType) -> Iterator[str]:
    worthy = {key for story in stories if story.grade >= 2 for key in story.keys}
    days = scorer.days_of(stories)
    week = [one for one in replayed if one.brief.topic == "inference" and str(one.brief.date) in days]
    state = week[0].state_before
    for one in week:
        poorer, state = decide(state, without(one.inputs, worthy, scorer))
        yield f"{one.brief.date:%m-%d}: {len(one.brief.increments)} to {len(poorer.increments)}"


def without(inputs: Inputs, keys: set[str], scorer: ModuleType) -> Inputs:
    def thinned(note: Note) -> Note:
        items = tuple(item for item in note.reading.items if keys.isdisjoint(map(scorer.key_of, item.urls)))
        reading = note.reading.model_copy(update={"items": items})
        return note.model_copy(update={"reading": reading, "evidence": None, "matches": None})

    return inputs.model_copy(update={"notes": tuple(map(thinned, inputs.notes))})


if __name__ == "__main__":
    sys.exit(main())
