"""Makes and recognises the file name of a brief, such as `2026-07-31-inference-e1prep.md`."""

import datetime as dt
import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from e1brief.schemas.brief import Brief

_OURS = re.compile(r"(\d{4}-\d\d-\d\d)-(.+)-e1prep(?:-r(\d{1,6}))?(?:-e1brief(?:-\d+)?)?\.(?:md|json|html)")
_ANYBODYS = re.compile(
    r"(?:^|/)\d{4}-\d\d-\d\d(?:[-_T]\d{4,6})?[-_ ]([^/]+?)[-_ ]e1[-_]?prep[^/]*$", re.IGNORECASE
)


class BriefName(NamedTuple):
    """What the name of one of our brief files says."""

    date: dt.date
    topic: str
    revision: int = 1

    @classmethod
    def of(cls, brief: Brief) -> "BriefName":
        return cls(brief.date, brief.topic, brief.revision)

    @classmethod
    def parse(cls, path: str) -> "BriefName | None":
        """Read the name of a Markdown, JSON or HTML file. The result is None unless we could have made it."""
        if not (found := _OURS.fullmatch(path.rpartition("/")[2])):
            return None
        try:
            return cls(dt.date.fromisoformat(found[1]), found[2], int(found[3] or 1))
        except ValueError:
            return None

    @property
    def stem(self) -> str:
        """The name without a folder or an ending."""
        return f"{self.date}-{self.topic}-e1prep" + (f"-r{self.revision}" if self.revision > 1 else "")

    def inbox_path(self, owner: str) -> str:
        """Where the Markdown belongs, relative to the workspace."""
        return f"inbox/{owner}/{self.stem}.md"

    def inbox_paths(self, owner: str) -> Iterator[str]:
        """The usual path, followed by endless others for when someone else's file has that name."""
        yield self.inbox_path(owner)
        for number in count(1):
            yield f"inbox/{owner}/{self.stem}-e1brief{f'-{number}' if number > 1 else ''}.md"


def topic_in_name(path: str) -> str | None:
    """The topic of a file that is named like a brief. Others spell such names more loosely than we do."""
    found = _ANYBODYS.search(path)
    return found[1] if found else None


def is_named_like_a_brief(path: str) -> bool:
    """Whether a path, even one that a brief has shortened when citing it, names anybody's brief."""
    return "e1prep" in path.lower()
