"""Short names for cited files, so that a citation reads `listing:1698`."""

import re
from pathlib import PurePosixPath

from e1brief.pipeline.brief.render.elements import Fragment
from e1brief.pipeline.text.dates import date_in_name, without_dates
from e1brief.schemas.base import Cite, Quote

DOCUMENT = "doc"
WORD = re.compile(r"[^\W_]+")
SHORTEST, LONGEST = 3, 24


class Citations:
    """Names each file when it is first cited, and remembers which files the brief has to list."""

    def __init__(self, document: str, date: str) -> None:
        self._document = document.rstrip("/")
        self._date = date
        self.names: dict[str, str] = {}
        """The short name of each cited file by its path, except for the living document's files."""

    def cite(self, cite: Cite) -> Fragment:
        first, last = cite.lines
        lines = str(first) if first == last else f"{first}–{last}"
        quote = cite if isinstance(cite, Quote) and cite.text else None
        if cite.path is None:
            return Fragment(f"L{lines}")
        return Fragment(f"{self.name(cite.path)}:{lines}", cite=cite, quote=quote)

    def name(self, path: str) -> str:
        if path == self._document or path.startswith(f"{self._document}/"):
            return DOCUMENT + path.removeprefix(self._document)
        if path not in self.names:
            self.names[path] = self._unused_name(PurePosixPath(path))
        return self.names[path]

    def _unused_name(self, path: PurePosixPath) -> str:
        """The last words of the file's name, and its day where that is not the brief's."""
        dated = date_in_name(path.stem)
        day = f"{dated:%m-%d}" if dated else ""
        suffix = f"@{day}" if day and not self._date.endswith(day) else ""
        words = [*WORD.findall(path.parent.name.lower()), *WORD.findall(without_dates(path.stem).lower())]
        endings = ["-".join(words[start:]) for start in reversed(range(len(words)))]
        usable = [name for name in endings if SHORTEST <= len(name) <= LONGEST and name[0].isalpha()]
        taken = {DOCUMENT, "arxiv", "doi", "http", "https", *self.names.values()}
        numbered = f"note.{len(self.names) + 1}"
        return next((name + suffix for name in usable if name + suffix not in taken), numbered)
