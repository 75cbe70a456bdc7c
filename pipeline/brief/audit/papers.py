"""Checks that the counts of arXiv ids agree with the ids that the brief lists."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from e1brief.pipeline.brief.audit.claims import NUMBER, clause_before, finding
from e1brief.pipeline.brief_parser.lines import BriefLine
from e1brief.pipeline.brief_parser.parse import ParsedBrief
from e1brief.pipeline.links.arxiv import ANY_ARXIV_ID, arxiv_ids_in
from e1brief.pipeline.text.numbers import value_of
from e1brief.schemas.audit import Finding

GROUPS = ("near", "carried", "changed", "new")
LABELLED = re.compile(
    r"arxiv ?(?:号|编号|论文|ids?|numbers?|papers|identifiers)[^:,;()|]{0,12}[:|]", re.IGNORECASE
)
LEADING = re.compile(
    rf"{NUMBER} ?(?:[个件篇条] ?)?(?:涉及的?|新增?|new|cited|distinct)? ?arxiv(?![:.]| ?\d)", re.IGNORECASE
)
COUNT = re.compile(rf"{NUMBER}(\+| ?[多余])?( ?[个件篇条])?", re.IGNORECASE)
BRACKETED = re.compile(r"\([^()]*\)")
NEXT_WORDS = re.compile(r"[^,;()|:+]{0,30}")
MOST_CLAIMS = 12


class PaperCount(NamedTuple):
    line: BriefLine
    said: int | None
    """The number that the brief gives. It is None where that is open-ended, as in "20+"."""
    group: str
    listed: list[str]
    """The ids that follow it on its line."""


def check_papers(brief: ParsedBrief) -> Iterator[Finding]:
    claims = [claim for line in (*brief.summary, *brief.footer) for claim in _claims(line)][:MOST_CLAIMS]
    for claim in claims:
        siblings = [other.said or 0 for other in claims if other.line is claim.line]
        if claim.said is None or len(claim.listed) == sum(siblings) > 0:
            continue
        tallies, lines, place = _tallies(brief, claim, claims)
        if tallies and claim.said not in tallies:
            which = f" ({claim.group})" if claim.group else ""
            message = (
                f"line {claim.line.number} says {claim.said} arXiv ids{which}, but {place} lists {tallies[0]}"
            )
            yield finding("arxiv_count_mismatch", message, claim.line, *lines)


def group_of(line: BriefLine) -> str:
    """The group that a line of the arXiv list puts its paper in. Titles and section names are ignored."""
    if not line.cells:
        return _group_in(line, line.label if ANY_ARXIV_ID.match(line.value) else line.text)
    # The first cell has the id and the second the title, unless there are only two.
    cells = line.cells[2:] or line.cells[1:]
    groups = (_group_in(line, cell.partition("→")[0]) for cell in reversed(cells))
    return next(filter(None, groups), "")


def ids_of(line: BriefLine) -> list[str]:
    """The papers that a line is about. A labelled line may list several, and any other has only its first."""
    ids = arxiv_ids_in(line.text)
    return ids if line.label and not line.cells and ANY_ARXIV_ID.match(line.value) else ids[:1]


def _group_in(line: BriefLine, text: str) -> str:
    return next((group for group in GROUPS if line.says(f"audit_group_{group}", text)), "")


def _claims(line: BriefLine) -> Iterator[PaperCount]:
    if line.says("audit_earlier", line.label):
        return
    if labelled := LABELLED.search(line.text):
        yield from _counts_in(
            line,
            line.text[labelled.end() :].partition(" · ")[0],
            _group_in(line, clause_before(line.text, labelled.end() - 1)[-16:].replace("本次", "")),
        )
    elif leading := LEADING.search(line.text):
        before = clause_before(line.text, leading.start())
        if not line.says("audit_earlier", before) and not line.says("audit_quantifier", before[-9:]):
            listed = _whole_list(line, line.text[leading.end() :])
            yield PaperCount(line, value_of(leading[1]), _group_in(line, before[-6:] + leading[0]), listed)


def _counts_in(line: BriefLine, text: str, group: str) -> Iterator[PaperCount]:
    """Each count, with the ids between it and the next. Numbers in brackets or in names are no counts."""
    masked = BRACKETED.sub(lambda found: " " * len(found[0]), text)
    first_id = ANY_ARXIV_ID.search(masked)
    ids_start = first_id.start() if first_id else len(text)
    counts = [found for found in COUNT.finditer(masked) if _is_count(found, ids_start)][:MOST_CLAIMS]
    ends = [*(found.start() for found in counts[1:]), len(text)]
    for found, end in zip(counts, ends, strict=False):
        closes_list = len(counts) == 1 and ids_start < found.start()
        listed = _whole_list(line, text if closes_list else text[found.end() : end])
        after = NEXT_WORDS.match(text, found.end())
        words = f"{clause_before(text, found.start())} {after[0] if after else ''}"
        is_open = found[2] or masked.endswith(("+", "~", "约", "约 "), 0, found.start())
        yield PaperCount(
            line, None if is_open else value_of(found[1]), _group_in(line, words) or group, listed
        )


def _is_count(number: re.Match[str], ids_start: int) -> bool:
    """Among the ids, a number with no measure word is more likely part of a paper's name."""
    opens_clause = number.string.endswith(("; ", "= "), 0, number.start())
    return bool(number[3]) or (number[1].isascii() and (number.start() < ids_start or opens_clause))


def _whole_list(line: BriefLine, text: str) -> list[str]:
    named = re.sub(
        r"(?<=\d) ?\([^()]*\)", lambda found: found[0] if ANY_ARXIV_ID.search(found[0]) else "", text
    )
    return [] if line.says("audit_partial", named) else arxiv_ids_in(text)


def _tallies(
    brief: ParsedBrief, claim: PaperCount, claims: list[PaperCount]
) -> tuple[list[int], list[BriefLine], str]:
    """The numbers that the claim may fairly mean, from the nearest list that the brief gives."""
    if claim.listed:
        return [len(claim.listed)], [], "that line"
    for line in brief.summary:
        if line is not claim.line and line.field == "arxiv" and (ids := _whole_list(line, line.text)):
            theirs = [other for other in claims if other.line is line]
            alike = [len(other.listed) for other in theirs if other.group == claim.group and other.listed]
            if alike or not (claim.group or any(other.group for other in theirs)):
                return alike or [len(ids)], [line], f"line {line.number}"
    return _table_tallies(brief, claim.group), [], "the arXiv table"


def _table_tallies(brief: ParsedBrief, group: str) -> list[int]:
    groups: dict[str, str] = {}
    for line in brief.lines_in("papers"):
        for arxiv in ids_of(line):
            groups.setdefault(arxiv, group_of(line))
    kinds = list(groups.values())
    told = kinds.count("new") + kinds.count("changed")
    if not kinds:
        return []
    if not group:
        return [len(kinds), told, told + kinds.count("near")] if told else [len(kinds)]
    # Rows that do not say what they are may belong to any group.
    certain = kinds.count(group)
    possible = (told if group == "new" else certain) + kinds.count("")
    return list(range(certain, possible + 1))
