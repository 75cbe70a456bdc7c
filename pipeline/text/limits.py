"""How much one note may hold. Past a limit that note is refused, and the others are read."""

from e1brief.schemas.errors import E1briefError

MOST_BYTES = 16 * 1024 * 1024
MOST_NESTING = 64
MOST_LINES = 250_000
MOST_BLOCKS = 250_000
MOST_LINKS = 40_000
MOST_ITEMS = 20_000


class Unreadable(E1briefError):  # noqa: N818
    """A file is not text, or is past a limit. The message gives the cause, without the file's name."""


def check_blocks(count: int) -> None:
    if count > MOST_BLOCKS:
        raise Unreadable(f"it has more than {MOST_BLOCKS:,} paragraphs, bullets and cells")
