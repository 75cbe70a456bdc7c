"""Finds in git how a living document stood at an earlier moment."""

import datetime as dt
import os
import subprocess
from functools import lru_cache
from pathlib import Path

from e1brief.pipeline.text.decode import Unreadable, decode
from e1brief.pipeline.text.limits import MOST_BYTES
from e1brief.schemas.document import DocumentFile, Snapshot
from e1brief.workers.workspace.files import on_disk, shown
from e1brief.workers.workspace.layout import is_litter, is_text_name, natural_order

GIT_SECONDS = 30


def git_snapshot(root: Path, current: Snapshot, moment: dt.datetime) -> Snapshot | None:
    """The document as last committed by then, or None where git cannot tell.

    It cannot tell when changes that are still uncommitted were made, so the newest commit counts only
    while the document still equals it.
    """
    if not any((folder / ".git").exists() for folder in (root, *root.parents)):
        return None
    document = on_disk(Path(), current.path)
    try:
        commits = _commits(root, document)
        commit = next((name for name, made in commits if made <= moment.timestamp()), None)
        files = _files(root, commit, document) if commit else ()
    except (OSError, subprocess.SubprocessError, Unreadable):
        return None
    if not commit or not files:
        return None
    if commit == commits[0][0] and _texts(files) != _texts(current.files):
        return None
    return Snapshot(path=current.path, files=files, origin="git", revision=commit[:12])


def _commits(root: Path, document: Path) -> list[tuple[str, int]]:
    """List the commits newest first, each with its earlier date, since a rebase renews the committer's."""
    log = _git(root, "log", "--first-parent", "--no-show-signature", "--format=%H %at %ct", "--", document)
    return [(name, min(map(int, dates))) for name, *dates in map(str.split, log.decode().splitlines())]


@lru_cache(maxsize=16)
def _files(root: Path, commit: str, document: Path) -> tuple[DocumentFile, ...]:
    blobs = {}
    for row in filter(None, _git(root, "ls-tree", "-rlz", commit, "--", document).split(b"\0")):
        details, _, name = row.partition(b"\t")
        mode, _, blob, size = details.decode().split()
        below = Path(os.fsdecode(name)).relative_to(document).parts
        if not below or (is_text_name(below[-1]) and not any(map(is_litter, below))):
            if not mode.startswith("100") or int(size) > MOST_BYTES:
                raise Unreadable("a link, or too large")
            blobs[shown(os.fsdecode(name))] = blob
    return tuple(
        DocumentFile(path=path, text=decode(_git(root, "cat-file", "blob", blobs[path])).text)
        for path in sorted(blobs, key=natural_order)
    )


def _texts(files: tuple[DocumentFile, ...]) -> list[tuple[str, str]]:
    """Return the texts without carriage returns, since git may convert line ends on checkout."""
    return [(file.path, file.text.replace("\r", "")) for file in files]


def _git(root: Path, *arguments: str | Path) -> bytes:
    # Inside a git hook, GIT_DIR and its kin point at some other repository.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    return subprocess.run(
        ["git", "--literal-pathspecs", "--no-optional-locks", *arguments],
        cwd=root,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=True,
        timeout=GIT_SECONDS,
    ).stdout
