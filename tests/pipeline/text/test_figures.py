import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from e1brief.pipeline.text.figures import agree, figures_in, same_value
from e1brief.pipeline.text.units import units_with
from e1brief.schemas.settings import Settings


@pytest.mark.parametrize(
    ("text", "low", "high", "unit"),
    [
        ("16,200 tok/s", 16200, 16200, "tok/s"),
        ("16.2k tokens/s", 16200, 16200, "tok/s"),
        ("吞吐1.62万 tok/s", 16200, 16200, "tok/s"),
        ("每秒 1.62 万个 token", 16200, 16200, "tok/s"),
        ("26,200 prefill tokens/GPU-s", 26200, 26200, "tok/s/device"),
        ("降低 72%～79%", 72, 79, "%"),
        ("下降７４％", 74, 74, "%"),
        ("-74%", 74, 74, "%"),
        ("3.6～4.8×", 3.6, 4.8, "x"),
        ("1.5x–2.5x", 1.5, 2.5, "x"),
        ("2 to 4 times faster", 2, 4, "x"),
        ("3.89 倍", 3.89, 3.89, "x"),
        ("79ms", 0.079, 0.079, "s"),
        ("1.8～4.8 GB", 1.8e9, 4.8e9, "B"),
        ("$1.5M", 1.5e6, 1.5e6, "USD"),
        ("1 亿美元", 1e8, 1e8, "USD"),
        ("6.67 个百分点", 6.67, 6.67, "pp"),
        ("5 MJ", 5e6, 5e6, "J"),
        ("5 mJ", 0.005, 0.005, "J"),
        ("2.5 mg/kg", 2.5e-6, 2.5e-6, "g/g"),
        ("a 3 nm process", 3e-9, 3e-9, "m"),
        ("2.4 GHz", 2.4e9, 2.4e9, "Hz"),
        ("40 nM", 4e-8, 4e-8, "mol/L"),
        ("8 Gb/s", 1e9, 1e9, "B/s"),
        ("36 km/h", 10, 10, "m/s"),
        ("an F1 of 0.62", 0.62, 0.62, "score"),
    ],
)
def test_spellings_are_normalised(text, low, high, unit):
    (figure,) = figures_in(text)
    assert (figure.low, figure.high, figure.unit) == (low, high, unit)


@pytest.mark.parametrize(
    "text",
    [
        "Foo-3-70B, 8B and a 235B-A22B model",
        "v0.19.1, 2026-09-16 05:00, 2026 年 9 月",
        "arXiv:2607.28069v1, #32938",
        "8x MI300X, 4×H100, 2× GB200, 8x7B, 1024x1024",
        "1,204 stars, 312 points, 58▲, 27/30, ⭐ 9.0/10",
        "the 1990s, the past 24 hours, 过去 24 小时, it failed 3 times",
        "4-bit, FP8, 128k context",
        "for $1$ and $2\\epsilon$",
    ],
)
def test_names_dates_counts_and_votes_are_not_figures(text):
    assert figures_in(text) == ()


def test_users_add_units():
    found = figures_in(
        "It takes 2 lb, or 0.9 kg, for 3 acres.", Settings(cues={"units": ("lb = 453.6 g", "acres")}).cues
    )
    assert [(figure.high, figure.unit) for figure in found] == [(907.2, "g"), (900, "g"), (3, "acres")]


@pytest.mark.parametrize("definition", ["", "lb =", "lb = 2 stones", "lb = 0 g", "12"])
def test_a_unit_that_cannot_be_read_is_refused(definition):
    with pytest.raises(ValueError, match="is no unit"):
        units_with((definition,))


def test_from_and_to_are_two_figures():
    assert [figure.text for figure in figures_in("from 40% to 60%")] == ["40%", "60%"]


@pytest.mark.parametrize(
    ("a", "b", "same", "agreeing"),
    [
        ("16,200 tok/s", "1.62 万 tok/s", True, True),
        ("16.2k tok/s", "16,215 tok/s", True, True),
        ("29%", "29.6%", True, True),
        ("72%–79%", "79%", True, True),
        ("72%–79%", "75%", False, True),
        ("−74%", "3.89×", False, True),
        ("+130%", "2.3×", False, True),
        ("30%", "34%", False, False),
        ("29%", "30%", False, False),
        ("3×", "2.1×", False, False),
        ("100 ms", "140 ms", False, False),
        ("−74%", "2×", False, False),
        ("5 ms", "5 GB", False, False),
    ],
)
def test_values_are_compared_within_their_rounding(a, b, same, agreeing):
    (a,), (b,) = figures_in(a), figures_in(b)
    assert same_value(a, b) == same_value(b, a) == same
    assert agree(a, b) == agree(b, a) == agreeing


@settings(derandomize=True, deadline=None)
@given(st.text("0123456789０.,%x×-–~ kKmsſ万$倍tok/", max_size=40))
def test_any_text_gives_figures_that_stand_in_it(text):
    for figure in figures_in(text):
        assert figure.text in text
        assert 0 <= figure.low <= figure.high
        assert same_value(figure, figure)
