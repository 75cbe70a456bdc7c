"""Stretches the corpus over any number of days, with stories that differ from one repetition to the next."""

import datetime as dt
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import count, islice
from pathlib import Path

from e1brief.pipeline.notes.times import date_in_name

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus" / "august"
FIRST_DAY = dt.date(2026, 7, 28)
TOKEN = re.compile(r"https?://[^\s)>\]\"']+|\b\d{4}\.\d{5}\b|[A-Za-z]{4,}")
RARE = 0.1
"""A word in fewer than this share of the notes belongs to a story rather than to the topic."""


def stretched_days() -> Iterator[list[tuple[str, str]]]:
    """Each day's notes as (path with `{day}` for the date, text), for ever."""
    days: dict[dt.date, list[tuple[str, str]]] = defaultdict(list)
    for file in sorted(CORPUS.glob("inbox/*/*")):
        path = file.relative_to(CORPUS).as_posix()
        if day := date_in_name(path):
            days[day].append((path.replace(str(day), "{day}"), file.read_text(encoding="utf-8")))
    for round_number in count():
        for day in sorted(days):
            yield [(path, _varied(text, round_number)) for path, text in days[day]]


def write_workspace(root: Path, *, days: int, documents: int) -> None:
    """That many days of notes from `FIRST_DAY` on, and living documents that many times as large."""
    shutil.copyfile(CORPUS / "e1brief.toml", root / "e1brief.toml")
    for offset, notes in enumerate(islice(stretched_days(), days)):
        for path, text in notes:
            write(root / path.replace("{day}", str(FIRST_DAY + dt.timedelta(offset))), text)
    for file in CORPUS.glob("knowledge/**/*.md"):
        text = file.read_text(encoding="utf-8")
        copies = (_varied(text, round_number) for round_number in range(documents))
        write(root / file.relative_to(CORPUS), "\n\n".join(copies))


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")


@cache
def _common_words() -> set[str]:
    texts = [file.read_text(encoding="utf-8").lower() for file in CORPUS.glob("inbox/*/*")]
    spread = Counter(word for text in texts for word in set(TOKEN.findall(text)))
    return {word for word, notes in spread.items() if notes >= RARE * len(texts)}


def _varied(text: str, round_number: int) -> str:
    tag = "".join(chr(ord("a") + int(digit)) for digit in str(round_number))

    def vary(found: re.Match[str]) -> str:
        token = found[0]
        if number := re.search(r"(?<=\d{4}\.)\d{5}", token):
            return token.replace(number[0], f"{(int(number[0]) + 9_973 * round_number) % 100_000:05}")
        if token.startswith("http"):
            return re.sub(r"(//[^/]+/[^/?#]*)", rf"\1x{tag}", token, count=1)
        return token if token.lower() in _common_words() else f"{token}x{tag}"

    return TOKEN.sub(vary, text) if round_number else text
