"""Reads and changes the days' files in `edits/`. Each is a JSON list of edits."""

import datetime as dt
from collections.abc import Callable
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from e1brief.pipeline.text.decode import Unreadable
from e1brief.schemas.base import Model
from e1brief.schemas.edits import Edit
from e1brief.schemas.errors import E1briefError
from e1brief.workers.workspace.files import SMALL_FILE, read_text, shown
from e1brief.workers.workspace.layout import EDITS, is_litter
from e1brief.workers.workspace.text_changes import change_text

Edits = tuple[Edit, ...]


class EditsFile(Model):
    edits: Edits = ()
    problem: str | None = None
    """Why the file cannot be used. It then has no edits."""


def edits_path(topic: str, day: dt.date) -> str:
    return f"{EDITS}/{day}-{topic}.json"


def edits_paths(root: Path) -> list[str]:
    files = (root / EDITS).glob("*.json") if (root / EDITS).is_dir() else ()
    return sorted(f"{EDITS}/{shown(file.name)}" for file in files if not is_litter(file.name))


def read_edits(root: Path, path: str) -> EditsFile:
    try:
        return EditsFile(edits=_parse(read_text(root, path, SMALL_FILE)))
    except Unreadable as error:
        return EditsFile(problem=f"{path}: {error}")


def add_edit(root: Path, path: str, edit: Edit) -> None:
    """Append the edit, unless it is the last one already."""
    _change(root, path, lambda edits: edits if edits[-1:] == (edit,) else (*edits, edit))


def replace_edits(root: Path, path: str, seen: Edits, edits: Edits) -> None:
    """Raises E1briefError unless the file still holds the edits that the caller has seen."""

    def replace(found: Edits) -> Edits:
        if found != seen:
            raise E1briefError(f"{path} was changed just now, so nothing was saved: try again")
        return edits

    _change(root, path, replace)


def _change(root: Path, path: str, change: Callable[[Edits], Edits]) -> None:
    """A damaged file is left alone."""

    def rewrite(text: str) -> str:
        before = _parse(text)
        if (after := change(before)) == before:
            return text
        written = TypeAdapter(Edits).dump_json(after, indent=2, exclude_defaults=True)
        if len(written) >= SMALL_FILE:
            raise Unreadable("it would grow too large to be read")
        return written.decode() + "\n"

    change_text(root, path, rewrite)


def first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    return ": ".join(filter(None, (".".join(map(str, fault["loc"])), fault["msg"])))


def _parse(text: str) -> Edits:
    try:
        return TypeAdapter(Edits).validate_json(text.strip() or "[]")
    except ValidationError as error:
        raise Unreadable(first_fault(error)) from None
