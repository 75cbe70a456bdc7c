"""Checks a brief against its workspace: its files exist, its figures stand in them, and "new" is new."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple

from e1brief.pipeline.brief.audit.claims import QUOTED, finding
from e1brief.pipeline.brief.audit.files import ADDRESS, paths_in, source_list
from e1brief.pipeline.brief_parser.lines import BriefLine, narrowed
from e1brief.pipeline.brief_parser.parse import ParsedBrief, ParsedIncrement
from e1brief.pipeline.links.arxiv import arxiv_ids_in
from e1brief.pipeline.links.identity import key_of, kind_of, urls_in
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.text.cues import Cues
from e1brief.pipeline.text.figures import figures_in, has_digits_of, same_value
from e1brief.pipeline.text.numbers import every_number_in
from e1brief.schemas.audit import Finding
from e1brief.schemas.base import Cite
from e1brief.schemas.evidence import Figure

CITATION = re.compile(r"(?<![\w/.@-])([^\W\d][\w.@/-]{0,80}):(\d{1,7})(?:[-–](\d{1,7}))?(?!\d|\.\d)")
BRACES = re.compile(r"\{([^{}]*)\}")
NEAR = 3
"""How many lines around a citation still count, since a sentence may be wrapped."""


class AuditedWorkspace(NamedTuple):
    """What the audit may ask of a workspace."""

    paths: Sequence[str]
    read: Callable[[str], str]
    covered: Callable[[str], Sequence[Cite]]
    """Where the document or an earlier brief already held this key on the brief's day."""
    cues: Cues


class FileFinder:
    """Finds the file that a brief means by a path, a bare name or one of its own short names."""

    def __init__(self, brief: ParsedBrief, workspace: AuditedWorkspace) -> None:
        self._by_name: dict[str, list[str]] = {}
        for path in workspace.paths:
            self._by_name.setdefault(PurePosixPath(narrowed(path)).name, []).append(path)
        self.aliases = {one.alias: one.path for one in source_list(brief) if one.alias}
        self.lines = cache(lambda path: narrowed(workspace.read(path)).split("\n"))

    def find(self, written: str) -> str | None:
        written = self.aliases.get(written, written).removeprefix("./")
        namesakes = self._by_name.get(PurePosixPath(written).name, [])
        ends = [f"/{narrowed(path)}" for path in namesakes]
        return next(
            (
                path
                for path, end in zip(namesakes, ends, strict=True)
                if end.endswith(f"/{written}") or written.endswith(end)
            ),
            None,
        )


def check_grounding(brief: ParsedBrief, workspace: AuditedWorkspace) -> Iterator[Finding]:
    files = FileFinder(brief, workspace)
    yield from _missing_files(brief, files)
    for increment in brief.increments:
        yield from _missing_figures(increment, files)
        yield from _not_new(increment, workspace)


def _missing_files(brief: ParsedBrief, files: FileFinder) -> Iterator[Finding]:
    listed = source_list(brief)
    named = [(one.line, one.path) for one in listed if "/" in one.path and one.line.field != "remark"]
    named += [
        (line, path)
        for increment in brief.increments
        for line in increment.lines_in("source")
        for path in paths_in(line.text)
    ]
    reported: set[str] = set()
    for line, written in named:
        for path in _expanded(written):
            if (
                not files.find(path)
                and not path.startswith("knowledge/")
                and path.removeprefix("inbox/") not in reported
            ):
                reported.add(path.removeprefix("inbox/"))
                yield finding(
                    "missing_file", f"line {line.number} cites {path}, which is not in the workspace", line
                )


def _expanded(path: str) -> list[str]:
    """`a-{b,c}.md` names two files, and `a-*.md` none in particular."""
    braces = BRACES.search(path)
    names = [path.replace(braces[0], choice, 1) for choice in braces[1].split(",")] if braces else [path]
    return [name for name in names if not re.search(r"[*…<]|\.\.\.", name)]


def _missing_figures(increment: ParsedIncrement, files: FileFinder) -> Iterator[Finding]:
    """Look for a point's figures on the lines that it cites, or else in all the increment's notes."""
    source = increment.text_in("source")
    written = [
        *paths_in(source),
        *(found[1] for found in CITATION.finditer(source) if found[1] in files.aliases),
    ]
    notes = [files.find(name) for name in dict.fromkeys(written)]
    whole = cache(
        lambda: _SourceText("\n".join(line for path in notes if path for line in files.lines(path)))
    )
    for line in increment.lines_in("points", "other", ""):
        said = CITATION.sub(" ", ADDRESS.sub(" ", line.text))
        if not (figures := figures_in(said)):
            continue
        cited = _cited_lines(line, files)
        if cited is None and not (notes and all(notes)):
            continue
        evidence = whole() if cited is None else _SourceText(cited)
        if absent := [figure.text for figure in figures if not evidence.holds(figure)]:
            where = "the lines that it cites" if cited is not None else ", ".join(filter(None, notes))
            yield finding(
                "figure_not_in_source",
                f"line {line.number} gives {', '.join(absent)}, not found in {where}",
                line,
            )


def _cited_lines(line: BriefLine, files: FileFinder) -> str | None:
    cited = [
        " ".join(files.lines(path)[max(0, int(found[2]) - 1 - NEAR) : int(found[3] or found[2]) + NEAR])
        for found in CITATION.finditer(line.text)
        if (path := files.find(found[1]))
    ]
    return "\n".join(cited) if cited else None


class _SourceText:
    def __init__(self, text: str) -> None:
        self._numbers = every_number_in(text)
        self._figures = cache(lambda: set(figures_in(text)))

    def holds(self, figure: Figure) -> bool:
        """Whether the text has the same value, or the same digits: a table's unit may be in its header."""
        if has_digits_of(self._numbers, figure):
            return True
        return any(same_value(figure, other) for other in self._figures())


def _not_new(increment: ParsedIncrement, workspace: AuditedWorkspace) -> Iterator[Finding]:
    relation = QUOTED.sub("", increment.text_in("relation", "status"))
    verdict = f"{increment.tags} {relation[:12]}"
    says = increment.heading.says
    if (
        says("audit_group_changed", verdict)
        or says("audit_uncounted", verdict)
        or says("audit_promoted", relation)
    ):
        return
    source = increment.text_in("source", "arxiv")
    links = [
        key_of(link.value)
        for link in urls_in(source)
        if kind_of(link.value, increment.heading.cues) != "index"
    ]
    for key in filter(None, links[:1] or [Key.of_arxiv(arxiv) for arxiv in arxiv_ids_in(source)]):
        for place in workspace.covered(key)[:1]:
            where = f"{place.path}:{place.lines[0]}" if place.path else "an earlier brief"
            yield finding(
                "not_new",
                f"line {increment.heading.number} tells {key} as new, but {where} already has it",
                increment.heading,
            )
