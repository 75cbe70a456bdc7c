"""The pieces of Markdown that every converter writes in the same way."""

import re
from collections.abc import Iterable, Mapping

from e1brief.pipeline.links.identity import clean_url, urls_in
from e1brief.pipeline.markdown.escaping import escape, escape_address, escape_label, escape_opening
from e1brief.pipeline.text.display import clip

TITLE_COLUMNS = 300
FIELD_COLUMNS = 500


def note(
    title: str,
    blocks: Iterable[str],
    *,
    url: str | None = None,
    time: str | None = None,
    author: str | None = None,
    published: str | None = None,
    is_article: bool = False,
    unread: str | None = None,
) -> str:
    """Write a whole note. `time` decides which day's brief it belongs to, and `published` does not.

    `is_article` tells the reader that the links in the text are not the note's own, even if it has none.
    `unread` says what the converter had to leave out, and the brief names that line.
    """
    url = clean_url(url or "")
    address = url or ("unknown" if is_article else None)
    return joined(
        [
            front_matter({"not_converted": unread, "url": address, "date": time}),
            heading(1, title),
            fields({"Authors": author, "Published": published}),
            *blocks,
        ]
    )


def front_matter(values: Mapping[str, str | None]) -> str:
    lines = [f"{name}: {' '.join(value.split())}" for name, value in values.items() if value]
    return "\n".join(["---", *lines, "---"]) if lines else ""


def joined(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks))


def heading(level: int, title: str, url: str | None = None) -> str:
    words = re.sub(r"#$", r"\\#", web_link(clip(title, TITLE_COLUMNS), url))
    return words and f"{'#' * min(level, 6)} {words}"


def web_link(label: str, url: str | None) -> str:
    """Write a link, or the label alone where `url` is no web address."""
    address = clean_url(url or "")
    return f"[{escape_label(label or address)}]({escape_address(address)})" if address else escape(label)


def fields(values: Mapping[str, str | None]) -> str:
    return "\n".join(
        f"- {paragraph(name)}: {words(clip(value, FIELD_COLUMNS))}" for name, value in values.items() if value
    )


def paragraph(text: str) -> str:
    return escape_opening(words(text))


def words(text: str) -> str:
    """Escape plain text, but leave its addresses whole, so that they are still read as links."""
    pieces, at = [], 0
    for found in urls_in(text):
        pieces += [_escape_within_spaces(text[at : found.start]), text[found.start : found.end]]
        at = found.end
    return "".join([*pieces, _escape_within_spaces(text[at:])])


def _escape_within_spaces(text: str) -> str:
    if not text.strip():
        return text and " "
    return " " * text[0].isspace() + escape(text.strip()) + " " * text[-1].isspace()
