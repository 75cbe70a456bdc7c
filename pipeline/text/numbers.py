"""Reads numbers in digits and in words. `figures` builds on this to read those that have a unit."""

import re
from collections.abc import Iterator

from e1brief.pipeline.catalogue import catalogue
from e1brief.pipeline.text.terms import fold

_DATA = catalogue("language")["numbers"]
_SCALES: dict[str, float] = _DATA["scales"]
NUMBER_WORDS = {word: value for value, words in enumerate(_DATA["counting"]) for word in words}
# "One" is as often a pronoun, so it states no quantity.
_QUANTITIES = {word: str(value) for word, value in NUMBER_WORDS.items() if value > 1} | _DATA["quantities"]


def _two_digit_numbers() -> Iterator[tuple[str, str]]:
    """Those that are made of other number words, as 二十九 and twenty-nine are, each with its digits."""
    english, chinese = ([words[place] for words in _DATA["counting"]] for place in (0, 1))
    word_for = {digits: word for word, digits in _DATA["quantities"].items()}
    for number in range(10, 100):
        tens, ones = divmod(number, 10)
        yield (chinese[tens] if tens > 1 else "") + "十" + (chinese[ones] if ones else ""), str(number)
        if tens > 1 and ones:
            yield f"{word_for[f'{tens}0']}-{english[ones]}", str(number)


_QUANTITIES |= dict(_two_digit_numbers())

DIGITS = r"\d{1,3}(?:,\d{3}){1,5}(?!\d)(?:\.\d{1,9})?|\d{1,15}(?:[.．]\d{1,9})?"
"""The pattern of a number in digits."""
SPELT = "|".join(sorted(NUMBER_WORDS, key=len, reverse=True))
"""The pattern of a small number in words."""
SCALE = "|".join(w + "(?![a-z]|/s)" * w.isascii() for w in sorted(_SCALES, key=len, reverse=True))
"""The pattern of a word or letter that multiplies the digits before it."""
_NUMBER = re.compile(DIGITS)
# It opens with a digit, which lets `re` skip quickly.
_FREE_NUMBER = re.compile(r"\d(?<![a-z\d.#].)(?<![a-z]-.)\d*(?:,\d{3})*(?:\.\d+)?")
_SPELT = re.compile(rf"(?<![a-z])(?:{SPELT})(?![a-z])")
_WITH_SCALE = re.compile(rf"({DIGITS})(?: ?({SCALE}))?")
_SCALED = re.compile(rf"((?:{DIGITS})(?:\.\d+)*)(?: ?(?![a-z]\b)({SCALE}))?")
# 一 alone is an article, and 十分 means "very".
_CHINESE = re.compile(
    r"[百千万]分之[零一二两三四五六七八九十百点]+|[一二两三四五六七八九十]分之[一二三四五六七八九]|一[倍半成](?!不变)"
    r"|(?!十分|千万[不别]|万一)[数几上]?(?:一(?=[十百千万亿点])(?!点[^一二三四五六七八九])|[二两三四五六七八九十百千万亿])"
    r"[零一二两三四五六七八九十百千万亿]*(?:点[零一二三四五六七八九]+)?(?!分点|分比)[倍成]?|[数几]倍|翻[倍番]|减半|过半|数量级"
)


def value_of(number: str) -> int:
    """The value of a whole number in digits, or of a match of `SPELT`."""
    return int(number) if number.isdecimal() else NUMBER_WORDS[number.lower()]


def value_and_step(digits: str, scale: str | None) -> tuple[float, float]:
    """The value of a match of `DIGITS` and `SCALE`, and the step that it may have been rounded to."""
    plain = digits.replace("．", ".").replace(",", "")
    whole, _, decimals = plain.partition(".")
    # Zeros at the end are taken for rounding, down to two digits: 16,200 may be 16,215, but 30 is not 34.
    zeros = max(0, len(whole) - max(2, len(whole.rstrip("0０"))))
    factor = _SCALES.get(scale.lower(), 1.0) if scale else 1.0
    return float(plain) * factor, 10.0 ** (-len(decimals) if decimals else zeros) * factor


def numbers_in(text: str) -> list[str]:
    """The numbers in digits, without those that are part of a name, as in "H100"."""
    return [number.replace(",", "") for number in _FREE_NUMBER.findall(fold(text))]


def every_number_in(text: str) -> set[str]:
    """All numbers as digits, those in names and small ones in words too. A source is searched with this."""
    text = fold(text)
    spelt = {str(value_of(word)) for word in _SPELT.findall(text)}
    return {number.replace(",", "") for number in _NUMBER.findall(text)} | spelt


def scaled_numbers(text: str) -> list[tuple[str, float]]:
    """Each number in digits as it is written, with its value: "2.5 万" and "25k" are both 25,000."""
    found = _WITH_SCALE.finditer(fold(text))
    return [(one[0], float(f"{value_and_step(one[1], one[2])[0]:.12g}")) for one in found]


def quantities_in(text: str) -> set[str]:
    """Every quantity, even a vague one such as "half". `8`, `eight` and `八` are one quantity."""
    return set(_quantities(fold(text)))


def _quantities(text: str) -> Iterator[str]:
    for digits, scale in _SCALED.findall(text):
        number = digits.replace(",", "")
        number = number.rstrip("0").removesuffix(".") if number.count(".") == 1 else number
        yield number + _QUANTITIES.get(scale, scale)
    rest = _SCALED.sub(" ", text)
    for compound in re.findall("[a-z]+(?:-[a-z]+)?", rest):
        words = [compound] if compound in _QUANTITIES else compound.split("-")
        yield from (_QUANTITIES[word] for word in words if word in _QUANTITIES)
    yield from (_QUANTITIES.get(numeral, numeral) for numeral in _CHINESE.findall(rest))
