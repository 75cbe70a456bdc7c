"""Invented briefs, for tests of whatever shows or checks one."""

import datetime as dt
from zoneinfo import ZoneInfo

from e1brief.schemas.base import Cite, Quote
from e1brief.schemas.brief import (
    Baseline,
    Brief,
    Carried,
    Check,
    Credibility,
    Increment,
    Neighbour,
    NoteReport,
    PassedOver,
    Point,
    Target,
    Window,
)

DAY = dt.date(2026, 3, 10)
CUTOFF = dt.datetime(2026, 3, 10, 22, tzinfo=ZoneInfo("Asia/Shanghai"))
NOTE = "inbox/jay/2026-03-10T0930-jay-digest.md"
DOCUMENT = "knowledge/storage.md"


def an_increment(number=1, **changes):
    arxiv = f"2603.{number:05}"
    fields = {
        "title": f"Tier{number}: Compacting Log-Structured Stores Without Write Stalls",
        "url": f"https://arxiv.org/abs/{arxiv}",
        "key": f"arxiv:{arxiv}",
        "keys": (f"arxiv:{arxiv}",),
        "verdict": "new",
        "importance": 4,
        "importance_reasons": ("measured result", "fills a gap"),
        "credibility": Credibility(stars=3, origins=1, reasons=("preprint", "abstract only")),
        "section": Target(path=DOCUMENT, line=40, title="Compaction", trail=("Write path",)),
        "beside": [Neighbour(path=DOCUMENT, lines=(42, 42), title="TierMerge", text="TierMerge is lazy.")],
        "nearest": Quote(
            path=DOCUMENT, lines=(42, 43), text="Compaction competes with writes for bandwidth."
        ),
        "sources": (Cite(path=NOTE, lines=(10 * number, 10 * number + 8)),),
        "points": (
            a_point(f"Tail latency falls by {30 + number}% on a write-heavy workload.", 10 * number + 1),
            a_point("The gain disappears once the disk is saturated.", 10 * number + 2),
        ),
    }
    return Increment(**fields | changes)


def a_point(text, line=11, **changes):
    return Point(**{"text": text, "path": NOTE, "lines": (line, line)} | changes)


def a_check(name="c0ffee", priority="P1", **changes):
    fields = {
        "id": name,
        "kind": "conflict",
        "priority": priority,
        "text": f"Two notes disagree on the latency ({name})",
        "action": "Compare both with the paper",
        "story": "arxiv:2603.00001",
        "raised": DAY,
        "sides": (
            Quote(path=NOTE, lines=(11, 11), text="falls by 31%"),
            Quote(path=DOCUMENT, lines=(42, 43), text="falls by 13%"),
        ),
    }
    return Check(**fields | changes)


def a_note(path=NOTE, **changes):
    return NoteReport(**{"path": path, "status": "read", "items": 12} | changes)


def a_passed_over(number, reason, **changes):
    fields = {
        "title": f"Leftover{number}: A Study of Page Cache Eviction Under Mixed Workloads",
        "url": f"https://arxiv.org/abs/2602.{number:05}",
        "key": f"arxiv:2602.{number:05}",
        "reason": reason,
        "sources": (Cite(path=NOTE, lines=(200 + number, 200 + number)),),
    }
    return PassedOver(**fields | changes)


def a_carried(number, days_ago=1):
    return Carried(
        title=f"Older{number}: Checksums for Every Block at No Cost in Throughput",
        url=f"https://arxiv.org/abs/2601.{number:05}",
        key=f"arxiv:2601.{number:05}",
        first_told=DAY - dt.timedelta(days_ago),
        section="Integrity",
    )


def a_brief(count=3, **changes):
    increments = changes.pop("increments", None) or [an_increment(number) for number in range(1, count + 1)]
    fields = {
        "topic": "storage",
        "date": DAY,
        "window": Window(start=CUTOFF - dt.timedelta(1), end=CUTOFF),
        "timezone": "Asia/Shanghai",
        "status": "ok" if len(increments) >= 3 else "thin",
        "notes": (a_note(increments=range(1, len(increments) + 1)),),
        "increments": increments,
        "baseline": Baseline(document=DOCUMENT, origin="current"),
    }
    return Brief(**fields | changes)
