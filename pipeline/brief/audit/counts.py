"""Checks that the brief holds as many increments as it says, and as many as it should."""

import re
from collections.abc import Iterator

from e1brief.pipeline.brief.audit.claims import NUMBER, clause_before, finding
from e1brief.pipeline.brief.audit.files import paths_in
from e1brief.pipeline.brief_parser.lines import BriefLine
from e1brief.pipeline.brief_parser.parse import ParsedBrief
from e1brief.pipeline.plurals import counted
from e1brief.pipeline.text.numbers import value_of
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


def check_counts(brief: ParsedBrief) -> Iterator[Finding]:
    claims = list(_claims(brief))
    increments = brief.increments
    if not increments and not any(count == 0 for _, count in claims) and not _has_empty_section(brief):
        yield finding("not_a_brief", "no increments were recognised, so little could be checked")
        return
    proper = [one for one in increments if not one.heading.says("audit_uncounted", one.tags)]
    where = ", ".join(str(increment.heading.number) for increment in increments[:20])
    for line, count in claims:
        if count not in (len(increments), len(proper)):
            holds = f"{len(increments)} (lines {where})" if increments else "none"
            yield finding(
                "count_mismatch",
                f"line {line.number} says {counted(count, 'increment')}, but the brief holds {holds}",
                line,
            )
    low, high = _bounds(brief)
    lines = [line for line, _ in claims[:1]] or [increment.heading for increment in increments[-1:]]
    if len(proper) > high:
        message = f"{counted(len(proper), 'increment')}, where {high} is the most allowed"
        yield finding("count_out_of_range", message, *lines)
    elif len(increments) < low and not _admits_thin(brief):
        holds = counted(len(increments), "increment")
        message = f"{holds}, fewer than {low}, and the brief does not say that it is thin"
        yield finding("count_out_of_range", message, *lines)


def _claims(brief: ParsedBrief) -> Iterator[tuple[BriefLine, int]]:
    """Each line that says how many increments the brief holds, with that number."""
    headings = [
        section.heading for section in brief.sections if section.kind == "increments" and section.heading
    ]
    title = [brief.title] if brief.title else []
    sole_heading = headings if len(headings) == 1 else []  # Each of several would count only its own part.
    for line in (*title, *brief.summary, *sole_heading, *brief.footer):
        if line.field != "thin" and (count := _count_in(line)) is not None:
            yield line, count


def _count_in(line: BriefLine) -> int | None:
    """The first count of increments on the line. Later numbers there only break it down."""
    if line.says("audit_earlier", line.label) or (line.field != "count" and paths_in(line.text[:80])):
        return None
    if line.field == "count" and line.label and (opening := OPENING_NUMBER.match(line.value)):
        return value_of(opening[1])
    for found in COUNTED.finditer(line.text):
        before = clause_before(line.text, found.start())
        bounded = re.search(r"\d ?[-–~至到] ?$", before) or line.says("audit_quantifier", before[-9:])
        if (
            not bounded
            and not line.says("audit_earlier", before)
            and not line.says("audit_uncounted", before)
        ):
            return value_of(found[1] or found[2] or found[3])
    return None


def _has_empty_section(brief: ParsedBrief) -> bool:
    sections = [section for section in brief.sections if section.kind == "increments"]
    return (
        len(sections) == 1
        and len(sections[0].lines) <= 1
        and not any(line.bullet for line in sections[0].lines)
    )


def _bounds(brief: ParsedBrief) -> tuple[int, int]:
    for line in brief.summary:
        if found := BOUNDS.search(line.text):
            return int(found[1] or found[3]), int(found[2] or found[4])
    return USUAL_BOUNDS


def _admits_thin(brief: ParsedBrief) -> bool:
    lines = [*brief.summary, *brief.lines_in("increments"), *brief.footer, *filter(None, [brief.title])]
    return any(line.says("audit_thin") for line in lines if line.field != "arxiv")
