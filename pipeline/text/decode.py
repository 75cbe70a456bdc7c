"""Turns the bytes of a user's file into text, and remembers how to save it in the same way."""

import logging
import re
from functools import cache
from typing import NamedTuple

from bs4.dammit import UnicodeDammit
from chardet.registry import REGISTRY

from e1brief.pipeline.text.limits import Unreadable
from e1brief.pipeline.text.scripts import beyond_ascii

__all__ = ["Decoded", "Unreadable", "decode"]

SIGNATURES = {
    b"%PDF-": "a PDF file",
    b"PK\x03\x04": "a ZIP archive or an office document",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"\x1f\x8b": "a gzip archive",
    b"{\\rtf": "an RTF document",
}
SAMPLE = 65_536
JUNK = re.compile("[\x01-\x08\x0e-\x1a\x1c-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
MOST_JUNK = 0.05
INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f\ufeff\u200b]")
CONTROL_BYTES = bytes([*range(9), *range(11, 32), 127])


# Damage is reported to the user through `Decoded.damaged`.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


class Decoded(NamedTuple):
    text: str
    """The text for reading: lines end in a line feed, and control characters are gone."""
    encoding: str
    bom: bytes
    raw: str
    """The text for editing: every character as saved, but for the byte order mark."""
    damaged: bool = False
    """Some bytes were invalid and became U+FFFD, so `raw` must not be written back."""

    @property
    def is_unmarked_utf16(self) -> bool:
        """UTF-16 without a byte order mark can be valid UTF-8. It reads well, but cannot be edited."""
        return 3 * self.raw.rstrip("\0").count("\0") > len(self.raw)

    def encode(self, raw: str) -> bytes:
        """Encode text in the way that this file was saved."""
        return self.bom + raw.encode(self.encoding)


def decode(data: bytes) -> Decoded:
    """The text of a file in any common encoding. Raises `Unreadable` for what is not text."""
    for signature, kind in SIGNATURES.items():
        if data.startswith(signature):
            raise Unreadable(f"it is {kind}, not text")
    raw, encoding, bom, damaged = _characters(data)
    if _is_junk(raw[:SAMPLE].replace("\0", "")) or (raw and not raw.strip("\0")):
        raise Unreadable("it is binary data, not text")
    return Decoded(_for_reading(raw), encoding, bom, raw, damaged)


def _characters(data: bytes) -> tuple[str, str, bytes, bool]:
    """The characters, their encoding, the byte order mark, and whether some bytes were invalid."""
    read = UnicodeDammit(data, user_encodings=["utf-8", "gb18030"], exclude_encodings=_never_guessed())
    marked, encoding = read.unicode_markup or "", read.original_encoding or "utf-8"
    # The library takes off the byte order mark of every encoding but GB18030.
    raw = marked.removeprefix("\ufeff")
    bom = data[: len(data) - len(read.markup)] + marked[: len(marked) - len(raw)].encode(encoding)
    return raw, encoding, bom, read.contains_replacement_characters and bool(raw)


@cache
def _never_guessed() -> set[str]:
    """Nearly any bytes are valid in a one-byte encoding, so UTF-8 with one damaged byte would read as Greek.

    Windows-1252 stays, as the library's last try.
    """
    return {
        name.lower()
        for encoding in REGISTRY.values()
        if not (encoding.is_multibyte_cjk or encoding.name.startswith("utf-"))
        for name in (encoding.name, *encoding.aliases)
    } - {"windows-1252"} | {"ibm855", "ibm866"}


def _is_junk(sample: str) -> bool:
    suspect = sample if _has_control_bytes(sample) else beyond_ascii(sample)
    return len(JUNK.findall(suspect)) > max(2, MOST_JUNK * len(sample))


def _has_control_bytes(text: str) -> bool:
    encoded = text.encode(errors="surrogatepass")
    return len(encoded.translate(None, CONTROL_BYTES)) < len(encoded)


def _for_reading(raw: str) -> str:
    text = raw if "\n" in raw else raw.replace("\r", "\n")
    # Three quick scans spare most files the far slower pattern.
    if _has_control_bytes(text) or "\ufeff" in text or "\u200b" in text:
        return INVISIBLE.sub("", text)
    return text
