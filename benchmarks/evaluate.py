"""Replays each workspace that has an answer key, scores its briefs, and exits 1 below the recorded floors.

Each workspace is scored with the weights that were fitted without it.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from benchmarks.places import SHARED
from benchmarks.quality.floors import floors_for, read_floors, shortfalls, write_floors
from benchmarks.quality.scoring import Briefs, Figures, Share, missed, read_briefs, score, tellings
from benchmarks.quality.topics import Topic, keyed_topics, replay


def main() -> int:
    topics = keyed_topics()
    options = parse_arguments(list(topics))
    if not SHARED.is_dir():
        print(f"There is no corpus in {SHARED}, so only the invented workspace is scored.", file=sys.stderr)
    chosen = [topic for topic in topics.values() if topic.name in (options.keys or topics)]
    figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        for topic, briefs in replayed(chosen, options.out or Path(scratch), options.shipped):
            figures[topic.name] = score(briefs, topic.key, topic.workspace)
            if options.show:
                print_picks(topic, briefs)
    print_table(figures)
    if options.record:
        write_floors(read_floors() | {name: floors_for(found) for name, found in figures.items()})
    failures = list(failures_of(figures))
    print("", *failures or ["Every figure holds its floor."], sep="\n")
    return 1 if failures else 0


def parse_arguments(names: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.evaluate", description=__doc__)
    parser.add_argument("keys", nargs="*", metavar="KEY", help=f"any of {', '.join(names)}; by default all")
    parser.add_argument("--show", action="store_true", help="list every pick, and the top stories missed")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="keep the briefs, a folder for each workspace"
    )
    parser.add_argument("--shipped", action="store_true", help="use the weights fitted to all keys")
    parser.add_argument("--record", action="store_true", help="rewrite these keys' floors from this run")
    options = parser.parse_args()
    if unknown := [name for name in options.keys if name not in names]:
        parser.error(f"there is no key for {', '.join(unknown)}; choose from {', '.join(names)}")
    return options


def replayed(topics: list[Topic], out: Path, shipped: bool) -> Iterator[tuple[Topic, Briefs]]:
    for workspace, group in groupby(topics, lambda topic: topic.workspace):
        print(f"replaying {workspace.name}", file=sys.stderr)
        together = list(group)
        folder = replay(together, out, shipped=shipped)
        yield from ((topic, read_briefs(folder, topic.name, topic.key.days())) for topic in together)


def failures_of(figures: dict[str, Figures]) -> Iterator[str]:
    floors = read_floors()
    for name, found in figures.items():
        if name in floors:
            yield from (f"{name}: {shortfall}" for shortfall in shortfalls(found, floors[name]))
        else:
            yield f"{name}: it has no floors yet; write them with --record {name}"


def print_picks(topic: Topic, briefs: Briefs) -> None:
    told = list(tellings(briefs, topic.key, topic.workspace))
    for one in told:
        place = {True: "placed", False: "MISPLACED", None: "-"}[one.placed]
        kind = "REPEAT" if one.kind == "repeat" else one.kind
        print(topic.name, one.day, one.grade, kind, place, one.title[:90], sep="\t")
    for story in missed(told, topic.key):
        print(topic.name, story.day, story.grade, "MISSED", story.links[0], story.name, sep="\t")
    print()


def print_table(figures: dict[str, Figures]) -> None:
    rows = [["", *figures]]
    rows += [
        [name, *(cell(found[name]) for found in figures.values())] for name in next(iter(figures.values()))
    ]
    for name, *cells in rows:
        print(f"{name:<16}" + "".join(f"{text:>15}" for text in cells))


def cell(figure: int | Share) -> str:
    if isinstance(figure, Share):
        return "-" if figure.value is None else f"{figure} {figure.value:.2f}"
    return str(figure)


if __name__ == "__main__":
    sys.exit(main())
