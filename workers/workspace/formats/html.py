"""Writes HTML as Markdown with markdownify. It serves pages, newsletters and the texts in JSON."""

import re
import warnings
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from markdownify import MarkdownConverter

from e1brief.pipeline.links.identity import clean_url
from e1brief.pipeline.markdown.escaping import escape_address, escape_opening
from e1brief.pipeline.text.limits import Unreadable
from e1brief.workers.workspace.formats.hidden import remove_hidden
from e1brief.workers.workspace.formats.writing import words

MOST_ELEMENTS = 60_000
HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]
TABLE_PARTS = ["table", "thead", "tbody", "tfoot", "tr", "td", "th"]
UNKNOWN_BLOCKS = ["main", "header", "footer", "figure", "details", "summary", "center", "address", "form"]
DEFINITIONS = ["dl", "dt", "dd"]
PADDING = re.compile("[\u00ad\u034f\u200b\u2060\ufeff\U000e0000-\U000e007f]|(?<!\\w)\u200c")
"""Characters without a shape, with which newsletters pad their previews."""


def parse_html(html: str) -> BeautifulSoup:
    if html.count("<") - html.count("</") > MOST_ELEMENTS:
        raise Unreadable(f"it has more than {MOST_ELEMENTS:,} HTML elements")
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        return BeautifulSoup(PADDING.sub("", html), "lxml")


def visible_html(html: str) -> BeautifulSoup:
    page = parse_html(html)
    remove_hidden(page)
    return page


def markdown_of(part: Tag, base: str | None = None) -> str:
    """Convert an element, changing it on the way. Relative links are resolved against `base`."""
    for formula in part.find_all("math"):
        source = formula.find("annotation")
        tex = formula.get("alttext") or (source and source.get_text())
        formula.replace_with(f"${tex}$" if tex else formula.get_text())
    for block in part.find_all(UNKNOWN_BLOCKS + DEFINITIONS):
        block.name = "div"
    for table in [table for table in part.find_all("table") if _is_layout(table)]:
        for cell in [table, *(one for one in table(TABLE_PARTS[1:]) if one.find_parent("table") is table)]:
            cell.name = "div"
    for anchor in part.find_all("a"):
        _prepare_link(anchor, base)
    converter = _Converter(
        heading_style="atx", bullets="-", table_infer_header=True, strip=["img"], wrap=True, wrap_width=None
    )
    return re.sub(r"\n\s*\n", "\n\n", converter.convert_soup(part)).strip()


def demote_headings(part: Tag) -> None:
    """Move all headings one level down if one is at the top level, which belongs to the note's title."""
    if part.find("h1"):
        for tag in part.find_all(HEADINGS[:-1]):
            tag.name = f"h{int(tag.name[1]) + 1}"


def _is_layout(table: Tag) -> bool:
    """Tell a table that only arranges a page, as in most newsletters, from one that holds data."""
    if table.get("role") == "presentation" or table.find(["table", *HEADINGS]):
        return True
    rows = table.find_all("tr")
    full_rows = [row for row in rows if sum(bool(cell.get_text(strip=True)) for cell in row("td")) > 1]
    return not table.find("th") and (
        len(full_rows) < max(2, 0.8 * len(rows)) or bool(table.find(["p", "div"]))
    )


def _prepare_link(anchor: Tag, base: str | None) -> None:
    href, address = str(anchor.get("href", "")).strip(), None
    if href and not href.startswith("#"):
        with suppress(ValueError):
            address = clean_url(urljoin(base or "", href))
    elif not any(map(str.isalnum, anchor.get_text())):
        anchor.clear()  # The mark beside a heading that links to the heading itself.
    anchor.attrs = {"href": escape_address(address)} if address else {}
    # Markdown has no link around blocks, so the link of such a card moves to its first block.
    if first := anchor.find(HEADINGS) or anchor.find(["p", "div"]):
        inner = Tag(name="a", attrs=anchor.attrs)
        inner.extend(list(first.contents))
        first.append(inner)
        anchor.name = "div"


class _Converter(MarkdownConverter):
    """It escapes text as the rest of e1brief does, and keeps every paragraph on one line."""

    def escape(self, text: str, parent_tags: Any) -> str:
        escaped = words(text)
        if "a" in parent_tags:
            return re.sub(r"(\\.)|[\[\]]", lambda found: found[1] or f"\\{found[0]}", escaped)
        return escaped

    def process_text(self, el: Any, parent_tags: Any = None) -> str:
        text: str = super().process_text(el, parent_tags)  # type: ignore[misc]
        opens_line = el.previous_sibling is None or el.previous_sibling.name == "br"
        if opens_line and text.strip() and not {"_noformat", "_inline", "a"} & (parent_tags or set()):
            return " " * text[0].isspace() + escape_opening(text)
        return text

    def convert_a(self, el: Tag, text: str, parent_tags: Any) -> str:
        if not text.strip() or not el.get("href") or "_noformat" in parent_tags:
            return text
        return f"{' ' * text[0].isspace()}[{' '.join(text.split())}]({el['href']}){' ' * text[-1].isspace()}"

    def convert_sup(self, el: Tag, text: str, parent_tags: Any) -> str:
        """Without its caret, ten to the sixth would read as 106."""
        return f"^{text}" if re.fullmatch(r"[-−+]?\w+", text) else text
