"""Converts a PDF with a text layer. Its title, headings and paragraphs are told by their size and spacing."""

import io
import re
from collections import Counter
from itertools import pairwise

from e1brief.pipeline.links.identity import clean_url, ids_in, urls_in
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.text.display import clip
from e1brief.pipeline.text.limits import Unreadable
from e1brief.workers.workspace.formats.pdf_lines import Line, lines_of
from e1brief.workers.workspace.formats.writing import fields, heading, note, paragraph, web_link

MOST_PAGES = 200
LEAST_LETTERS_A_PAGE = 20
LONGEST_HEADING = 200
MARGIN = 0.06
"""Running heads and page numbers lie within this share of the page's height from its edge."""
SENTENCE_END = tuple(".!?:。！？：")
BULLET = re.compile(r"[•◦▪●‣]\s*")
UNSPACED = re.compile("[\u2e80-\u9fff\uff00-\uffef]")
NOT_A_TITLE = re.compile(r"(?i)\.\w{2,5}$|^untitled|^about:|^\S*$")


def convert_pdf(data: bytes, url: str | None = None) -> str:
    """`url` is the address that the file was fetched from."""
    lines, heights, title, author = _read(data)
    margins = _margins(lines, heights)
    # A scanner's or a library's stamp on every page is no text layer.
    body = [line for line in lines if line not in margins] or (lines if len(heights) == 1 else [])
    text = "".join(line.text for line in body)
    letters = sum(map(str.isalnum, text))
    if letters < LEAST_LETTERS_A_PAGE * len(heights) or not letters:
        raise Unreadable("the PDF has no text layer, as after a scan; run OCR on it first")
    if letters < len(text) / 3:
        raise Unreadable("the PDF's text layer is garbled; run OCR on it first")
    size = _usual([line.size for line in body for _ in line.text[::10]])
    blocks = _blocks(body, size)
    vocabulary = set(re.findall(r"[\w-]+", " ".join(line.text for line in body).lower()))
    largest = max(blocks[:8], key=lambda block: block[0].size)
    if largest[0].size > 1.15 * size and len(blocks) > 1:
        title = _text(largest, vocabulary)
        blocks.remove(largest)
    elif NOT_A_TITLE.search(title):
        title = clip(re.split(r"(?<=\.) |。", body[0].text)[0].rstrip("."), LONGEST_HEADING)
    ranks = sorted({block[0].size for block in blocks if _is_heading(block, size)}, reverse=True)
    written = [
        heading(2 + ranks.index(block[0].size), _text(block, vocabulary), block[0].url)
        if _is_heading(block, size)
        else _paragraph(block, vocabulary)
        for block in blocks
    ]
    blank = sorted(set(range(len(heights))) - {line.page for line in body})
    written.append(fields({"Pages without text": ", ".join(str(page + 1) for page in blank)}))
    return note(title, written, url=url or _own_address(lines, margins), author=author, is_article=True)


def _read(data: bytes) -> tuple[list[Line], list[float], str, str]:
    """Give the lines, the height of each page, and the title and author that the file states."""
    import pypdf  # It is slow to load.

    if b"%PDF-" not in data[:1024]:
        raise Unreadable("it is not a PDF file")
    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        if len(reader.pages) > MOST_PAGES:
            raise Unreadable(f"the PDF has {len(reader.pages):,} pages: the limit is {MOST_PAGES}")
        lines = [line for number, page in enumerate(reader.pages) for line in lines_of(page, number)]
        about = reader.metadata or pypdf.DocumentInformation()
    except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError):
        raise Unreadable("the PDF is encrypted; save a copy without a password") from None
    heights = [float(page.mediabox.top) for page in reader.pages]
    return lines, heights, str(about.title or ""), str(about.author or "")


def _margins(lines: list[Line], heights: list[float]) -> set[Line]:
    """Find running heads, page numbers and stamps. One in the text would cut a sentence in two."""

    def shape(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), round(line.y)

    def edge(line: Line) -> float:
        return min(line.y, heights[line.page] - line.y) / (heights[line.page] or 1)

    repeats = Counter(map(shape, lines))
    return {
        line
        for line in lines
        if not line.upright
        or 0 < edge(line) < MARGIN / 2
        or (0 < edge(line) < 2 * MARGIN and (repeats[shape(line)] > 1 or line.text.isdigit()))
    }


def _own_address(lines: list[Line], margins: set[Line]) -> str | None:
    """A browser prints the address in the margin, and arXiv its stamp. A paper states its DOI on page one."""
    first = [line for line in lines if line.page == 0]
    for text in (line.text for line in first if line in margins):
        urls = [clean_url(found.value) for found in urls_in(text) if not text.endswith(("…", "..."))]
        if url := next(filter(None, [*(Key(found.value).url for found in ids_in(text)), *urls]), None):
            return url
    stated = (
        line.text for line in first if re.match(r"(?i)arxiv: ?\d|doi\b|https?://(?:dx\.)?doi\.org", line.text)
    )
    urls = [Key(found.value).url for text in stated for found in ids_in(text)]
    return urls[0] if len(set(urls)) == 1 else None


def _usual(values: list[float]) -> float:
    return Counter(values).most_common(1)[0][0] if values else 0


def _blocks(lines: list[Line], size: float) -> list[list[Line]]:
    """Group lines into paragraphs and headings. A sentence runs on into the next column or page."""
    drops = [round(a.y - b.y) for a, b in pairwise(lines) if a.size == b.size == size and a.y > b.y]
    leading = min(_usual([*map(float, drops)]) / (size or 1), 1.9) or 1.2
    widths = sorted(len(line.text.encode()) for line in lines if line.size == size)
    full = widths[len(widths) * 3 // 4] if widths else 0
    blocks = [[lines[0]]]
    for before, line in pairwise(lines):
        drop, ended = before.y - line.y, before.text.endswith(SENTENCE_END)
        if line.page != before.page or drop < -line.size:
            apart = ended
        else:
            indented = line.x - before.x > line.size / 2
            apart = drop > 1.25 * max(leading, 1.2) * line.size or (ended and indented)
        restyled = abs(line.size - before.size) > 0.5 or (line.bold != before.bold and (ended or before.bold))
        is_short = before.size == size and len(before.text.encode()) < full * (0.8 if ended else 0.5)
        next_entry = (is_short and not line.text[0].islower()) or (
            ended and line.url not in (None, before.url)
        )
        if apart or restyled or next_entry or BULLET.match(line.text):
            blocks.append([])
        blocks[-1].append(line)
    return blocks


def _is_heading(block: list[Line], size: float) -> bool:
    text = " ".join(line.text for line in block)
    stands_out = block[0].size > 1.1 * size or (all(line.bold for line in block) and block[0].size >= size)
    return stands_out and len(text) < LONGEST_HEADING and not text.endswith((".", "。"))


def _paragraph(block: list[Line], vocabulary: set[str]) -> str:
    text = _text(block, vocabulary)
    bullet = BULLET.match(text)
    written = f"- {paragraph(text[bullet.end() :])}" if bullet else paragraph(text)
    urls = dict.fromkeys(line.url for line in block if line.url and line.url not in text)
    return " ".join([written, *(f"({web_link('link', url)})" for url in urls if clean_url(url))])


def _text(block: list[Line], vocabulary: set[str]) -> str:
    text = block[0].text
    for line in block[1:]:
        start, end = re.search(r"([\w-]+)[-‐]$", text[-60:]), re.match(r"\w+", line.text)
        if start and end:
            text = text[:-1] + "-" * _is_compound(start[1], end[0], vocabulary) + line.text
        else:
            text += " " * (not (UNSPACED.match(text[-1]) and UNSPACED.match(line.text))) + line.text
    return text


def _is_compound(start: str, end: str, vocabulary: set[str]) -> bool:
    """Tell whether the hyphen at a line's end belongs to the word, going by the rest of the document."""
    if (start + end).lower() in vocabulary:
        return False
    is_syllable = start[1:].islower() and start.isalpha() and end.islower()
    return not is_syllable or f"{start}-{end}".lower() in vocabulary or start.lower() in vocabulary
