"""The example workspace. Its content is invented."""

import datetime as dt
from pathlib import Path

FIRST_DAY = dt.date(2026, 9, 15)
LAST_DAY = dt.date(2026, 9, 17)
SOURCE = Path(__file__).with_name("workspace")


def example_files() -> dict[str, bytes]:
    """Each file's bytes, by its path in the workspace."""
    files = sorted(file for file in SOURCE.rglob("*") if file.is_file())
    return {file.relative_to(SOURCE).as_posix(): file.read_bytes() for file in files}
