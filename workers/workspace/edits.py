"""Changes part of a text file that belongs to the user."""

from collections.abc import Callable
from pathlib import Path

from e1brief.pipeline.text.decode import Unreadable, decode
from e1brief.schemas.errors import E1briefError
from e1brief.workers.workspace.files import locate, update_file


def edit_text(root: Path, path: str, change: Callable[[str], str]) -> None:
    """`change` sees the text with its own line ends, or "" for a new file. The encoding stays."""

    def change_bytes(data: bytes) -> bytes:
        saved = decode(data)
        if saved.damaged:
            raise Unreadable("some of its bytes are not valid text; save it as UTF-8")
        return saved.encode(change(saved.raw))

    try:
        update_file(locate(root, path), change_bytes)
    except Unreadable as error:
        raise E1briefError(f"{path} was left alone: {error}") from None
    except UnicodeEncodeError:
        raise E1briefError(
            f"{path} was left alone: its encoding lacks a character; save it as UTF-8"
        ) from None
