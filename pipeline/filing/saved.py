"""A user's file, open for the edits that E2 makes. Every other byte is written back as it was."""

import re
from collections.abc import Mapping, Sequence

from e1brief.pipeline.markdown.mdx import as_mdx, is_mdx
from e1brief.pipeline.text.decode import Decoded, Unreadable, decode
from e1brief.schemas.base import Language
from e1brief.schemas.document import DocumentFile
from e1brief.schemas.errors import E1briefError

Files = Mapping[str, bytes]
"""A document's files by path, in reading order."""


def as_read(path: str, data: bytes) -> DocumentFile:
    return DocumentFile(path=path, text=_decode(path, data).text)


class SavedFile:
    """Holds a file's lines in its own encoding, numbered as the document's reader numbers them."""

    def __init__(self, path: str, data: bytes) -> None:
        decoded = _decode(path, data)
        self.path = path
        self._bom, self._encoding = decoded.bom, decoded.encoding
        # Either handler carries invalid bytes through a round trip.
        self._errors = "surrogatepass" if re.match("utf.(16|32)", decoded.encoding) else "surrogateescape"
        try:
            raw = data[len(self._bom) :].decode(self._encoding, self._errors)
            self._lines = re.findall(r"[^\n]*\n|[^\n]+" if "\n" in raw else r"[^\r]*\r|[^\r]+", raw)
            exact = self.to_bytes() == data and not decoded.is_unmarked_utf16
        except UnicodeError:
            exact = False
        if not exact:
            raise E1briefError(f"{path} cannot be edited without changing other bytes: save it as UTF-8")

    def __len__(self) -> int:
        return len(self._lines)

    def to_bytes(self) -> bytes:
        return self._bom + "".join(self._lines).encode(self._encoding, self._errors)

    def line(self, number: int) -> str:
        """The line without its line end. It is empty past either end of the file."""
        return self._lines[number - 1].rstrip("\r\n") if 0 < number <= len(self._lines) else ""

    def language_for(self, wanted: Language) -> Language:
        """The wanted language, or English where the file's encoding cannot hold Chinese."""
        return wanted if self._encodable("预备级") == "预备级" else "en"

    def replace(self, number: int, start: int, end: int, text: str) -> None:
        line = self._lines[number - 1]
        self._lines[number - 1] = line[:start] + self._encodable(text) + line[end:]

    def insert(self, insertions: Mapping[int, Sequence[str]]) -> None:
        """Put lines after the lines with these numbers, ending them as their neighbours end."""
        for after in sorted(insertions, reverse=True):
            ending = self._ending_near(after)
            added = as_mdx(insertions[after]) if is_mdx(self.path) else insertions[after]
            lines = [self._encodable(line) + ending for line in added]
            if after == len(self._lines) > 0 and not self._lines[-1].endswith(ending[-1]):
                self._lines[-1] += ending
                lines[-1] = lines[-1].removesuffix(ending)
            self._lines[after:after] = lines
        if not self._reads_as_written():
            raise E1briefError(
                f"with the new entries, {self.path} could no longer be recognised as {self._encoding}, "
                "so nothing was changed: save it as UTF-8"
            )

    def remove(self, first: int, last: int) -> None:
        """Take these lines out, with the blank line that set them apart."""
        if not self.line(last + 1).strip() and not self.line(first - 1).strip():
            first, last = (first - 1, last) if first > 1 else (first, min(last + 1, len(self)))
        if first > 1 and not self._lines[last - 1].endswith(("\n", "\r")):
            self._lines[first - 2] = self.line(first - 1)
        del self._lines[first - 1 : last]

    def _reads_as_written(self) -> bool:
        """A legacy encoding is only guessed, and a few rare characters can tip the guess in a short file."""
        try:
            decoded = decode(self.to_bytes())
        except Unreadable:
            return False
        return decoded.encoding == self._encoding or decoded.raw == "".join(self._lines)

    def _ending_near(self, number: int) -> str:
        neighbours = self._lines[max(0, number - 2) : max(1, number)]
        for ends in (("\r\n", "\n"), ("\r",)):
            if ending := next(
                (end for line in reversed(neighbours) for end in ends if line.endswith(end)), None
            ):
                return ending
        return "\n"

    def _encodable(self, text: str) -> str:
        """A character that the encoding lacks becomes a reference, which Markdown shows as that character."""
        return text.encode(self._encoding, "xmlcharrefreplace").decode(self._encoding)


def _decode(path: str, data: bytes) -> Decoded:
    try:
        return decode(data)
    except Unreadable as error:
        raise E1briefError(f"the living document {path} cannot be read: {error}") from None
