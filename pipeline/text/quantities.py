"""Every quantity that a sentence states, in digits or in words, so that none can be slipped in."""

import re
from collections.abc import Iterator

from e1brief.pipeline.catalogue import catalogue

SCALES = r"[十百千万亿]+|(?:hundred|thousand|million|billion|trillion)\b"
DIGITS = re.compile(rf"(\d+(?:,\d{{3}}(?!\d))*(?:\.\d+)*)(?: ?({SCALES}))?")
# 一 alone is an article, and 十分 means "very".
CHINESE = re.compile(
    r"[百千万]分之[零一二两三四五六七八九十百点]+|[一二两三四五六七八九十]分之[一二三四五六七八九]|一[倍半成](?!不变)"
    r"|(?!十分|千万[不别]|万一)[数几上]?(?:一(?=[十百千万亿点])(?!点[^一二三四五六七八九])|[二两三四五六七八九十百千万亿])"
    r"[零一二两三四五六七八九十百千万亿]*(?:点[零一二三四五六七八九]+)?(?!分点|分比)[倍成]?|[数几]倍|翻[倍番]|减半|过半|数量级"
)


def quantities_in(text: str) -> set[str]:
    """The quantities of a lower-case text in NFKC form. `8`, `eight` and `八` are one quantity."""
    return set(_quantities(text))


def _quantities(text: str) -> Iterator[str]:
    words: dict[str, str] = catalogue("editor")["numerals"]
    for digits, scale in DIGITS.findall(text):
        number = digits.replace(",", "")
        yield (number.rstrip("0").removesuffix(".") if number.count(".") == 1 else number) + words.get(
            scale, scale
        )
    rest = DIGITS.sub(" ", text)
    yield from (words[word] for word in re.findall("[a-z]+", rest) if word in words)
    yield from (words.get(numeral, numeral) for numeral in CHINESE.findall(rest))
