"""Fits each model to all answer keys, and again without each workspace, for `make eval` to score it by."""

import argparse
import sys
import tomllib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from benchmarks.fitting import ranking
from benchmarks.fitting.choices import Choice, Signals, fit
from benchmarks.fitting.days import Labelled, labelled_stories
from benchmarks.fitting.placement import placement_choices
from benchmarks.places import LEFT_OUT_WEIGHTS, SHARED, WEIGHTS
from benchmarks.quality.topics import Topic, keyed_topics
from e1brief.pipeline.weights import fitted_weights


class Model(NamedTuple):
    choices: Callable[[Labelled], Iterable[Choice]]
    shrinkage: float
    priors: Signals | None = None
    """What each weight is drawn towards. Without them, every signal of the choices is drawn towards 0."""
    given: Callable[[Choice, Mapping[str, Signals]], Choice] = lambda choice, _: choice
    """Brings a choice up to date with the weights of the models before this one."""


MODELS = {
    "placement": Model(placement_choices, shrinkage=0.002),
    "relevance": Model(ranking.relevance_choices, 0.01, ranking.RELEVANCE_PRIORS),
    "importance": Model(ranking.importance_choices, 0.01, ranking.IMPORTANCE_PRIORS, ranking.with_fit),
}
"""By the name of the model's table in the file of weights."""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fitting", description=__doc__)
    parser.add_argument(
        "models", nargs="*", metavar="MODEL", help=f"any of {', '.join(MODELS)}; by default all"
    )
    asked = parser.parse_args().models or list(MODELS)
    if unknown := set(asked) - set(MODELS):
        parser.error(f"there is no model {', '.join(sorted(unknown))}")
    if not SHARED.is_dir():
        parser.error(f"there is no corpus in {SHARED}, and the invented workspace alone is too small")
    names, topics = [name for name in MODELS if name in asked], list(keyed_topics().values())
    # The days are replayed under the priors, so that no earlier fitting has a say in this one.
    fitted_weights().update({name: dict(model.priors) for name, model in MODELS.items() if model.priors})
    choices = {topic.name: choices_of(topic, names) for topic in topics}
    shipped, left_out = (tomllib.loads(file.read_text("utf-8")) for file in (WEIGHTS, LEFT_OUT_WEIGHTS))
    for name in names:
        groups = [(topic.workspace.name, choices[topic.name][name]) for topic in topics]
        shipped[name] = fit_model(MODELS[name], [group for _, group in groups], shipped)
        for workspace in dict(groups):
            others = [group for own, group in groups if own != workspace]
            tables = left_out.setdefault(workspace, {})
            tables[name] = fit_model(MODELS[name], others, tables)
    write(WEIGHTS, "Log odds for each unit of a signal, fitted to all answer keys.", shipped)
    write(LEFT_OUT_WEIGHTS, "For each workspace, the weights fitted without it.", left_out)
    print(WEIGHTS.read_text("utf-8"))


def fit_model(model: Model, groups: list[list[Choice]], earlier: Mapping[str, Signals]) -> dict[str, float]:
    groups = [[model.given(choice, earlier) for choice in group] for group in groups]
    signals = model.priors or {
        name: 0 for group in groups for c in group for one in c.options for name in one
    }
    return fit(groups, list(signals), model.shrinkage, model.priors)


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
