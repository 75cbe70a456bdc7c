"""Checks that the brief gives no paper two standings that exclude each other."""

from collections.abc import Iterator

from e1brief.pipeline.brief.audit.claims import QUOTED, finding
from e1brief.pipeline.brief.audit.papers import group_of, ids_of
from e1brief.pipeline.brief_parser.lines import BriefLine
from e1brief.pipeline.brief_parser.parse import ParsedBrief, ParsedIncrement
from e1brief.pipeline.document.marks import StandingMark, standing_marks
from e1brief.pipeline.links.arxiv import ANY_ARXIV_ID, arxiv_ids_in
from e1brief.pipeline.text.cues import cue
from e1brief.pipeline.text.sentences import sentences_in
from e1brief.schemas.audit import Finding

EXCLUSIVE = (("anchored", "preparatory"), ("held", "preparatory"), ("anchored", "new"), ("carried", "new"))
WORDS = {
    "anchored": "anchored in the document",
    "held": "anchored in the document",
    "preparatory": "preparatory",
    "new": "new",
    "carried": "carried over",
}
StatedStanding = tuple[str, str, BriefLine]
"""An arXiv id, the standing that the brief gives it, and the line that does so."""


def check_status(brief: ParsedBrief) -> Iterator[Finding]:
    said: dict[str, dict[str, BriefLine]] = {}
    for arxiv, status, line in _statements(brief):
        said.setdefault(arxiv, {}).setdefault(status, line)
    for arxiv, lines in said.items():
        pairs = [pair for pair in EXCLUSIVE if all(status in lines for status in pair)]
        if pairs and "promoted" not in lines:
            first, second = sorted(pairs[0], key=lambda status: lines[status].number)
            message = (
                f"arXiv:{arxiv} is {WORDS[first]} on line {lines[first].number}, "
                f"but {WORDS[second]} on line {lines[second].number}"
            )
            yield finding("status_conflict", message, lines[first], lines[second])


def _statements(brief: ParsedBrief) -> Iterator[StatedStanding]:
    """What is said of the document as it stands. Proposals, quotations and open questions are left out."""
    for line in brief.lines_in("papers"):
        yield from ((arxiv, status, line) for status in _listed_as(line) for arxiv in ids_of(line))
    for line in (*brief.summary, *brief.lines_in("sources")):
        if line.field != "remark":
            yield from _in_prose(line, own=[])
    for increment in brief.increments:
        yield from _in_increment(increment)
    # Elsewhere a sentence may mix what is with what should be, so "anchored" there cannot refute "new".
    others = [
        line for increment in brief.increments for line in increment.lines_in("other", "credibility", "")
    ]
    others += [line for line in brief.lines_in("handoff", "other") if not line.cells]
    for line in (*others, *brief.footer):
        yield from (
            (arxiv, status.replace("anchored", "held"), line) for arxiv, status, _ in _in_prose(line, own=[])
        )


def _listed_as(line: BriefLine) -> list[str]:
    status = (
        " ".join(cell.partition("→")[0] for cell in line.cells[min(2, len(line.cells) - 1) :])
        if line.cells
        else line.text
    )
    group = group_of(line)
    if line.says("audit_promoted", status) or group == "changed":
        return ["promoted"]
    if group == "near":
        return []
    standings = {mark.standing for mark in standing_marks(status, line.cues)}
    if group == "new" and (line.cells or not standings):
        # Beside "new", a standing is where the paper should go, not where it is.
        return ["new"] if line.says("audit_says_new", status) else []
    return [*standings] if len(standings) == 1 else ["carried"] * (group == "carried")


def _in_increment(increment: ParsedIncrement) -> Iterator[StatedStanding]:
    own = arxiv_ids_in(increment.text_in("source", "arxiv"))
    for line in increment.lines_in("relation", "arxiv", "source", "status"):
        yield from _in_prose(line, own)
        if line.says("audit_promoted", QUOTED.sub("", line.value)):
            yield from ((arxiv, "promoted", line) for arxiv in own)


def _in_prose(line: BriefLine, own: list[str]) -> Iterator[StatedStanding]:
    """A standing covers the ids of its clause, and those that go on a list after it."""
    prose = QUOTED.sub("", line.value if line.field == "relation" else line.text)
    for sentence in sentences_in(prose, semicolons=True):
        standing = None
        for clause in sentence.split(",") if ANY_ARXIV_ID.search(sentence) else ():
            marks = standing_marks(clause, line.cues)
            if len({mark.standing for mark in marks}) > 1 or line.says("audit_promoted", clause):
                standing = None
            elif marks:
                standing = (
                    None if line.says("audit_proposal", clause[: marks[0].start]) else marks[0].standing
                )
            elif line.says("audit_this_one", clause) or line.says("audit_says_new", clause):
                standing = None
            if standing:
                covered = (
                    _ids_marked(line, clause, marks[0]) if marks else set(arxiv_ids_in(clause)) - set(own)
                )
                yield from ((arxiv, standing, line) for arxiv in sorted(covered))


def _ids_marked(line: BriefLine, clause: str, mark: StandingMark) -> set[str]:
    """In "A extends the anchored B", or "B is anchored and this one is A", the mark is not about A."""
    before = cue("audit_compared", line.cues).split(clause[: mark.start].lower())[-1]
    after = cue("audit_this_one", line.cues).split(clause[mark.end :].lower())[0]
    return set(arxiv_ids_in(f"{before} {after}"))
