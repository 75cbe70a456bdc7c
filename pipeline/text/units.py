"""Reads the unit after a number: a symbol with or without an SI prefix, a word, or a quotient of those."""

import re
from functools import cache
from typing import NamedTuple

from e1brief.pipeline.catalogue import catalogue

_PER = re.compile(r"/| per | a | ?每")
_DEFINITION = re.compile(r"([^=\d\s][^=]*?)(?: *= *(\d+(?:\.\d+)?(?:e-?\d{1,2})?) *([^=\d\s][^=]*))?")


class Unit(NamedTuple):
    """A unit as a multiple of its base: `ms` is 0.001 `s`."""

    base: str
    factor: float


class Units:
    """The units of `data/language/units.toml`, and those that the settings add."""

    def __init__(self, added: tuple[str, ...]) -> None:
        data = catalogue("language")["units"]
        self._relative = data["relative"]
        self._exact = {
            prefix + symbol: Unit(base, factor * data["prefixes"].get(prefix, 1))
            for symbol, (base, factor, prefixes) in data["symbols"].items()
            for prefix in (prefix.strip("-") for prefix in prefixes.split())
        }
        self._words, self._divisors, self._counted = (
            {
                spelling: Unit(base, float(factor))
                for base, by_factor in data[table].items()
                for factor, spellings in by_factor.items()
                for spelling in spellings
            }
            for table in ("words", "divisors", "counted")
        )
        self._index()
        for definition in added:
            self._define(definition)

    def at(self, text: str, start: int) -> tuple[Unit, int] | None:
        """The unit that is written at `start`, and where it ends."""
        found = self._simple(text, start, self._counted)
        if not found or found[0].base in self._relative:
            return found
        unit, end = found
        while (per := _PER.match(text, end)) and (below := self._simple(text, per.end(), self._divisors)):
            unit, end = Unit(f"{unit.base}/{below[0].base}", unit.factor / below[0].factor), below[1]
        # "500 tokens" is a count, and only "500 tokens/s" a measurement.
        return None if text[start:end].lower() in self._counted else (unit, end)

    def _simple(self, text: str, start: int, more: dict[str, Unit]) -> tuple[Unit, int] | None:
        for length in self._lengths.get(text[start : start + 2].lower(), ()) or (1,):
            written, end = text[start : start + length], start + length
            unit = self._exact.get(written) or self._words.get(written.lower()) or more.get(written.lower())
            if unit and end <= len(text) and not (_is_latin(written[-1]) and _is_latin(text[end : end + 1])):
                return unit, end
        return None

    def _index(self) -> None:
        """Notes how long the spellings that open with any two characters are, the longest first."""
        lengths: dict[str, set[int]] = {}
        for spelling in (*self._exact, *self._words, *self._divisors, *self._counted):
            lengths.setdefault(spelling[:2].lower(), {1}).add(len(spelling))
        self._lengths = {opening: sorted(found, reverse=True) for opening, found in lengths.items()}

    def _define(self, definition: str) -> None:
        found = _DEFINITION.fullmatch(definition.strip())
        known = self.at(found[3], 0) if found and found[3] else None
        if not found or (found[3] and (not known or known[1] < len(found[3]) or not float(found[2]))):
            raise ValueError(f'"{definition}" is no unit; write "acre", or "lb = 453.6 g" with a known unit')
        self._exact[found[1]] = (
            Unit(known[0].base, float(found[2]) * known[0].factor) if known else Unit(found[1], 1)
        )
        self._index()


@cache
def units_with(added: tuple[str, ...]) -> Units:
    """The known units. An added one that cannot be read raises `ValueError`."""
    return Units(added)


def _is_latin(character: str) -> bool:
    return character.isascii() and character.isalpha()
