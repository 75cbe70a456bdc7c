"""What the checks share: reading what a brief says about itself, and making a finding."""

import re
from collections.abc import Iterator

from e1brief.pipeline.brief_parser.lines import BriefLine
from e1brief.pipeline.text.negation import denies
from e1brief.pipeline.text.numbers import SPELT
from e1brief.pipeline.text.sentences import sentence_around, sentences_in
from e1brief.schemas.audit import SEVERITIES, Finding

NUMBER = rf"(?<![A-Za-z\d./#§十])(?<!\d:)(\d{{1,3}}|{SPELT})(?![A-Za-z\d]|[.:/]\d)"
QUOTED = re.compile(r"「[^「」]*」|“[^“”]*”")
CLAUSE_END = re.compile(r"[,()|]| [+·—] ")


def finding(code: str, message: str, *lines: BriefLine) -> Finding:
    numbers = [line.number for line in lines] or [1]
    return Finding(code=code, severity=SEVERITIES[code], lines=(min(numbers), max(numbers)), message=message)


def clauses_in(text: str, pauses: re.Pattern[str]) -> list[str]:
    """The text's statements without their closing marks, each cut again at the pauses."""
    return [
        clause for one in sentences_in(text, semicolons=True) for clause in pauses.split(one.rstrip("。.;"))
    ]


def clause_before(text: str, position: int) -> str:
    return CLAUSE_END.split(text[sentence_around(text, position, position, 60)[0] : position])[-1]


def asserted(name: str, text: str, line: BriefLine) -> Iterator[str]:
    """The clauses that use one of the cue's words, and neither deny nor merely wish for it."""
    for clause in clauses_in(text, CLAUSE_END):
        if (
            line.says(name, clause)
            and not denies(clause, line.cues, hedges=True)
            and not line.says("audit_denial", clause)
        ):
            yield clause
