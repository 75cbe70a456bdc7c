"""Does the brief give one paper two standings that exclude each other?"""

from collections.abc import Iterator

from e1brief.pipeline.brief.audit.claims import QUOTED, finding
from e1brief.pipeline.brief.audit.layout import Entry, Layout
from e1brief.pipeline.brief.audit.papers import group_of, ids_of
from e1brief.pipeline.brief.audit.rows import Row, says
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
Statement = tuple[str, str, Row]


def check_status(layout: Layout) -> Iterator[Finding]:
    said: dict[str, dict[str, Row]] = {}
    for arxiv, status, row in _statements(layout):
        said.setdefault(arxiv, {}).setdefault(status, row)
    for arxiv, rows in said.items():
        pairs = [pair for pair in EXCLUSIVE if all(status in rows for status in pair)]
        if pairs and "promoted" not in rows:
            first, second = sorted(pairs[0], key=lambda status: rows[status].number)
            message = (
                f"arXiv:{arxiv} is {WORDS[first]} on line {rows[first].number}, "
                f"but {WORDS[second]} on line {rows[second].number}"
            )
            yield finding("status_conflict", message, rows[first], rows[second])


def _statements(layout: Layout) -> Iterator[Statement]:
    """What is said of the document as it stands. Proposals, quotations and open questions are left out."""
    for row in layout.rows_in("papers"):
        yield from ((arxiv, status, row) for status in _listed_as(row) for arxiv in ids_of(row))
    for row in (*layout.summary, *layout.rows_in("sources")):
        if row.field != "remark":
            yield from _in_prose(row, own=[])
    for entry in layout.entries:
        yield from _in_entry(entry)
    # Elsewhere a sentence may mix what is with what should be, so "anchored" there cannot refute "new".
    others = [row for entry in layout.entries for row in entry.rows_in("other", "credibility", "")]
    others += [row for row in layout.rows_in("handoff", "other") if not row.cells]
    for row in (*others, *layout.footer):
        yield from (
            (arxiv, status.replace("anchored", "held"), row) for arxiv, status, _ in _in_prose(row, own=[])
        )


def _listed_as(row: Row) -> list[str]:
    status = (
        " ".join(cell.partition("→")[0] for cell in row.cells[min(2, len(row.cells) - 1) :])
        if row.cells
        else row.text
    )
    group = group_of(row)
    if says("audit_promoted", status) or group == "changed":
        return ["promoted"]
    if group == "near":
        return []
    standings = {mark.standing for mark in standing_marks(status)}
    if group == "new" and (row.cells or not standings):
        # Beside "new", a standing is where the paper should go, not where it is.
        return ["new"] if says("audit_says_new", status) else []
    return [*standings] if len(standings) == 1 else ["carried"] * (group == "carried")


def _in_entry(entry: Entry) -> Iterator[Statement]:
    own = arxiv_ids_in(entry.text_in("source", "arxiv"))
    for row in entry.rows_in("relation", "arxiv", "source", "status"):
        yield from _in_prose(row, own)
        if says("audit_promoted", QUOTED.sub("", row.value)):
            yield from ((arxiv, "promoted", row) for arxiv in own)


def _in_prose(row: Row, own: list[str]) -> Iterator[Statement]:
    """A standing covers the ids of its clause, and those that go on a list after it."""
    prose = QUOTED.sub("", row.value if row.field == "relation" else row.text)
    for sentence in sentences_in(prose, semicolons=True):
        standing = None
        for clause in sentence.split(",") if ANY_ARXIV_ID.search(sentence) else ():
            marks = standing_marks(clause)
            if len({mark.standing for mark in marks}) > 1 or says("audit_promoted", clause):
                standing = None
            elif marks:
                standing = None if says("audit_proposal", clause[: marks[0].start]) else marks[0].standing
            elif says("audit_this_one", clause) or says("audit_says_new", clause):
                standing = None
            if standing:
                covered = _ids_marked(clause, marks[0]) if marks else set(arxiv_ids_in(clause)) - set(own)
                yield from ((arxiv, standing, row) for arxiv in sorted(covered))


def _ids_marked(clause: str, mark: StandingMark) -> set[str]:
    """In "A extends the anchored B", or "B is anchored and this one is A", the mark is not about A."""
    before = cue("audit_compared").split(clause[: mark.start].lower())[-1]
    after = cue("audit_this_one").split(clause[mark.end :].lower())[0]
    return set(arxiv_ids_in(f"{before} {after}"))
