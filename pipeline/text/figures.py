"""Finds measured values in text, and compares them whatever their spelling."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from e1brief.pipeline.catalogue import catalogue
from e1brief.schemas.evidence import Figure

RELATIVE_UNITS = frozenset({"%", "x", "pp"})
MONEY_UNITS = frozenset({"USD", "EUR", "CNY"})

_SCALES = {
    "k": 1e3,
    "thousand": 1e3,
    "千": 1e3,
    "万": 1e4,
    "m": 1e6,
    "million": 1e6,
    "百万": 1e6,
    "千万": 1e7,
    "亿": 1e8,
    "b": 1e9,
    "billion": 1e9,
    "万亿": 1e12,
    "trillion": 1e12,
}
_CURRENCIES = {"$": "USD", "€": "EUR", "¥": "CNY", "￥": "CNY"}
_NARROW = str.maketrans("０１２３４５６７８９．", "0123456789.")
_NUMBER = r"\d{1,3}(?:,\d{3}){1,5}(?!\d)(?:\.\d{1,9})?|\d{1,15}(?:[.．]\d{1,9})?"
_SCALE = r"[kmb](?![a-z])|thousand|million|billion|trillion|[百千]万|万亿|[千万亿]"
# Begins with a character class, which lets `re` skip quickly. It takes an id, date or version whole.
_DIGITS = re.compile(
    r"[0-9０-９](?<![A-Za-z0-9０-９_#@^].)(?<![A-Za-z][-.].)(?<![0-9]\..)(?:[.,．]?[0-9０-９])*"
)
_SCORED = re.compile(
    r"(?:f1|auc|auroc|bleu|rouge(?:-\w)?|ndcg|mrr|perplexity|ppl|accuracy|recall|precision|准确率|召回率|困惑度)"
    r"(?![a-z])(?:@\d+)?[^.。;；]{0,40}(?:\d\.\d[^.。;；]{0,30})?$",
    re.IGNORECASE,
)
_COUNTED = re.compile(r"\s?(?:\d|[A-Z]{1,4}[ -]?\d{2}|(?:NVIDIA|AMD|[A-Z]PUs?)\b)")
_PART_NUMBER = re.compile(r"(?<![A-Za-z])[A-Z]{1,2}\d{2,4}[A-Z]? [(（]?$")
_DEVICE = re.compile(r" ?(?:GPUs?\b(?! mem)|cards?\b|machines?\b|显?卡)")
_PERIOD = re.compile(r"(?:过去|最近|近|未来|last|past|next|every|每)\s?$", re.IGNORECASE)
_FROM = re.compile(r"(?:from|从|由)\D{0,12}$", re.IGNORECASE)
_COMPARED = re.compile(r"\s(?:as|the|\w+er|more|less|speed\w*)\b")
_UNIT_BEFORE = re.compile(r"(?:[$€¥￥]|每秒 ?)$")
_PER_SECOND = re.compile(r"\s?个?\s?(?:tokens?|词元)", re.IGNORECASE)


class Placed(NamedTuple):
    """A figure and where it stands in its text."""

    figure: Figure
    start: int
    end: int


def figures_in(text: str) -> tuple[Figure, ...]:
    """The measured values in `text`, in order and without repeats."""
    return tuple(dict.fromkeys(placed.figure for placed in place_figures(text)))


def place_figures(text: str) -> Iterator[Placed]:
    """Every measured value in `text`, with its offsets."""
    done = 0
    for digits in _DIGITS.finditer(text):
        if digits.start() >= done and (placed := _read(text, digits.start(), digits.end())):
            done = placed.end
            yield placed


def same_value(a: Figure, b: Figure) -> bool:
    """Whether they state one value, but for spelling and rounding. A range's end stands for the range."""
    if a.unit != b.unit:
        return False
    step = max(a.step, b.step)
    ends = _close(a.low, b.low, step), _close(a.high, b.high, step)
    return all(ends) if a.low < a.high and b.low < b.high else any(ends)


def agree(a: Figure, b: Figure) -> bool:
    """Whether both can be true of one measurement: ranges may overlap, and −74% is 3.89× slower."""
    if a.unit == b.unit or {a.unit, b.unit} == {"%", "pp"}:
        return _overlap(a, b)
    if b.unit == "%":
        a, b = b, a
    return a.unit == "%" and any(_overlap(a, reading) for reading in _as_percentages(b))


def _as_percentages(figure: Figure) -> list[Figure]:
    _, low, high, unit, step = figure
    # Taken as rounded, a plain "2×" would cover every gain from 50% to 150%.
    step = min(step, 0.1)
    if unit == "score":
        return [Figure("", low * scale, high * scale, "%", step * scale) for scale in (1, 100)]
    if unit != "x" or not low:
        return []
    gain = sorted((abs(low - 1) * 100, abs(high - 1) * 100))
    return [
        Figure("", gain[0], gain[1], "%", step * 100),
        Figure("", low * 100, high * 100, "%", step * 100),
        Figure("", 100 - 100 / low, 100 - 100 / high, "%", step * 100 / high**2),
    ]


def _overlap(a: Figure, b: Figure) -> bool:
    top, bottom = min(a.high, b.high), max(a.low, b.low)
    return bottom <= top or _close(top, bottom, max(a.step, b.step))


def _close(a: float, b: float, step: float) -> bool:
    # People also cut digits off (29.6 as 29), which is harmless only while the step is small.
    gap, size = abs(a - b), max(a, b)
    return gap <= size * 1e-9 or gap < step * 0.499 or (gap < step * 0.999 and gap <= size * 0.03)


@cache
def _units() -> dict[str, tuple[str, float]]:
    return {
        spelling: (unit, float(factor))
        for unit, table in catalogue("rating")["units"].items()
        for factor, spellings in table.items()
        for spelling in spellings
    }


@cache
def _value() -> re.Pattern[str]:
    spellings = sorted(_units(), key=lambda spelling: (-len(spelling), spelling))
    unit = "|".join(
        re.escape(s) + ("(?![a-z])" if s[-1].isascii() and s[-1].isalpha() else "") for s in spellings
    )
    return re.compile(
        rf"(?P<low>{_NUMBER})(?:\s?(?P<low_scale>{_SCALE}))?"
        rf"(?:\s?(?P<low_unit>[%％x×倍]|ms)?\s?(?P<dash>[-–—~～至到]|to)\s?[$€¥]?(?P<high>{_NUMBER})"
        rf"(?:\s?(?P<high_scale>{_SCALE}))?)?"
        rf"(?![.,]?\d)(?:\+?\s?(?:[a-z]{{3,10}} (?=tok))??(?P<unit>{unit}))?",
        re.IGNORECASE,
    )


def _read(text: str, start: int, digits_end: int) -> Placed | None:
    before = text[max(0, start - 16) : start]
    match = _value().match(text, start)
    if match and match.lastgroup == "low" and "." not in match[0] and not _UNIT_BEFORE.search(before):
        return None
    if match and match["high"] and not _is_range(match, before):
        match = _value().match(text, start, match.start("dash"))
    if not match or match.end() < digits_end:
        return None
    found = _unit_of(match, before)
    if not found:
        return None
    unit, factor = found
    high, step = _number(match["high"] or match["low"], match["high_scale"] or match["low_scale"])
    low, low_step = _number(match["low"], match["low_scale"] or match["high_scale"])
    if low > high:
        low, low_step = _number(match["low"], None)
    start -= unit in MONEY_UNITS and before[-1:] in _CURRENCIES
    low, high, step = (float(f"{value * factor:.12g}") for value in (low, high, min(step, low_step)))
    return Placed(Figure(text[start : match.end()], min(low, high), high, unit, step), start, match.end())


def _is_range(match: re.Match[str], before: str) -> bool:
    """`72%–79%` is one figure; `from 40% to 60%` and `2026-09` are not."""
    if match["dash"].lower() in {"to", "至", "到"} and _FROM.search(before):
        return False
    return _number(match["low"], None)[0] < _number(match["high"], match["high_scale"])[0]


def _unit_of(match: re.Match[str], before: str) -> tuple[str, float] | None:
    text, end = match.string, match.end()
    if match["unit"]:
        unit = _units().get(match["unit"].lower())
        return unit if unit and not _only_looks_measured(match, unit[0], before) else None
    if before[-1:] in _CURRENCIES and text[end : end + 1] not in {"$", "\\"}:
        return _CURRENCIES[before[-1]], 1
    if before.rstrip().endswith("每秒") and _PER_SECOND.match(text, end):
        return "tok/s", 1
    plain_decimal = (
        "." in match["low"] and not match["low_scale"] and not text[end : end + 1].encode().isalpha()
    )
    if (
        plain_decimal
        and len(match["low"]) < 7
        and _SCORED.search(text, max(0, match.start() - 80), match.start())
    ):
        return "score", 1
    return None


def _only_looks_measured(match: re.Match[str], unit: str, before: str) -> bool:
    """`8×H100` and `A100 80GB` are hardware, `the past 24 hours` is a time, `312 points` are votes."""
    spelling, whole = match["unit"], "." not in match["low"]
    if spelling == "times":
        return whole and not _COMPARED.match(match.string, match.end())
    if unit == "x":
        return whole and spelling != "倍" and bool(_COUNTED.match(match.string, match.end()))
    if spelling in {"points", "pts"}:
        return whole and not before.endswith(("by ", "+"))
    if unit == "B":
        return bool(_PART_NUMBER.search(before) or _DEVICE.match(match.string, match.end()))
    if unit == "s":
        ago = match.string.startswith((" ago", "前"), match.end())
        return (
            ago
            or spelling in {"S", "US"}
            or bool(_PERIOD.search(before) or re.fullmatch(r"\d{3}0s", match[0]))
        )
    return spelling == "w" or (spelling == "元" and match.string.startswith(("素", "组", "数"), match.end()))


def _number(digits: str, scale: str | None) -> tuple[float, float]:
    """The value, and the step that it may have been rounded to."""
    plain = digits.translate(_NARROW).replace(",", "")
    whole, _, decimals = plain.partition(".")
    # Zeros at the end are taken for rounding, down to two digits: 16,200 may be 16,215, but 30 is not 34.
    zeros = max(0, len(whole) - max(2, len(whole.rstrip("0"))))
    factor = _SCALES.get(scale.lower(), 1.0) if scale else 1.0
    return float(plain) * factor, 10.0 ** (-len(decimals) if decimals else zeros) * factor
