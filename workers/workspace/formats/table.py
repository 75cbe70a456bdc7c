"""The table of formats: which converter reads a file, by the ending of its name."""

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import NamedTuple

from e1brief.pipeline.brief_names import BriefName
from e1brief.pipeline.markdown.mdx import without_mdx_syntax
from e1brief.pipeline.notes.times import stamp_of
from e1brief.pipeline.text.decode import Unreadable, decode
from e1brief.workers.workspace.formats import mail, page, pdf, records, shortcut
from e1brief.workers.workspace.formats.child import Converter, convert_in_child

MB = 2**20
PLAIN_ENDINGS = (".md", ".markdown", ".txt")


class Format(NamedTuple):
    convert: Converter
    most_bytes: int
    time: Callable[[bytes], str | None] | None = None
    """It finds the time that the converter puts in the front matter, without the cost of converting."""


def convert_mdx(data: bytes) -> str:
    return without_mdx_syntax(decode(data).text)


def time_of_mdx(data: bytes) -> str | None:
    return stamp_of(decode(data).text)


PAGE = Format(page.convert_page, 32 * MB)
ARCHIVE = Format(mail.convert_archive, 32 * MB)
RECORDS = Format(records.convert_records, 8 * MB, records.time_of_records)
FORMATS = {
    ".html": PAGE,
    ".htm": PAGE,
    ".xhtml": PAGE,
    ".mhtml": ARCHIVE,
    ".mht": ARCHIVE,
    ".pdf": Format(pdf.convert_pdf, 64 * MB),
    ".eml": Format(mail.convert_mail, 32 * MB, mail.time_of_mail),
    ".json": RECORDS,
    ".jsonl": RECORDS,
    ".ndjson": RECORDS,
    ".url": Format(shortcut.convert_windows_shortcut, MB),
    ".webloc": Format(shortcut.convert_mac_shortcut, MB),
    ".mdx": Format(convert_mdx, 16 * MB, time_of_mdx),
}


def is_plain(path: str) -> bool:
    """Whether the file is read as it is."""
    return path.lower().endswith(PLAIN_ENDINGS)


def needs_converting(path: str) -> bool:
    return path.lower().endswith(tuple(FORMATS))


def format_of(path: str) -> Format:
    """Give the format of a file that is not plain Markdown or text, or raise Unreadable with the reason."""
    ending = PurePosixPath(path).suffix.lower()
    if BriefName.parse(path):
        raise Unreadable("it is a copy of a brief, and only a brief's Markdown is read")
    if ending not in FORMATS:
        kind = f"{ending} files are" if ending else "a file without an ending is"
        raise Unreadable(f"{kind} not read; save it as Markdown, text, HTML, PDF, JSON or .eml")
    return FORMATS[ending]


def to_markdown(converter: Converter, data: bytes) -> bytes:
    """Convert within the limits of time and memory. The result is UTF-8, and ends in a line feed."""
    text = convert_in_child(converter, data).removesuffix("\n")
    return f"{text}\n".encode(errors="replace")
