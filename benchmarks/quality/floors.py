"""The floors that `make eval` holds each key's figures to, and the file that keeps them."""

import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path

from benchmarks.quality.scoring import Figures, Share

FLOORS = Path(__file__).resolve().parents[1] / "floors.toml"
HEADER = """\
# `make eval` fails if a key does worse than this. `python -m benchmarks.evaluate --record` writes the file.
# Each floor is one story below what was measured; grounded, repeats and bad_count may not get worse at all.
# A share is compared by its value, not by its counts. For updates, repeats and bad_count less is better.
"""
FEWER_IS_BETTER = {"updates", "repeats", "bad_count"}
NO_SLACK = {"grounded", "repeats", "bad_count"}
NO_FLOOR = {"picks"}
"""Fewer picks are welcome when the poor ones go. `worthy_picks` guards the good ones."""


def floors_for(figures: Figures) -> Figures:
    floors: Figures = {}
    for name, figure in figures.items():
        slack = 0 if name in NO_SLACK else 1
        if isinstance(figure, Share):
            if figure.whole:
                floors[name] = Share(max(figure.part - slack, 0), figure.whole)
        elif name not in NO_FLOOR:
            floors[name] = figure + slack if name in FEWER_IS_BETTER else max(figure - slack, 0)
    return floors


def shortfalls(figures: Figures, floors: Figures) -> Iterator[str]:
    for name, floor in floors.items():
        found, allowed = _value(figures[name]), _value(floor)
        if name in FEWER_IS_BETTER and found > allowed:
            yield f"{name} is {figures[name]}, and may be at most {floor}"
        elif name not in FEWER_IS_BETTER and found < allowed:
            yield f"{name} is {figures[name]}, and must be at least {floor}"


def read_floors(file: Path = FLOORS) -> dict[str, Figures]:
    return {
        key: {name: _parsed(floor) for name, floor in floors.items()}
        for key, floors in tomllib.loads(file.read_text(encoding="utf-8")).items()
    }


def write_floors(floors: Mapping[str, Figures], file: Path = FLOORS) -> None:
    text = HEADER
    for key in sorted(floors):
        text += f"\n[{key}]\n"
        for name, floor in floors[key].items():
            text += f'{name} = "{floor}"\n' if isinstance(floor, Share) else f"{name} = {floor}\n"
    file.write_text(text, encoding="utf-8")


def _parsed(floor: int | str) -> int | Share:
    return Share(*map(int, floor.split("/"))) if isinstance(floor, str) else floor


def _value(figure: int | Share) -> float:
    return (figure.value or 0) if isinstance(figure, Share) else figure
