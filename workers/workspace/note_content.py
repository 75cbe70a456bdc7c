"""Gives the Markdown that a file in an inbox stands for. Citations count the lines of this text."""

from contextlib import suppress
from pathlib import Path

from e1brief.pipeline.text.decode import Unreadable, decode
from e1brief.workers.workspace.fetched_links import UnfetchedLink, bare_link, fetched_note
from e1brief.workers.workspace.files import locate, read_file, read_regular, shown
from e1brief.workers.workspace.formats.table import format_of, is_plain, needs_converting, to_markdown


def note_markdown(root: Path, path: str, *, verify: bool = False) -> bytes:
    """Read, convert or look up the note, or raise Unreadable. `verify` tells why a link was not fetched."""
    data = read_file(root, path) if is_plain(path) else _converted(locate(root, path), path)
    return fetched_note(root, path, url, verify=verify) if (url := bare_link(data)) else data


def note_text(root: Path, path: str) -> str:
    return decode(note_markdown(root, path)).text


def any_file_markdown(file: Path, root: Path | None) -> bytes:
    """Read a file that a user has named. An unknown format is taken for text, and an unfetched link stays."""
    data = _converted(file, file.name) if needs_converting(file.name) else read_regular(file)
    if root and (url := bare_link(data)):
        with suppress(UnfetchedLink):
            return fetched_note(root, shown(str(file.absolute().relative_to(root))), url, verify=False)
    return data


def _converted(file: Path, name: str) -> bytes:
    kind = format_of(name)
    return to_markdown(kind.convert, read_regular(file, kind.most_bytes))


def converted_stamp(root: Path, path: str) -> str | None:
    """Give the time in the front matter of a file that needs converting, at far less cost than that."""
    with suppress(Unreadable):
        kind = format_of(path)
        return kind.time and kind.time(read_file(root, path, kind.most_bytes))
    return None
