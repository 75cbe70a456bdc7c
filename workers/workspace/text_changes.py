"""Changes part of a text file that belongs to the user."""

from collections.abc import Callable, Sequence
from pathlib import Path

from e1brief.pipeline.text.decode import Unreadable, decode
from e1brief.schemas.errors import E1briefError
from e1brief.workers.workspace.rewrite import update_file


def line_end_of(text: str) -> str:
    """The line end that new lines in this text should have."""
    return "\r\n" if "\r\n" in text else "\r" if text.endswith("\r") else "\n"


def append_block(text: str, lines: Sequence[str]) -> str:
    """Add the lines at the end, after a blank one."""
    end = line_end_of(text)
    gap = end if text.endswith(end[-1]) else 2 * end if text else ""
    return text + gap + end.join(lines) + end


def change_text(root: Path, path: str, change: Callable[[str], str]) -> None:
    """Save `change` of the text, in the same encoding. It gets the file's own line ends, or "" if new."""

    def change_bytes(data: bytes) -> bytes:
        saved = decode(data)
        if saved.damaged or saved.is_unmarked_utf16:
            raise Unreadable("some of its bytes are not valid text; save it as UTF-8")
        return saved.encode(change(saved.raw))

    try:
        update_file(root, path, change_bytes)
    except Unreadable as error:
        raise E1briefError(f"{path} was left alone: {error}") from None
    except UnicodeEncodeError:
        raise E1briefError(
            f"{path} was left alone: its encoding lacks a character; save it as UTF-8"
        ) from None
