"""Finds measured values in text, and compares them whatever their spelling."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from e1brief.pipeline.catalogue import catalogue
from e1brief.pipeline.memo import A_DAY
from e1brief.pipeline.text.cues import NO_CUES, Cues, cue
from e1brief.pipeline.text.numbers import DIGITS, SCALE, every_number_in, value_and_step
from e1brief.pipeline.text.units import Unit, Units, units_with
from e1brief.schemas.evidence import Figure

_CURRENCIES: dict[str, str] = catalogue("language")["units"]["currency_signs"]
RELATIVE_UNITS = frozenset(catalogue("language")["units"]["relative"])
MONEY_UNITS = frozenset(_CURRENCIES.values())

# It begins with a character class, which lets `re` skip quickly, and takes an id, date or version whole.
_RUN_OF_DIGITS = re.compile(
    r"[0-9０-９](?<![A-Za-z0-9０-９_#@^].)(?<![A-Za-z][-.].)(?<![0-9]\..)(?:[.,．]?[0-9０-９])*"
)
_VALUE = re.compile(
    rf"(?P<low>{DIGITS})(?:\s?(?P<low_scale>{SCALE}))?"
    rf"(?:\s?(?:[%％x×倍]|ms)?\s?(?P<dash>[-–—~～至到]|to)\s?[{''.join(_CURRENCIES)}]?(?P<high>{DIGITS})"
    rf"(?:\s?(?P<high_scale>{SCALE}))?)?(?![.,]?\d)(?=(?P<gap>\+?\s?))",
    re.IGNORECASE,
)
_KIND_OF_THING = re.compile(r"[a-z]{3,10} ")
_AFTER_SCORE_NAME = re.compile(r"(?:@\d+)?[^.。;；]{0,40}(?:\d\.\d[^.。;；]{0,30})?")
_CODE_AFTER = re.compile(r"\s?(?:\d|[A-Z]{1,4}[ -]?\d{2})")
_CODE_BEFORE = re.compile(r"(?<![A-Za-z])[A-Z]{1,2}\d{2,4}[A-Z]? [(（]?$")
_COMPARATIVE = re.compile(r"\s(?:as|the|\w+er|more|less|speed\w*)\b")


class Placed(NamedTuple):
    """A figure and where it stands in its text."""

    figure: Figure
    start: int
    end: int


@lru_cache(maxsize=A_DAY)
def figures_in(text: str, cues: Cues = NO_CUES) -> tuple[Figure, ...]:
    """The measured values in `text`, in order and without repeats. Stages that ask again share the result."""
    return tuple(dict.fromkeys(placed.figure for placed in place_figures(text, cues)))


def place_figures(text: str, cues: Cues = NO_CUES) -> Iterator[Placed]:
    """Every measured value in `text`, with its offsets."""
    done, units = 0, units_with(cues.get("units", ()))
    for digits in _RUN_OF_DIGITS.finditer(text):
        if digits.start() >= done and (placed := _read(digits, units, cues)):
            done = placed.end
            yield placed


def has_digits_of(numbers: set[str], figure: Figure) -> bool:
    """Whether a source's `every_number_in` holds the figure's digits. A table keeps units in its header."""
    return every_number_in(figure.text) <= numbers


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


def _read(digits: re.Match[str], units: Units, cues: Cues) -> Placed | None:
    text, start = digits.string, digits.start()
    before = text[max(0, start - 16) : start]
    value = _VALUE.match(text, start)
    if value and value["high"] and not _is_range(value, before, cues):
        value = _VALUE.match(text, start, value.start("dash"))
    if not value or value.end() < digits.end() or not (found := _unit_of(value, before, units, cues)):
        return None
    (unit, factor), end = found
    high, step = value_and_step(value["high"] or value["low"], value["high_scale"] or value["low_scale"])
    low, low_step = value_and_step(value["low"], value["low_scale"] or value["high_scale"])
    if low > high:
        low, low_step = value_and_step(value["low"], None)
    start -= before[-1:] in _CURRENCIES and unit in MONEY_UNITS
    low, high, step = (float(f"{number * factor:.12g}") for number in (low, high, min(step, low_step)))
    return Placed(Figure(text[start:end], min(low, high), high, unit, step), start, end)


def _is_range(value: re.Match[str], before: str, cues: Cues) -> bool:
    """`72%–79%` is one figure; `from 40% to 60%` and `2026-09` are not."""
    if value["dash"].isalpha() and cue("figure_from", cues).search(re.split(r"\d", before.lower())[-1]):
        return False
    return value_and_step(value["low"], None)[0] < value_and_step(value["high"], value["high_scale"])[0]


def _unit_of(value: re.Match[str], before: str, units: Units, cues: Cues) -> tuple[Unit, int] | None:
    """The value's unit, which may also stand before it, and where the figure ends."""
    text, end, at = value.string, value.end(), value.end("gap")
    if found := units.at(text, at):
        return None if _only_looks_measured(value, found[0].base, found[1], before, cues) else found
    if before[-1:] in _CURRENCIES and text[end : end + 1] not in {"$", "\\"}:
        return Unit(_CURRENCIES[before[-1]], 1), end
    # One word may part a number from its rate, as in "900 output tokens/s".
    if "/" in text[at : at + 20] or " per " in text[at : at + 24]:
        word = _KIND_OF_THING.match(text, at)
        if word and (found := units.at(text, word.end())) and "/" in found[0].base:
            return found
    if "每" in before[-5:] and (thing := re.match(r"个? ?[a-z]+|个?\w\w", text[at : at + 12].lower())):
        rate = units.at(thing[0] + before[before.rindex("每") :], 0)
        return (rate[0], end) if rate else None
    decimal = "." in value["low"] and len(value["low"]) < 7 and not value["low_scale"]
    if decimal and not text[end : end + 1].encode().isalpha():
        lead = text[max(0, value.start() - 80) : value.start()].lower()
        if any(_AFTER_SCORE_NAME.fullmatch(lead, n.end()) for n in cue("figure_score", cues).finditer(lead)):
            return Unit("score", 1), end
    return None


def _only_looks_measured(value: re.Match[str], unit: str, end: int, before: str, cues: Cues) -> bool:
    """`8×H100` and `A100 80GB` are equipment, `the past 24 hours` is a time, and `312 points` are votes."""
    text, whole = value.string, "." not in value["low"]
    spelling, after = text[value.end("gap") : end], text[end : end + 16].lower().lstrip()
    if spelling == "times":
        return whole and not _COMPARATIVE.match(text, end)
    if unit == "x":
        counts = _CODE_AFTER.match(text, end) or cue("figure_equipment", cues).match(after)
        return whole and spelling != "倍" and bool(counts)
    if spelling in {"points", "pts"}:
        return whole and not before.endswith(("by ", "+"))
    if unit == "B":
        sized = cue("figure_equipment", cues).match(after) and not cue("measure_memory", cues).search(after)
        return bool(sized or _CODE_BEFORE.search(before))
    if unit == "s":
        lead = before.lower().rstrip()
        period = any(word.end() == len(lead) for word in cue("figure_period", cues).finditer(lead))
        decade = re.fullmatch(r"\d{3}0s", text[value.start() : end])
        return bool(period or decade or cue("figure_ago", cues).match(after))
    # A lone letter that touches whole digits is more often part of a name, as in "1g.10gb" or "24L".
    glued = whole and not value["gap"] and spelling in {"g", "L", "J"}
    return glued or bool(cue("figure_no_unit", cues).match(spelling + after))
