"""Tells whether a cached result was computed by the code that runs now."""

import hashlib
from functools import cache
from pathlib import Path

from e1brief import pipeline, schemas


@cache
def code_version() -> str:
    """A hash of the decisions' code and data."""
    folders = [Path(package.__path__[0]) for package in (pipeline, schemas)]
    files = [file for folder in folders for kind in ("*.py", "*.toml") for file in sorted(folder.rglob(kind))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
