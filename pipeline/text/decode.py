"""Bytes to text, for files as people save them."""

import codecs
import re
from typing import NamedTuple

from e1brief.pipeline.text.limits import Unreadable

__all__ = ["Decoded", "Unreadable", "decode"]

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
BOMS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
    "\ufeff".encode("gb18030"): "gb18030",
}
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


class Decoded(NamedTuple):
    text: str
    """For reading: lines end in a line feed, and control characters are gone."""
    encoding: str
    bom: bytes
    raw: str
    """For editing: every character as saved, but for the byte order mark."""
    damaged: bool = False
    """Some bytes were invalid and became U+FFFD, so `raw` must not be written back."""

    def encode(self, raw: str) -> bytes:
        """Text saved the way that this file was."""
        return self.bom + raw.encode(self.encoding)


def decode(data: bytes) -> Decoded:
    """The text of a file in any common encoding. Raises `Unreadable` for what is not text."""
    for signature, kind in SIGNATURES.items():
        if data.startswith(signature):
            raise Unreadable(f"it is {kind}, not text")
    bom = next((mark for mark in BOMS if data.startswith(mark)), b"")
    body = data[len(bom) :]
    encoding = BOMS.get(bom) or _unmarked_utf16(body) or _narrow_encoding(body)
    try:
        raw, damaged = body.decode(encoding), False
    except UnicodeDecodeError:
        raw, damaged = body.decode(encoding, "replace"), True
    sample = raw[:SAMPLE].replace("\0", "")
    if len(JUNK.findall(sample)) > max(2, MOST_JUNK * len(sample)) or (raw and not raw.strip("\0")):
        raise Unreadable("it is binary data, not text")
    return Decoded(_for_reading(raw), encoding, bom, raw, damaged)


def _unmarked_utf16(data: bytes) -> str | None:
    """UTF-16 shows as NUL bytes on one side only; stray ones fall on both, or are few."""
    sample = data[:SAMPLE].rstrip(b"\0")
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) < max(2, len(sample) / 40) or min(even, odd) * 4 > max(even, odd):
        return None
    if max(even, odd) < len(sample) / 4 and _is_valid(data.replace(b"\0", b""), "utf-8"):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _narrow_encoding(data: bytes) -> str:
    if _is_valid(data, "utf-8"):
        return "utf-8"
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", "ignore")) - broken
    if sound >= 3 * broken:
        return "utf-8"
    return _legacy_encoding(data)


def _legacy_encoding(data: bytes) -> str:
    """GB18030 accepts nearly any bytes, so it is believed only when it gives everyday characters."""
    wide = "".join(re.findall("[\u4e00-\u9fff\ufffd]", data[:SAMPLE].decode("gb18030", "replace")))
    if len(wide.encode("gb2312", "ignore")) >= 2 * 0.9 * len(wide):
        return "gb18030"
    if not re.search(rb"[\x80-\xff]{3}", data[:SAMPLE]) and _is_valid(data, "cp1252"):
        return "cp1252"
    from charset_normalizer import from_bytes  # Slow to import, and seldom needed.

    guess = from_bytes(data[: 16 * SAMPLE].replace(b"\0", b"")).best()
    if guess is None:
        raise Unreadable("it is binary data, or text in an unknown encoding; save it as UTF-8")
    return guess.encoding


def _is_valid(data: bytes, encoding: str) -> bool:
    try:
        data.decode(encoding)
    except UnicodeDecodeError:
        return False
    return True


def _for_reading(raw: str) -> str:
    text = raw if "\n" in raw else raw.replace("\r", "\n")
    encoded = text.encode()
    # Three quick scans spare most files the far slower pattern.
    if len(encoded.translate(None, CONTROL_BYTES)) < len(encoded) or "\ufeff" in text or "\u200b" in text:
        return INVISIBLE.sub("", text)
    return text
