"""Reads that neither hang nor leave the workspace, and writes that are whole or not there."""

import errno
import fcntl
import os
import re
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, Self

from e1brief.pipeline.text.decode import Unreadable, decode
from e1brief.pipeline.text.limits import MOST_BYTES

SMALL_FILE = 2**20
"""The limit for what people type: settings, cards, the work queue and corrections."""
ESCAPED_BYTE = re.compile(rb"\\x([89a-f][0-9a-f])")


class FileState(NamedTuple):
    signature: str
    """Differs whenever the content may."""
    changed: float
    """When the file last changed, by its own account."""

    @classmethod
    def of(cls, status: os.stat_result) -> Self:
        # The change time also moves when a tool rewrites a file and puts its old mtime back.
        signature = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}"
        return cls(signature, status.st_ctime)


def file_state(root: Path, path: str) -> FileState:
    try:
        return FileState.of(on_disk(root, path).stat())
    except OSError as error:
        return FileState(f"error {error.errno}", 0)


def shown(name: str) -> str:
    """A file name as text, the same in any locale. Bytes that are not UTF-8 appear as `\\xNN`."""
    return name if name.isascii() else os.fsencode(name).decode("utf-8", "backslashreplace")


def on_disk(root: Path, path: str) -> Path:
    """Turn a path as `shown` gives it back into the file's own. Links are not followed."""
    return root / os.fsdecode(ESCAPED_BYTE.sub(lambda byte: bytes([int(byte[1], 16)]), path.encode()))


def locate(root: Path, path: str) -> Path:
    """Where the path really leads, which must be inside the workspace."""
    real = Path(os.path.realpath(on_disk(root, path)))
    if not real.is_relative_to(os.path.realpath(root)):
        raise Unreadable("it is a symbolic link that leaves the workspace")
    return real


def cause(error: OSError) -> str:
    """The reason without the machine's own paths, which have no place in a brief."""
    if error.errno == errno.ELOOP:
        return "it is a loop of symbolic links"
    return (error.strerror or "unreadable").lower()


def read_file(root: Path, path: str, limit: int = MOST_BYTES) -> bytes:
    return read_regular(locate(root, path), limit)


def read_text(root: Path, path: str, limit: int = MOST_BYTES) -> str:
    return decode(read_file(root, path, limit)).text


def read_regular(file: Path, limit: int = MOST_BYTES) -> bytes:
    data = read_start(file, limit + 1)
    if len(data) > limit:
        raise Unreadable(f"it is too large: the limit is {limit / 2**20:g} MB")
    return data


def read_start(file: Path, count: int) -> bytes:
    try:
        # Without O_NONBLOCK, opening a FIFO waits for a writer for ever.
        with open(file, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as stream:
            status = os.fstat(stream.fileno())
            if not stat.S_ISREG(status.st_mode):
                raise Unreadable("it is a FIFO or a device, not a regular file")
            return stream.read(min(count, status.st_size))
    except OSError as error:
        raise Unreadable(cause(error)) from error


def write_atomic(path: Path, data: bytes, *, durable: bool = True) -> None:
    """Write the whole file or nothing. `durable` waits for the disk, which a mere cache can skip."""
    with locked(path.parent, durable), write_copy(path, data, durable) as temporary:
        with suppress(OSError):
            shutil.copymode(path, temporary)
        temporary.replace(path)


def write_new(path: Path, data: bytes) -> bool:
    """Write the file unless its name is taken, and say whether it was written."""
    with locked(path.parent):
        if os.path.lexists(path):
            _temporary_name(path).unlink(missing_ok=True)
            return False
        with write_copy(path, data) as temporary:
            return link_new(temporary, path)


def link_new(file: Path, name: Path) -> bool:
    """Give the file this name unless it is taken, and say whether it was free."""
    try:
        os.link(file, name)
    except OSError:  # FAT and some network shares have no hard links.
        if os.path.lexists(name):
            return False
        file.replace(name)
    return True


def _temporary_name(path: Path) -> Path:
    # One name for each target, so that the next attempt clears up after a writer that was killed.
    return path.with_name(f".{path.name}.tmp")


@contextmanager
def write_copy(path: Path, data: bytes, durable: bool = True) -> Iterator[Path]:
    """Write the data to a hidden file beside `path`. It is deleted after the block, unless it was renamed."""
    temporary = _temporary_name(path)
    try:
        temporary.unlink(missing_ok=True)
        with temporary.open("xb") as stream:
            stream.write(data)
            stream.flush()
            if durable:
                os.fsync(stream.fileno())
        yield temporary
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


@contextmanager
def locked(folder: Path, durable: bool = True) -> Iterator[None]:
    """Lock the folder itself, which leaves no lock file behind. Some network mounts cannot lock."""
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
        if durable:
            with suppress(OSError):
                os.fsync(descriptor)
    finally:
        os.close(descriptor)
