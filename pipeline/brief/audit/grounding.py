"""Checks a brief against its workspace: its files exist, its figures stand in them, and "new" is new."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple

from e1brief.pipeline.brief.audit.claims import QUOTED, SPELT, finding, value_of
from e1brief.pipeline.brief.audit.files import ADDRESS, listed_in, paths_in, source_list
from e1brief.pipeline.brief.audit.layout import Entry, Layout
from e1brief.pipeline.brief.audit.rows import NARROW, Row, says
from e1brief.pipeline.links.arxiv import arxiv_ids_in
from e1brief.pipeline.links.identity import key_of, kind_of, urls_in
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.text.figures import figures_in, same_value
from e1brief.schemas.audit import Finding
from e1brief.schemas.base import Cite
from e1brief.schemas.evidence import Figure

CITATION = re.compile(r"(?<![\w/.@-])([^\W\d][\w.@/-]{0,80}):(\d{1,7})(?:[-–](\d{1,7}))?(?!\d|\.\d)")
DIGITS = re.compile(r"\d+(?:\.\d+)?")
SPELT_OUT = re.compile(rf"(?<![a-z])(?:{SPELT})(?![a-z])")
THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")
BRACES = re.compile(r"\{([^{}]*)\}")
NEAR = 3
"""Lines around a citation that still count, since a sentence may be wrapped."""


class Holdings(NamedTuple):
    """What the audit may ask of a workspace."""

    paths: Sequence[str]
    read: Callable[[str], str]
    covered: Callable[[str], Sequence[Cite]]
    """Where the document or an earlier brief already held this key on the brief's day."""


class Files:
    """Finds the file that a brief means by a path, a bare name or one of its own short names."""

    def __init__(self, layout: Layout, holdings: Holdings) -> None:
        self._by_name: dict[str, list[str]] = {}
        for path in holdings.paths:
            self._by_name.setdefault(PurePosixPath(path.translate(NARROW)).name, []).append(path)
        self.aliases = {one.alias: one.path for one in source_list(layout) if one.alias}
        self.lines = cache(lambda path: holdings.read(path).translate(NARROW).split("\n"))

    def find(self, written: str) -> str | None:
        written = self.aliases.get(written, written).removeprefix("./")
        namesakes = self._by_name.get(PurePosixPath(written).name, [])
        ends = [f"/{path.translate(NARROW)}" for path in namesakes]
        return next(
            (
                path
                for path, end in zip(namesakes, ends, strict=True)
                if end.endswith(f"/{written}") or written.endswith(end)
            ),
            None,
        )


def check_grounding(layout: Layout, holdings: Holdings) -> Iterator[Finding]:
    files = Files(layout, holdings)
    yield from _missing_files(layout, files)
    for entry in layout.entries:
        yield from _missing_figures(entry, files)
        yield from _not_new(entry, holdings)


def _missing_files(layout: Layout, files: Files) -> Iterator[Finding]:
    listed = [one for part in layout.parts if part.kind == "sources" for one in listed_in(part.rows)]
    named = [(one.row, one.path) for one in listed if "/" in one.path and one.row.field != "remark"]
    named += [
        (row, path)
        for entry in layout.entries
        for row in entry.rows_in("source")
        for path in paths_in(row.text)
    ]
    reported: set[str] = set()
    for row, written in named:
        for path in _expanded(written):
            if (
                not files.find(path)
                and not path.startswith("knowledge/")
                and path.removeprefix("inbox/") not in reported
            ):
                reported.add(path.removeprefix("inbox/"))
                yield finding(
                    "missing_file", f"line {row.number} cites {path}, which is not in the workspace", row
                )


def _expanded(path: str) -> list[str]:
    """`a-{b,c}.md` names two files, and `a-*.md` none in particular."""
    braces = BRACES.search(path)
    names = [path.replace(braces[0], choice, 1) for choice in braces[1].split(",")] if braces else [path]
    return [name for name in names if not re.search(r"[*…<]|\.\.\.", name)]


def _missing_figures(entry: Entry, files: Files) -> Iterator[Finding]:
    """A point that cites lines is held to them; any other to the whole of the increment's notes."""
    source = entry.text_in("source")
    written = [
        *paths_in(source),
        *(found[1] for found in CITATION.finditer(source) if found[1] in files.aliases),
    ]
    notes = [files.find(name) for name in dict.fromkeys(written)]
    whole = cache(lambda: _Evidence("\n".join(line for path in notes if path for line in files.lines(path))))
    for row in entry.rows_in("points", "other", ""):
        said = CITATION.sub(" ", ADDRESS.sub(" ", row.text))
        if not (figures := figures_in(said)):
            continue
        cited = _cited_lines(row, files)
        if cited is None and not (notes and all(notes)):
            continue
        evidence = whole() if cited is None else _Evidence(cited)
        if absent := [figure.text for figure in figures if not evidence.holds(figure)]:
            where = "the lines that it cites" if cited is not None else ", ".join(filter(None, notes))
            yield finding(
                "figure_not_in_source",
                f"line {row.number} gives {', '.join(absent)}, not found in {where}",
                row,
            )


def _cited_lines(row: Row, files: Files) -> str | None:
    cited = [
        " ".join(files.lines(path)[max(0, int(found[2]) - 1 - NEAR) : int(found[3] or found[2]) + NEAR])
        for found in CITATION.finditer(row.text)
        if (path := files.find(found[1]))
    ]
    return "\n".join(cited) if cited else None


class _Evidence:
    def __init__(self, text: str) -> None:
        self._numbers = set(DIGITS.findall(THOUSANDS.sub("", text)))
        self._numbers |= {str(value_of(word)) for word in SPELT_OUT.findall(text.lower())}
        self._figures = cache(lambda: set(figures_in(text)))

    def holds(self, figure: Figure) -> bool:
        """The same digits, since a table may keep the unit in its header, or the same value respelt."""
        if set(DIGITS.findall(THOUSANDS.sub("", figure.text))) <= self._numbers:
            return True
        return any(same_value(figure, other) for other in self._figures())


def _not_new(entry: Entry, holdings: Holdings) -> Iterator[Finding]:
    relation = QUOTED.sub("", entry.text_in("relation", "status"))
    verdict = f"{entry.tags} {relation[:12]}"
    if (
        says("audit_group_changed", verdict)
        or says("audit_uncounted", verdict)
        or says("audit_promoted", relation)
    ):
        return
    source = entry.text_in("source", "arxiv")
    links = [key_of(link.value) for link in urls_in(source) if kind_of(link.value) != "index"]
    for key in filter(None, links[:1] or [Key.of_arxiv(arxiv) for arxiv in arxiv_ids_in(source)]):
        for place in holdings.covered(key)[:1]:
            where = f"{place.path}:{place.lines[0]}" if place.path else "an earlier brief"
            yield finding(
                "not_new",
                f"line {entry.heading.number} tells {key} as new, but {where} already has it",
                entry.heading,
            )
