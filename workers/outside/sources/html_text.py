"""The readable text of an HTML fragment, such as a post in a feed."""

import lxml.etree
import lxml.html

BREAKS = (
    *("p", "div", "li", "dt", "dd", "tr", "br", "hr", "blockquote", "section", "summary", "figcaption"),
    *("ul", "ol", "table", "h1", "h2", "h3", "h4", "h5", "h6"),
)
NOT_PROSE = ("script", "style", "pre", "svg", "button", "form", "iframe", "template")
PARAGRAPH_END = "\u2029"


def paragraphs_of(html: str) -> tuple[str, ...]:
    """One string for each paragraph, heading, list item or table row. Code blocks are left out."""
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True)
    root = lxml.html.document_fromstring(f"<body>{html}".encode(errors="replace"), parser)
    lxml.etree.strip_elements(root, *NOT_PROSE, with_tail=False)
    pieces = []
    for event, element in lxml.etree.iterwalk(root, events=("start", "end")):
        if element.tag in BREAKS:
            pieces.append(PARAGRAPH_END)
        elif event == "start" and element.tag in ("td", "th") and element.getprevious() is not None:
            pieces.append(" · ")
        pieces.append((element.text if event == "start" else element.tail) or "")
    paragraphs = (" ".join(part.split()) for part in "".join(pieces).split(PARAGRAPH_END))
    return tuple(filter(None, paragraphs))
