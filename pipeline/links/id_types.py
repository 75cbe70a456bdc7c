"""The types of identifier that `data/links/ids.toml` describes, such as arXiv ids and GitHub releases."""

import re
from typing import Any, Literal

from e1brief.pipeline.catalogue import catalogue

Kind = Literal["paper", "release", "ticket", "repository", "thread", "index", "page", "unlinked"]
"""A ticket is an issue or a pull request. An index is a home page or a listing of many things."""
PlainKind = Literal["release", "ticket", "repository", "unlinked", "other"]
"""The kinds that no setting can change. Papers and threads are not among them: users name their sites."""

_BLANK = re.compile(r"\\?\{([a-z]+)\\?\}")


class IdType:
    """One table of the data file, with its patterns compiled. The file's header explains each field."""

    def __init__(self, table: dict[str, Any]) -> None:
        self.kind: Kind = table["kind"]
        self.key: str = table["key"]
        self.address: str = table["address"]
        self.label: str = table.get("label", "")
        self.project: str = table.get("project", "")
        self.parts: dict[str, str] = table["parts"]
        # A stored key may be malformed, as an impossible arXiv id is, and must still keep its type.
        self.stored = re.compile(_BLANK.sub(r"(?P<\1>.+?)", re.escape(self.key)))
        self.pages = [self._compile(pattern) for pattern in table.get("pages", ())]
        self.queries = [self._compile(pattern) for pattern in table.get("queries", ())]
        self.capitals = re.compile(table.get("capitals", "(?!)"))
        self.written = [self._compile(one, re.IGNORECASE | re.ASCII) for one in table.get("written", ())]
        self.hints = [re.compile(hint) for hint in table.get("hints", ())]

    def _compile(self, pattern: str, flags: int = 0) -> re.Pattern[str]:
        return re.compile(_BLANK.sub(lambda blank: f"(?P<{blank[1]}>{self.parts[blank[1]]})", pattern), flags)


ID_TYPES = {name: IdType(table) for name, table in catalogue("links")["ids"].items()}
