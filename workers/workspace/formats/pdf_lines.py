"""Reads the lines of a PDF's text layer with pypdf, each with its place, its size and its link."""

import math
import re
import unicodedata
from collections import Counter
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from pypdf import PageObject

GLYPH_VARIANTS = re.compile("[\ufb00-\ufb06\u2e80-\u2fdf]")
"""Ligatures, and the radicals that fonts give in place of the Chinese characters of the same shape."""


class Line(NamedTuple):
    text: str
    page: int
    x: float
    y: float
    """The height above the page's lower edge."""
    size: float
    bold: bool
    upright: bool
    url: str | None = None
    """Where the line leads, if a link lies on it."""


def lines_of(page: "PageObject", number: int) -> list[Line]:
    """Give the lines in the order in which they were drawn, which follows the columns in most files."""
    rows: list[list[Line]] = [[]]

    def visit(text: str, outer: list[float], inner: list[float], font: Any, size: float) -> None:
        from pypdf import mult

        a, b, c, d, x, y = mult(inner, outer)
        bold = bool(re.search(r"Bold|Medi|BX|Black", str(font.get("/BaseFont", "")))) if font else False
        for at, piece in enumerate(text.split("\n")):
            part = Line(piece, number, x, y, round(size * math.hypot(c, d), 1), bold, abs(a) > abs(b))
            before = next((one for one in reversed(rows[-1]) if one.text.strip()), None)
            if at or (before and piece.strip() and abs(before.y - y) > max(before.size, part.size)):
                rows.append([])
            rows[-1].append(part)

    page.extract_text(visitor_text=visit)
    links = _links(page)
    return [_joined(row, links) for row in rows if any(part.text.strip() for part in row)]


def _joined(row: list[Line], links: list[tuple[list[float], str]]) -> Line:
    parts = [part for part in row if part.text.strip()]
    sizes: Counter[float] = Counter()
    for part in parts:
        sizes[part.size] += len(part.text)
    size, text = sizes.most_common(1)[0][0], ""
    for part in row:
        # Without its caret, ten to the sixth would read as 106.
        is_raised = part.size < 0.9 * size and part.y > parts[0].y + size / 5
        text += "^" * (is_raised and text[-1:].isdigit() and bool(part.text.strip())) + part.text
    text = " ".join(text.split())
    line = parts[0]._replace(
        text=GLYPH_VARIANTS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text),
        size=size,
        bold=all(part.bold for part in parts),
    )
    on_it = (
        url
        for (left, bottom, right, top), url in links
        if any(
            left - 2 <= part.x <= right and min(bottom, top) <= part.y <= max(bottom, top) for part in parts
        )
    )
    return line._replace(url=next(on_it, None))


def _links(page: "PageObject") -> list[tuple[list[float], str]]:
    found = []
    for reference in page.annotations or ():
        annotation = reference.get_object()
        if isinstance(annotation, dict) and "/A" in annotation and "/URI" in annotation["/A"]:
            box = [float(edge) for edge in annotation["/Rect"]] if "/Rect" in annotation else []
            found += [(box, str(annotation["/A"]["/URI"]))] if len(box) == 4 else []
    return found
