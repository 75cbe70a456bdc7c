"""The fitted weights of `data/weights.toml`, which `make fit` writes."""

import math
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

Signals = Mapping[str, float]
"""What was measured of one option, by name. A signal that is left out counts as 0."""


@cache
def fitted_weights() -> dict[str, dict[str, float]]:
    """Each model's weights, by the name of the signal."""
    return tomllib.loads(files("e1brief.pipeline").joinpath("data", "weights.toml").read_text("utf-8"))


def log_odds(model: str, signals: Signals) -> float:
    weights = fitted_weights()[model]
    return math.fsum([weights[name] * value for name, value in signals.items()])
