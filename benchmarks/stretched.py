"""Stretches a workspace over any number of days, with stories that differ from one repetition to the next.

It is the corpus where that is present, and otherwise the invented workspace.
"""

import datetime as dt
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import count, islice
from pathlib import Path

from benchmarks.places import INVENTED, SHARED

CORPUS = SHARED / "corpus" / "august"
ORIGINAL = CORPUS if CORPUS.is_dir() else INVENTED
COPIES_A_DAY = 1 if ORIGINAL == CORPUS else 30
"""An invented day has about ten items, where a real one has hundreds."""
FIRST_DAY = dt.date(2026, 7, 28)
DATE = re.compile(r"\d{4}-\d\d-\d\d")
TOKEN = re.compile(r"https?://[^\s)>\]\"']+|\b\d{4}\.\d{5}\b|[A-Za-z]{4,}")
RARE = 0.1
"""A word in fewer than this share of the notes belongs to a story rather than to the topic."""


def stretched_days() -> Iterator[list[tuple[str, str]]]:
    """Each day's notes as (path with `{day}` for the date, text), for ever."""
    days: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for file in sorted(ORIGINAL.glob("inbox/*/*")):
        path = file.relative_to(ORIGINAL).as_posix()
        if day := DATE.search(file.name):
            days[day[0]].append((path.replace(day[0], "{day}"), file.read_text(encoding="utf-8")))
    for first_round in count(step=COPIES_A_DAY):
        for _, notes in sorted(days.items()):
            yield [
                (_path_of_copy(path, copy), _varied(text, first_round + copy))
                for copy in range(COPIES_A_DAY)
                for path, text in notes
            ]


def empty_workspace(folder: Path, *, settle_seconds: float | None = None) -> Path:
    """Make a workspace in the folder, with the original's topics and documents and an empty inbox."""
    root = folder / "workspace"
    (root / "inbox").mkdir(parents=True)
    shutil.copytree(ORIGINAL / "knowledge", root / "knowledge", copy_function=shutil.copyfile)
    service = "" if settle_seconds is None else f"\n[service]\nsettle_seconds = {settle_seconds}\n"
    write(root / "e1brief.toml", (ORIGINAL / "e1brief.toml").read_text(encoding="utf-8") + service)
    return root


def write_workspace(root: Path, *, days: int, documents: int) -> None:
    """That many days of notes from `FIRST_DAY` on, and living documents that many times as large."""
    shutil.copyfile(ORIGINAL / "e1brief.toml", root / "e1brief.toml")
    for offset, notes in enumerate(islice(stretched_days(), days)):
        for path, text in notes:
            write(root / path.replace("{day}", str(FIRST_DAY + dt.timedelta(offset))), text)
    for file in ORIGINAL.glob("knowledge/**/*.md"):
        write(root / file.relative_to(ORIGINAL), enlarged(file.read_text(encoding="utf-8"), documents))


def enlarged(text: str, times: int) -> str:
    return "\n\n".join(_varied(text, round_number) for round_number in range(times))


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")


def _path_of_copy(path: str, copy: int) -> str:
    stem, _, ending = path.rpartition(".")
    return f"{stem}-copy{copy}.{ending}" if copy else path


@cache
def _common_words() -> set[str]:
    texts = [file.read_text(encoding="utf-8").lower() for file in ORIGINAL.glob("inbox/*/*")]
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
