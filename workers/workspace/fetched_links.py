"""Notes that are only an address, and the record of what fetching each one gave.

The records are files, so that replay and `items` read the same text as the pipeline, with no network.
"""

import hashlib
import os
from pathlib import Path

from e1brief.pipeline.links.identity import clean_url
from e1brief.pipeline.text.decode import Unreadable, decode
from e1brief.workers.workspace.files import read_regular, write_atomic
from e1brief.workers.workspace.layout import STATE_FOLDER

FETCHED = f"{STATE_FOLDER}/links"
LINK_BYTES = 4096


class UnfetchedLink(Unreadable):
    """The note is only an address, and there is no record of its page."""

    def __init__(self, url: str, reason: str) -> None:
        super().__init__(f"it is a link that was not fetched, because {reason}: {url}")
        self.url = url


def bare_link(data: bytes) -> str | None:
    """Give the address of a note that holds nothing else."""
    if len(data) > LINK_BYTES or b"/" not in data:
        return None
    try:
        words = decode(data).text.split()
    except Unreadable:
        return None
    return clean_url(words[-1].strip("<>")) if words and words[:-1] in ([], ["-"], ["*"]) else None


def fetched_note(root: Path, path: str, url: str, *, verify: bool) -> bytes:
    """Give the Markdown of the page, or raise UnfetchedLink with the reason why there is none."""
    record = _record(root, path, url)
    if os.path.lexists(record):
        return read_regular(record)
    if os.path.lexists(failure := record.with_suffix(".failed")):
        raise UnfetchedLink(url, f"the attempt failed ({decode(read_regular(failure)).text})")
    raise UnfetchedLink(
        url, "only run, serve and watch fetch links" if verify else "the setting verify is off"
    )


def record_page(root: Path, path: str, url: str, markdown: bytes) -> None:
    write_atomic(_record(root, path, url), markdown)


def record_failure(root: Path, path: str, url: str, cause: str) -> None:
    write_atomic(_record(root, path, url).with_suffix(".failed"), cause.encode(errors="replace"))


def _record(root: Path, path: str, url: str) -> Path:
    # The same address in a later note is fetched anew, since its page may have changed.
    return root / FETCHED / f"{hashlib.sha256(ascii((path, url)).encode()).hexdigest()[:32]}.md"
