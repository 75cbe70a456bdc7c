"""Replaces a file that the user may be saving at the same moment, without losing a byte of theirs.

The new version and the old one change places in one step. The old one is then checked, and put back if a
save reached it first. Otherwise it is kept for a week, since a program may still write to it.
"""

import ctypes
import hashlib
import os
import re
import shutil
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from e1brief.pipeline.text.decode import Unreadable
from e1brief.schemas.errors import E1briefError
from e1brief.workers.workspace.files import link_new, locate, locked, read_regular, shown, write_copy
from e1brief.workers.workspace.layout import DISPLACED

ATTEMPTS = 5
PAUSE_SECONDS = 0.1
KEPT_SECONDS = 7 * 24 * 3600
KEPT_NAME = re.compile(r"(\d+)-([0-9a-f]{12})-([0-9a-f]{12})-")
"""A kept version's name starts with the time, and the digests of the old and the new text."""
AT_FDCWD, RENAME_EXCHANGE = -100, 2


def update_file(root: Path, path: str, change: Callable[[bytes], bytes | None]) -> None:
    """Replace the file by `change` of its bytes, or delete it for None. After a save, `change` runs again."""
    file = locate(root, path)
    with locked(file.parent):
        for _ in range(ATTEMPTS):
            before = _content(file)
            after = change(before or b"")
            if after == before or (before is None and not after):
                return
            if _replace(file, before, after, root / DISPLACED):
                _forget_old_versions(root)
                return
            time.sleep(PAUSE_SECONDS)
    raise E1briefError(f"{path} was left alone, because another program is writing to it: try again")


def stranded_saves(root: Path) -> list[str]:
    """List the kept versions that hold text which was saved into them, and so is not in the real file."""
    return [f"{DISPLACED}/{shown(kept.name)}" for kept in _kept_versions(root) if _holds_a_save(kept)]


def _replace(file: Path, before: bytes | None, after: bytes | None, folder: Path) -> bool:
    """Return False, with the user's version in place, if the file was saved since it held `before`."""
    with write_copy(file, after or b"") as copy:
        if before is None:
            return link_new(copy, file)
        same_owner = _copy_attributes(file, copy)
        if not _is_still(file, before):
            return False
        kept = _move_to(
            folder, copy, f"{time.time_ns()}-{_digest(before)}-{_digest(after)}-{file.name[-50:]}"
        )
    try:
        if after is None:
            return _remove(file, kept, before)
        if not _swap(file, kept, before):
            return False
        if not same_owner and os.access(kept, os.W_OK, effective_ids=True):
            # Only root can give a file away, so the owner's own file gets the new text and its name back.
            with kept.open("wb") as stream:
                stream.write(after)
                stream.flush()
                os.fsync(stream.fileno())
            _swap(file, kept, after)
        return True
    finally:
        if kept.parent != folder and not _holds_a_save(kept):
            kept.unlink(missing_ok=True)


def _swap(file: Path, kept: Path, expected: bytes) -> bool:
    _exchange(file, kept)
    if _is_still(kept, expected):
        return True
    _exchange(file, kept)
    return False


def _remove(file: Path, kept: Path, expected: bytes) -> bool:
    file.replace(kept)
    if _is_still(kept, expected):
        return True
    if link_new(kept, file):
        kept.unlink(missing_ok=True)
    return False


def _exchange(file: Path, kept: Path) -> None:
    """Give each file the other's name."""
    rename = getattr(ctypes.CDLL(None), "renameat2", None)
    if rename and rename(AT_FDCWD, bytes(file), AT_FDCWD, bytes(kept), RENAME_EXCHANGE) == 0:
        return
    # macOS and network mounts need two steps. A save between them takes the name, and keeps it.
    incoming = kept.rename(kept.with_name(f"{kept.name}.new"))
    try:
        file.rename(kept)
    finally:
        placed = os.path.lexists(kept) and link_new(incoming, file)
        if placed or not _holds_a_save(incoming):
            incoming.unlink(missing_ok=True)
    if not placed:
        raise E1briefError(f"{shown(file.name)} was saved just now, so nothing was changed: try again")


def _is_still(file: Path, expected: bytes) -> bool:
    try:
        return not _is_open_for_writing(file) and _content(file) == expected
    except Unreadable:
        return False


def _is_open_for_writing(file: Path) -> bool:
    """Only Linux tells, and only about the processes that this user may inspect."""
    name = file.resolve()
    for descriptors in Path("/proc").glob("[0-9]*"):
        with suppress(OSError), os.scandir(descriptors / "fd") as links:
            for link in links:
                with suppress(OSError):
                    if Path(link).readlink() == name and os.lstat(link).st_mode & stat.S_IWUSR:
                        return True
    return False


def _copy_attributes(file: Path, copy: Path) -> bool:
    """Give the copy the file's owner, group, mode and access lists. Return whether it got the owner."""
    status = file.stat()
    for owner in (-1, status.st_uid):
        with suppress(OSError):
            os.chown(copy, owner, status.st_gid)
    with suppress(OSError):
        shutil.copystat(file, copy)
        os.utime(copy)
    return copy.stat().st_uid == status.st_uid


def _move_to(folder: Path, copy: Path, name: str) -> Path:
    """Rename the copy into the folder or, if that is on another disk or closed to us, where it is."""
    with suppress(OSError):
        for each in (folder.parent, folder):
            if not each.is_dir():
                each.mkdir()
                shutil.copymode(each.parent, each)
                os.chown(each, each.parent.stat().st_uid, each.parent.stat().st_gid)
    try:
        return copy.rename(folder / name)
    except OSError:
        return copy.rename(copy.with_name(f".{name}"))


def _forget_old_versions(root: Path) -> None:
    for kept in _kept_versions(root):
        age = time.time() - int(kept.name.partition("-")[0]) / 1e9
        if age > KEPT_SECONDS and not _holds_a_save(kept):
            with suppress(OSError):
                kept.unlink()


def _kept_versions(root: Path) -> list[Path]:
    return sorted(kept for kept in (root / DISPLACED).glob("*") if KEPT_NAME.match(kept.name))


def _holds_a_save(kept: Path) -> bool:
    named = KEPT_NAME.search(kept.name)
    try:
        return named is not None and _digest(read_regular(kept)) not in named.groups()
    except Unreadable:
        return False


def _content(file: Path) -> bytes | None:
    return read_regular(file) if os.path.lexists(file) else None


def _digest(data: bytes | None) -> str:
    return hashlib.sha256(data or b"").hexdigest()[:12]
