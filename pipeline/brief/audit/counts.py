"""Does the brief hold as many increments as it says, and as many as it should?"""

import re
from collections.abc import Iterator

from e1brief.pipeline.brief.audit.claims import NUMBER, clause_before, finding, value_of
from e1brief.pipeline.brief.audit.files import paths_in
from e1brief.pipeline.brief.audit.layout import Layout
from e1brief.pipeline.brief.audit.rows import Row, says
from e1brief.pipeline.plurals import counted
from e1brief.schemas.audit import Finding

USUAL_BOUNDS = (3, 8)
NOT_A_RANGE = r"(?! ?(?:[-–~至到+]|to) ?\d)"
COUNTED = re.compile(
    rf"{NUMBER} ?(?:[条个项件] ?(?:主|净|核心|新)?增量"
    r"|(?:(?:main|new|net-new|net|core) )?increments?\b(?! ?\d))"
    r"|(?:增量(?:条数|条目|总?数量?)|\bincrement count|\bincrements) ?[:=(|] ?"
    rf"(?:共计?|合计|only|total)? ?{NUMBER}{NOT_A_RANGE}"
    rf"|增量 ?共? ?{NUMBER} ?条",
    re.IGNORECASE,
)
OPENING_NUMBER = re.compile(rf"(?:共计?|合计|仅|only)? ?{NUMBER}{NOT_A_RANGE}", re.IGNORECASE)
RANGE = r"(?<![\d:-])(\d{1,3}) ?(?:[-–~至到]|to) ?(\d{1,3})(?![\d:-])"
BOUNDS = re.compile(
    rf"(?:目标(?:区间)?|target(?: range)?(?: of)?|bounds|range)[ :]*{RANGE}"
    rf"|{RANGE} ?条? ?(?:目标|区间|target|range)",
    re.IGNORECASE,
)


def check_counts(layout: Layout) -> Iterator[Finding]:
    claims = list(_claims(layout))
    entries = layout.entries
    if not entries and not any(count == 0 for _, count in claims) and not _has_empty_part(layout):
        yield finding("not_a_brief", "no increments were recognised, so little could be checked")
        return
    proper = [entry for entry in entries if not says("audit_uncounted", entry.tags)]
    where = ", ".join(str(entry.heading.number) for entry in entries[:20])
    for row, count in claims:
        if count not in (len(entries), len(proper)):
            holds = f"{len(entries)} (lines {where})" if entries else "none"
            yield finding(
                "count_mismatch",
                f"line {row.number} says {counted(count, 'increment')}, but the brief holds {holds}",
                row,
            )
    low, high = _bounds(layout)
    rows = [row for row, _ in claims[:1]] or [entry.heading for entry in entries[-1:]]
    if len(proper) > high:
        message = f"{counted(len(proper), 'increment')}, where {high} is the most allowed"
        yield finding("count_out_of_range", message, *rows)
    elif len(entries) < low and not _admits_thin(layout):
        holds = counted(len(entries), "increment")
        message = f"{holds}, fewer than {low}, and the brief does not say that it is thin"
        yield finding("count_out_of_range", message, *rows)


def _claims(layout: Layout) -> Iterator[tuple[Row, int]]:
    headings = [part.heading for part in layout.parts if part.kind == "increments" and part.heading]
    title = [layout.title] if layout.title else []
    for row in (*title, *layout.summary, *headings[: len(headings) == 1], *layout.footer):
        if row.field != "thin" and (count := _count_in(row)) is not None:
            yield row, count


def _count_in(row: Row) -> int | None:
    """The first only: later numbers on the line break it down."""
    if says("audit_earlier", row.label) or (row.field != "count" and paths_in(row.text[:80])):
        return None
    if row.field == "count" and row.label and (opening := OPENING_NUMBER.match(row.value)):
        return value_of(opening[1])
    for found in COUNTED.finditer(row.text):
        before = clause_before(row.text, found.start())
        bounded = re.search(r"\d ?[-–~至到] ?$", before) or says("audit_quantifier", before[-9:])
        if not bounded and not says("audit_earlier", before) and not says("audit_uncounted", before):
            return value_of(found[1] or found[2] or found[3])
    return None


def _has_empty_part(layout: Layout) -> bool:
    parts = [part for part in layout.parts if part.kind == "increments"]
    return len(parts) == 1 and len(parts[0].rows) <= 1 and not any(row.bullet for row in parts[0].rows)


def _bounds(layout: Layout) -> tuple[int, int]:
    for row in layout.summary:
        if found := BOUNDS.search(row.text):
            return int(found[1] or found[3]), int(found[2] or found[4])
    return USUAL_BOUNDS


def _admits_thin(layout: Layout) -> bool:
    rows = [*layout.summary, *layout.rows_in("increments"), *layout.footer, *filter(None, [layout.title])]
    return any(says("audit_thin", row.text) for row in rows if row.field != "arxiv")
