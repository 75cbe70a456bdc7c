"""Fits each model to all answer keys, and again without each workspace, for `make eval` to score it by."""

import argparse
import sys
import tomllib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from benchmarks.fitting.choices import Choice, fit
from benchmarks.fitting.days import Labelled, labelled_stories
from benchmarks.fitting.placement import placement_choices
from benchmarks.places import LEFT_OUT_WEIGHTS, SHARED, WEIGHTS
from benchmarks.quality.topics import Topic, keyed_topics


class Model(NamedTuple):
    choices: Callable[[Labelled], Iterable[Choice]]
    shrinkage: float


MODELS = {"placement": Model(placement_choices, shrinkage=0.002)}
"""By the name of the model's table in the file of weights."""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fitting", description=__doc__)
    parser.add_argument(
        "models", nargs="*", metavar="MODEL", help=f"any of {', '.join(MODELS)}; by default all"
    )
    names = parser.parse_args().models or list(MODELS)
    if unknown := set(names) - set(MODELS):
        parser.error(f"there is no model {', '.join(sorted(unknown))}")
    if not SHARED.is_dir():
        parser.error(f"there is no corpus in {SHARED}, and the invented workspace alone is too small")
    topics = list(keyed_topics().values())
    choices = {topic.name: choices_of(topic, names) for topic in topics}
    shipped, left_out = (tomllib.loads(file.read_text("utf-8")) for file in (WEIGHTS, LEFT_OUT_WEIGHTS))
    for name in names:
        groups = [(topic.workspace.name, choices[topic.name][name]) for topic in topics]
        signals = list(
            {signal: 0 for _, group in groups for c in group for one in c.options for signal in one}
        )
        shipped[name] = fit([group for _, group in groups], signals, MODELS[name].shrinkage)
        for workspace in dict(groups):
            others = [group for own, group in groups if own != workspace]
            left_out.setdefault(workspace, {})[name] = fit(others, signals, MODELS[name].shrinkage)
    write(WEIGHTS, "Log odds for each unit of a signal, fitted to all answer keys.", shipped)
    write(LEFT_OUT_WEIGHTS, "For each workspace, the weights fitted without it.", left_out)
    print(WEIGHTS.read_text("utf-8"))


def choices_of(topic: Topic, models: list[str]) -> dict[str, list[Choice]]:
    print(f"replaying {topic.name}", file=sys.stderr)
    choices: dict[str, list[Choice]] = {name: [] for name in models}
    for story in labelled_stories(topic):
        for name in models:
            choices[name] += MODELS[name].choices(story)
    return choices


def write(file: Path, purpose: str, tables: Mapping[str, Any]) -> None:
    file.write_text(f"# {purpose} `make fit` writes this file.\n\n{tomlkit.dumps(tables)}", encoding="utf-8")


if __name__ == "__main__":
    main()
