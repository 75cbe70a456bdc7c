"""Shows changes to files as a unified diff."""

from collections.abc import Iterable, Iterator
from difflib import unified_diff

from e1brief.pipeline.filing.saved import as_read
from e1brief.schemas.filing import Change


def to_diff(changes: Iterable[Change]) -> str:
    """Compare the files' decoded text, so that encodings and line ends do not show."""
    return "".join(line for change in changes for line in _diff(change))


def _diff(change: Change) -> Iterator[str]:
    old, new = (_lines(change.path, data) for data in (change.before, change.after))
    old_name = "/dev/null" if change.before is None else f"a/{change.path}"
    for line in unified_diff(old, new, old_name, f"b/{change.path}"):
        yield line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"


def _lines(path: str, data: bytes | None) -> list[str]:
    *whole, last = as_read(path, data or b"").text.split("\n")
    return [line + "\n" for line in whole] + ([last] if last else [])
