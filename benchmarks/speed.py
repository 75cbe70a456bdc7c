"""Replay against the yardstick: `python -m benchmarks.speed [PART...]`. Exits 1 if a limit is missed.

The parts are replay, tenfold and start. It needs Linux and an idle machine.
"""

import datetime as dt
import os
import statistics
import sys
import tempfile
import time
import tomllib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

from benchmarks.stretched import CORPUS, FIRST_DAY, write_workspace
from benchmarks.timing import Cost, measure

ROUNDS = 3
DAYS = 14


class Case(NamedTuple):
    options: tuple[str, ...]
    cores: set[int] | None
    most_yardsticks: float | None


def yardstick(workspace: Path) -> float:
    """The seconds that markdown-it-py takes merely to parse the workspace's notes."""
    parser = MarkdownIt("commonmark").enable("table")
    notes = [file.read_text(encoding="utf-8") for file in sorted(workspace.glob("inbox/*/*"))]
    start = time.perf_counter()
    for note in notes:
        parser.parse(note)
    return time.perf_counter() - start


def replayed(workspace: Path, days: int, *options: str, cores: set[int] | None = None) -> Cost:
    last = FIRST_DAY + dt.timedelta(days - 1)
    with tempfile.TemporaryDirectory() as out:
        return measure(
            "replay", workspace, "--date", FIRST_DAY, "--to", last, "--out", out, *options, cores=cores
        )


def topics_of(workspace: Path) -> list[str]:
    return list(tomllib.loads((workspace / "e1brief.toml").read_text(encoding="utf-8"))["topics"])


def median(costs: list[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def replay(workspace: Path) -> Iterator[bool]:
    """The runs take turns, so that a slow minute on the machine weighs on all of them alike."""
    one_core = {min(os.sched_getaffinity(0))}
    topics = topics_of(workspace)
    one_topic = ("--topic", topics[0])
    cases = {
        "one topic": Case(one_topic, None, most_yardsticks=3),
        f"{len(topics)} topics": Case((), None, most_yardsticks=5),
        "one topic, one core": Case(one_topic, one_core, most_yardsticks=2.5),
        f"{len(topics)} topics, one core": Case((), one_core, most_yardsticks=None),
    }
    parses, costs = [], {name: [] for name in cases}
    for _ in range(ROUNDS):
        for name, case in cases.items():
            parses.append(yardstick(workspace))
            costs[name].append(replayed(workspace, DAYS, *case.options, cores=case.cores))
    unit = statistics.median(parses)
    print(f"yardstick: {unit:.2f} s")
    for name, case in cases.items():
        cost = median(costs[name])
        # The targets were set for real notes. Far more of the invented ones are on topic, and cost more.
        most = case.most_yardsticks if workspace == CORPUS else None
        target = f" (target {most}x)" if most else ""
        print(f"{DAYS} days, {name}: {described(cost)}, {cost.seconds / unit:.1f}x the yardstick{target}")
        yield cost.megabytes < 500 and (most is None or cost.seconds <= most * unit)


def tenfold(workspace: Path) -> Iterator[bool]:
    """The short replay runs over and over beside the long one, so that both meet the same slow minutes."""
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as beside:
        write_workspace(Path(folder), days=10 * DAYS, documents=10)
        for name, options in (("one topic", ("--topic", topics_of(workspace)[0])), ("all topics", ())):
            running, short = beside.submit(replayed, Path(folder), 10 * DAYS, *options), []
            while not running.done():
                short.append(replayed(workspace, DAYS, *options).processor_seconds)
            large, small = running.result(), statistics.mean(short)
            growth = large.processor_seconds / small
            print(f"{10 * DAYS} days, {name}, tenfold documents: {described(large)}")
            print(f"that is {growth:.1f}x the {small:.1f} s of {DAYS} days ({len(short)} runs)")
            yield growth <= 11 and large.megabytes < 1500


def start(workspace: Path) -> Iterator[bool]:
    for arguments in (("--help",), ("status", workspace)):
        cost = median([measure(*arguments, exit_codes=(0, 1)) for _ in range(5)])
        print(f"e1brief {arguments[0]}: {cost.seconds:.2f} s")
    yield True


def described(cost: Cost) -> str:
    return f"{cost.seconds:.1f} s ({cost.processor_seconds:.1f} s of processor time), {cost.megabytes:.0f} MB"


PARTS = {part.__name__: part for part in (replay, tenfold, start)}


def main(parts: list[str]) -> int | str:
    with tempfile.TemporaryDirectory() as folder:
        workspace = CORPUS
        if not CORPUS.is_dir():
            print(f"There is no corpus in {CORPUS}, so the invented workspace is stretched to {DAYS} days.")
            workspace = Path(folder)
            write_workspace(workspace, days=DAYS, documents=1)
        missed = [name for name in parts if not all(list(PARTS[name](workspace)))]
    return f"past a limit: {', '.join(missed)}" if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or list(PARTS)))
