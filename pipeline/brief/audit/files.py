"""Finds the notes that a brief names, and checks that it lists none twice."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from e1brief.pipeline.brief.audit.claims import finding
from e1brief.pipeline.brief_parser.lines import BriefLine
from e1brief.pipeline.brief_parser.parse import ParsedBrief
from e1brief.schemas.audit import Finding

ADDRESS = re.compile(r"https?://\S+")
ENDING = re.compile(r"\.(?:md|txt)(?![A-Za-z0-9]|\.\w)", re.IGNORECASE)
ANY_ENDING = re.compile(
    r"\.(?:mdx?|markdown|txt|x?html?|mht(?:ml)?|pdf|eml|(?:nd)?jsonl?|url|webloc)(?![A-Za-z0-9]|\.\w)",
    re.IGNORECASE,
)
PATH_START = re.compile(r"(?:inbox/[^\s/]+/|knowledge/|paper_cards/)[^|;、]*$")
NAME_START = re.compile(r"(?:[^\s|;,、:()+·\"“「{}]|\{[\w,-]{1,80}\})+$")
FOLDER = re.compile(r"inbox/([^\s/|(),:]+)")
SHORT_NAME = re.compile(r"[^\W\d][\w.@-]{0,40}")
LINE_NUMBER = re.compile(r"[:：]\s?L\d")
LONGEST_PATH = 200


class ListedSource(NamedTuple):
    """A line of the list of sources."""

    line: BriefLine
    path: str
    """The path of the file that the line is about, if any, without `inbox/`."""
    agent: str
    alias: str
    """The short name that the brief cites it by."""


def paths_in(text: str) -> list[str]:
    """The paths as written. One may hold spaces only if a folder of the workspace shows where it starts."""
    text, paths, previous = ADDRESS.sub(" ", text), [], 0
    for ending in ANY_ENDING.finditer(text):
        before = text[max(previous, ending.start() - LONGEST_PATH) : ending.start()]
        # A name such as `config.json` is seldom a note, unless it stands with its folder.
        alone = ENDING.match(ending[0]) and NAME_START.search(before, before.rfind(" ") + 1)
        if start := PATH_START.search(before) or alone:
            paths.append(start[0] + ending[0])
        previous = ending.end()
    return paths


def listed_in(lines: list[BriefLine]) -> Iterator[ListedSource]:
    """A file's agent is in its path, elsewhere on its line, or in the subheading above it."""
    above = ""
    for line in lines:
        path = next(iter(paths_in(line.text)), "").removeprefix("inbox/")
        folder = FOLDER.search(line.text)
        if (
            not line.bullet
            and not line.cells
            and (line.level or not path or re.match(r"\d+\.\d+ ", line.text))
        ):
            above = folder[1] if folder else ""
        agent = path.partition("/")[0] if "/" in path else folder[1] if folder else above
        first = line.cells[0] if line.cells else line.text.partition(" ")[0]
        is_alias = (
            path and SHORT_NAME.fullmatch(first) and not ENDING.search(first) and line.field != "remark"
        )
        yield ListedSource(
            line,
            path if "/" in path or not agent or not path else f"{agent}/{path}",
            agent,
            first if is_alias else "",
        )


def source_list(brief: ParsedBrief) -> list[ListedSource]:
    return [
        listed
        for section in brief.sections
        if section.kind == "sources"
        for listed in listed_in(section.lines)
    ]


def check_duplicates(brief: ParsedBrief) -> Iterator[Finding]:
    """Look within each list alone, since a brief may list its sources once in short and once in full."""
    for section in brief.sections:
        seen: dict[str, BriefLine] = {}
        for line, path, _, _ in listed_in(section.lines) if section.kind == "sources" else ():
            if _lists_a_note(line, path) and (first := seen.setdefault(path, line)) is not line:
                message = f"{path} is listed twice, on lines {first.number} and {line.number}"
                yield finding("duplicate_source", message, first, line)


def _lists_a_note(line: BriefLine, path: str) -> bool:
    """Whether the file opens the line or a cell, rather than being mentioned or cited by its lines."""
    if not path or line.field == "remark" or path.startswith("knowledge/"):
        return False
    written = paths_in(line.text)[0]
    if LINE_NUMBER.match(line.text.partition(written)[2]):
        return False
    opens = any(
        re.sub(r"^(?:\d+[.)]|inbox/[^\s/]+/?:?) ", "", cell).startswith(written)
        for cell in line.cells or (line.text,)
    )
    return opens and (line.bullet or bool(line.cells) or bool(re.search(r"/|\d{4}", path)))
