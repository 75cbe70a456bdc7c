"""Fits weights to choices: an option's chance grows with the exponential of its weighted signals.

A yes-or-no question is a choice between its signals and none, which makes this logistic regression.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

Signals = Mapping[str, float]

_STEPS = 30
_LONGEST_STEP = 2.0


class Choice(NamedTuple):
    """Options of which any right one will do."""

    options: Sequence[Signals]
    right: Sequence[bool]


def yes_or_no(signals: Signals, answer: bool) -> Choice:
    return Choice([signals, {}], [answer, not answer])


def fit(
    groups: Sequence[Sequence[Choice]], names: Sequence[str], shrinkage: float, priors: Signals | None = None
) -> dict[str, float]:
    """The weights under which right options are likeliest, by Newton's method.

    A group counts by the square root of its size, so that one large key cannot decide alone.
    `shrinkage` draws every weight towards its prior, or towards 0.
    A choice whose options are all right or all wrong is skipped.
    """
    telling = [[choice for choice in group if len(set(choice.right)) > 1] for group in groups]
    choices = [choice for group in telling for choice in group]
    if not choices:
        raise ValueError("no choice has both a right and a wrong option")
    shares = np.array([len(group) ** -0.5 for group in telling for _ in group])
    shares /= shares.sum()
    signals = np.array([[one.get(name, 0.0) for name in names] for c in choices for one in c.options], float)
    right = np.array([answer for choice in choices for answer in choice.right], float)
    owner = np.repeat(np.arange(len(choices)), [len(choice.options) for choice in choices])
    starts = np.flatnonzero(np.diff(owner, prepend=-1))
    expected = np.array([(priors or {}).get(name, 0.0) for name in names])
    weights = expected.copy()
    for _ in range(_STEPS):
        odds = np.exp(signals @ weights)
        chances = odds / np.add.reduceat(odds, starts)[owner]
        wanted = odds * right / np.add.reduceat(odds * right, starts)[owner]
        centred = signals - np.add.reduceat(signals * chances[:, None], starts)[owner]
        slope = (shares[owner] * (chances - wanted)) @ signals + shrinkage * (weights - expected)
        curvature = (centred.T * shares[owner] * chances) @ centred + shrinkage * np.eye(len(names))
        step = np.linalg.solve(curvature, slope)
        weights -= step / max(1.0, np.abs(step).max() / _LONGEST_STEP)
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}
