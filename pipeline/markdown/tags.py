"""HTML inside a note. Structure and links are kept; a tag that HTML does not know is text."""

import re
from html import unescape

from e1brief.pipeline.markdown.tree import Kind, TreeBuilder

# The standard library's parser takes quadratic time on some broken input, and gives no unknown tag back.
TOKEN = re.compile(r"<!--.*?(?:-->|\Z)|<[!?][^<>]*>|<(/?)([A-Za-z][A-Za-z0-9]*)((?:\s[^<>]*)?)/?>", re.DOTALL)
HREF = re.compile(r"""\bhref\s?=\s?(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)
CONTAINERS: dict[str, Kind] = {
    "details": "details", "ul": "list", "ol": "list", "li": "item", "blockquote": "quote", "table": "table",
    "tr": "row",
}  # fmt: skip
LEAVES: dict[str, Kind] = {
    "summary": "summary", "td": "cell", "th": "cell", "pre": "code",
    **{f"h{level}": "heading" for level in range(1, 7)},
}  # fmt: skip
PARTINGS = frozenset(
    ["p", "div", "section", "article", "hr", "dt", "dd", "center", "header", "footer", "main"]
)
SILENT = frozenset(
    "span i em u ins code kbd sub small big mark font img picture source video figure figcaption thead "  # noqa: SIM905
    "tbody tfoot dl html body head meta link abbr cite time caption col colgroup tt wbr".split()
)
HIDDEN = frozenset(["script", "style", "nav", "svg", "title"])


def read_html(tree: TreeBuilder, html: str, line: int) -> None:
    """Add a block of HTML that starts on this line."""
    position, hidden = 0, ""
    for found in TOKEN.finditer(html):
        between = html[position : found.start()]
        if between and not hidden:
            _add_words(tree, between, line)
        line += between.count("\n")
        name = (found[2] or "").lower()
        if hidden or name in HIDDEN:
            hidden = "" if found[1] and hidden in (name, "") else hidden or name
        elif name and not _structure(tree, name, bool(found[1]), line):
            _inline(tree, found, line)
        line += found[0].count("\n")
        position = found.end()
    if not hidden:
        _add_words(tree, html[position:], line)
    tree.end_text()


def read_inline_tag(tree: TreeBuilder, tag: str, line: int) -> None:
    """Add one tag that stands among a paragraph's or a cell's words."""
    found = TOKEN.fullmatch(tag)
    if found is None:
        tree.text(line).add(tag.replace("\n", " "))
    elif found[2] and found[2].lower() in CONTAINERS.keys() | LEAVES.keys() | PARTINGS:
        tree.text(line).add(" ")
    elif found[2]:
        _inline(tree, found, line)


def _add_words(tree: TreeBuilder, html: str, first: int) -> None:
    for line, words in enumerate(html.split("\n"), first):
        if words.strip() or (words and tree.collecting and line == first):
            text = tree.text(line)
            text.wrap(line)
            text.add(
                unescape(words.lstrip() if line > first or not text.length else words).replace("\n", " ")
            )


def _structure(tree: TreeBuilder, name: str, closing: bool, line: int) -> bool:
    if name in PARTINGS:
        if tree.collecting == "paragraph":
            tree.end_text()
        elif tree.collecting:
            tree.text(line).add(" ")
    elif name in LEAVES:
        tree.end_text()
        if not closing:
            tree.open(LEAVES[name], line, line, int(name[1]) if LEAVES[name] == "heading" else 0)
    elif name not in CONTAINERS:
        return False
    elif closing:
        tree.close_tag(name, line)
    else:
        if name in ("li", "tr"):  # Their closing tags are optional.
            tree.close_tag(name, 0, within=("ul", "ol", "table"))
        tree.open(CONTAINERS[name], line, line, int(name == "ol"), tag=name)
    return True


def _inline(tree: TreeBuilder, found: re.Match[str], line: int) -> None:
    name, closing = found[2].lower(), bool(found[1])
    text = tree.text(line)
    text.wrap(line)
    if name == "a":
        text.close_link()
        if href := HREF.search(found[3]):
            # Not `unescape`, which would read the parameter in `&copy=1` as a symbol.
            text.open_link((href[1] or href[2] or href[3] or "").replace("&amp;", "&"))
    elif name in ("b", "strong"):
        (text.close_bold if closing else text.open_bold)()
    elif name == "br":
        text.add(" ")
    elif name in ("s", "del", "strike"):
        text.add("~~")
    elif name == "sup":
        text.add("" if closing else "^")
    elif name not in SILENT:
        text.add(found[0].replace("\n", " "))
