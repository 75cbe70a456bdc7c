"""Decides a day of one extreme note, at two sizes: `python -m benchmarks.extremes [NAME...]`.

Each is on topic, so that it goes all the way into the brief. Exits 1 if one grows much faster than its size.
"""

import datetime as dt
import sys
import time
from collections.abc import Callable

from e1brief.pipeline.brief.audit import audit
from e1brief.pipeline.brief.render import to_html, to_json, to_markdown
from tests.support.days import Days, paper

LINK = "https://arxiv.org/abs/2603.00001"
SENTENCE = "SwiftRun speeds up compaction in an LSM tree storage engine by 2.4x. "
HEAD = f"## SwiftRun: Compaction for a Storage Engine\n\nSource: {LINK}\n\n"
TABLE = "| Name | Result |\n|---|---|\n"
STEP = 4
MOST_GROWTH = 2 * STEP
NOTICEABLE_SECONDS = 0.5


def each(count: int, line: Callable[[int], str]) -> str:
    return "".join(map(line, range(count)))


NOTES: dict[str, tuple[int, Callable[[int], str]]] = {
    "sentences on one line": (50_000, lambda n: HEAD + SENTENCE * n),
    "words with no stop": (500_000, lambda n: HEAD + "compaction " * n),
    "letters of one word": (4_000_000, lambda n: HEAD + "a" * n),
    "Chinese characters with no stop": (1_000_000, lambda n: HEAD + "存储引擎" * (n // 4)),
    "digits and commas": (1_000_000, lambda n: HEAD + "1," * n),
    "figures": (100_000, lambda n: HEAD + each(n, lambda k: f"{k} ms, ")),
    "nested quotes": (10_000, lambda n: ">" * n + SENTENCE + LINK),
    "nested brackets": (10_000, lambda n: HEAD + "[" * n + SENTENCE + "]" * n),
    "table rows in one item": (50_000, lambda n: HEAD + TABLE + each(n, lambda k: f"| run {k} | {k} ms |\n")),
    "table rows, each a paper": (
        16_000,
        lambda n: (
            TABLE + each(n, lambda k: f"| [Run{k}x](https://arxiv.org/abs/2603.{k:05}) | {SENTENCE} |\n")
        ),
    ),
    "table rows, past the limit": (
        50_000,
        lambda n: TABLE + each(n, lambda k: f"| [Run{k}x](https://blog.example/p/{k}) | compaction |\n"),
    ),
    "copies of one link on a line": (50_000, lambda n: HEAD + SENTENCE + f"[paper]({LINK}) " * n),
    "bullets with one link": (
        16_000,
        lambda n: each(n, lambda k: f"- **SwiftRun** {SENTENCE} {k} ms {LINK}\n"),
    ),
    "posts with one title": (
        16_000,
        lambda n: each(n, lambda k: f"- **SwiftRun** {SENTENCE} https://site{k}.example/post/1\n"),
    ),
    "posts that share a second link": (
        16_000,
        lambda n: each(
            n, lambda k: f"- **Run{k}x** {SENTENCE} [post](https://s{k}.example/p/1) [paper]({LINK})\n"
        ),
    ),
    "withdrawn papers": (8_000, lambda n: each(n, lambda k: paper(f"Run{k}x", k, more="It was withdrawn."))),
    "refutations": (
        8_000,
        lambda n: each(
            n, lambda k: paper(f"Run{k}x", k, more="We could not reproduce TierMerge. To verify: all.")
        ),
    ),
}


def replayed(text: str) -> tuple[float, str]:
    """The seconds from a note's bytes to the audited brief in all its forms, and what became of the note."""
    days = Days()
    days.day = dt.date(2026, 3, 31)
    start = time.process_time()
    brief = days(text)
    audit(to_markdown(brief))
    to_html(brief)
    to_json(brief)
    [note] = brief.notes
    return time.process_time() - start, note.error or f"items: {note.items:,}"


def main() -> int:
    replayed(HEAD + SENTENCE)
    steep = []
    for name, (count, write) in NOTES.items():
        if sys.argv[1:] and name not in sys.argv:
            continue
        (small, _), (large, outcome) = replayed(write(count // STEP)), replayed(text := write(count))
        print(f"{count:>9,} {name}, {len(text.encode()) / 1e6:.1f} MB: {large:.1f} s", end=", ")
        print(f"{large / small:.1f}x the time of a quarter; {outcome}", flush=True)
        if large > NOTICEABLE_SECONDS and large > MOST_GROWTH * small:
            steep.append(name)
    print(f"Worse than linear: {', '.join(steep)}" if steep else "All grow about linearly.")
    return int(bool(steep))


if __name__ == "__main__":
    sys.exit(main())
