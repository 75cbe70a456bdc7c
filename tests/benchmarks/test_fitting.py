"""The fitting of weights, on choices whose true weights are known."""

import math
import tomllib

import pytest

from benchmarks.fitting.choices import Choice, fit, yes_or_no
from benchmarks.places import LEFT_OUT_WEIGHTS
from e1brief.pipeline.weights import fitted_weights


def answers(signals, yes, no):
    return [yes_or_no(signals, True)] * yes + [yes_or_no(signals, False)] * no


def test_it_finds_the_log_odds_of_a_yes():
    choices = answers({"constant": 1}, 10, 30) + answers({"constant": 1, "sign": 1}, 30, 10)
    weights = fit([choices], ["constant", "sign", "unseen"], shrinkage=1e-6)
    assert weights == pytest.approx({"constant": -math.log(3), "sign": math.log(9), "unseen": 0}, abs=0.01)


def test_any_right_option_will_do():
    options = [{"a": 1}, {"b": 1}, {}]
    choices = [Choice(options, [True, True, False]), Choice(options, [True, False, False])]
    weights = fit([choices], ["a", "b"], shrinkage=0.01)
    assert weights["a"] > 2 > weights["b"]


def test_a_large_key_counts_by_the_root_of_its_size():
    groups = [answers({"sign": 1}, 90, 0), answers({"sign": 1}, 0, 10)]
    assert fit(groups, ["sign"], shrinkage=1e-6)["sign"] == pytest.approx(math.log(3), abs=0.01)


def test_the_left_out_weights_are_of_the_shipped_signals():
    shipped = {model: set(weights) for model, weights in fitted_weights().items()}
    left_out = tomllib.loads(LEFT_OUT_WEIGHTS.read_text("utf-8"))
    assert left_out
    for models in left_out.values():
        assert {model: set(weights) for model, weights in models.items()} == shipped
