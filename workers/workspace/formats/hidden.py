"""Removes from a page what a reader of it would not see."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import soupsieve
from bs4 import BeautifulSoup, Tag
from bs4.element import PreformattedString

NEVER_SHOWN = (
    "head, title, script, style, template, noscript, noembed, noframes, iframe, object, svg, canvas, "
    "audio, video, button, select, textarea, datalist, rp, dialog:not([open]), "
    "[hidden]:not([hidden=until-found]), [aria-hidden=true], .sr-only, .visually-hidden, .screen-reader-text"
)
ZERO = r"(?:0+\.?0*|\.0+)[a-z%]*"
HIDING = {
    "display": re.compile("none"),
    "visibility": re.compile("hidden|collapse"),
    "opacity": re.compile(ZERO),
    "color": re.compile("transparent"),
    **dict.fromkeys(("left", "top", "text-indent", "margin-left"), re.compile(r"-\d{3,}.*")),
}
TINY = re.compile(rf"{ZERO}|[01](?:\.\d+)?p[xt]")
NAME = re.compile(r"[.#]([\w-]+)")

Style = dict[str, str]


class Rule(NamedTuple):
    selector: str
    style: Style

    @property
    def specificity(self) -> tuple[int, int]:
        return self.selector.count("#"), self.selector.count(".") + self.selector.count("[")


def remove_hidden(page: BeautifulSoup) -> None:
    """Only the styles inside the file are known, so text that a linked style sheet hides stays."""
    styles = _styles(page)
    hidden = [tag for tag in page.find_all(True) if _hides(styles.get(id(tag), {}))]
    for tag in (*hidden, *page.select(NEVER_SHOWN)):
        # Some pages hide their whole body until a script has run.
        if tag.name not in ("html", "body"):
            tag.extract()
    sizes = {tag: style["font-size"] for tag, style in styles.items() if "font-size" in style}
    for text in page.find_all(string=True):
        # Newsletters set a size of zero on their layout, and a real size on the text inside it.
        size = next((sizes[id(tag)] for tag in text.parents if id(tag) in sizes), "") if sizes else ""
        if isinstance(text, PreformattedString) or (text.strip() and TINY.fullmatch(size)):
            text.extract()


def _hides(style: Style) -> bool:
    if any(name in style and value.fullmatch(style[name]) for name, value in HIDING.items()):
        return True
    is_flat = any(TINY.fullmatch(style.get(name, "")) for name in ("height", "max-height", "width"))
    same_colour = "color" in style and style["color"] == style.get(
        "background-color", style.get("background")
    )
    return same_colour or (is_flat and style.get("overflow") == "hidden")


def _styles(page: BeautifulSoup) -> dict[int, Style]:
    """Give the style of each element that something may hide, by the element's `id()`."""
    tags = page.find_all(True)
    names = {name for tag in tags for name in (*tag.get_attribute_list("class"), tag.get("id"))}
    rules = [rule for rule in _rules(page) if names.issuperset(NAME.findall(rule.selector))]
    suspects = {
        id(tag): tag
        for rule in rules
        if _hides(rule.style) or TINY.fullmatch(rule.style.get("font-size", ""))
        for tag in _matching(rule, tags)
    }
    styles: dict[int, Style] = {}
    for rule in sorted(rules, key=lambda rule: rule.specificity):
        for tag in _matching(rule, list(suspects.values())):
            styles.setdefault(id(tag), {}).update(rule.style)
    for tag in tags:
        if tag.has_attr("style"):
            styles.setdefault(id(tag), {}).update(_declarations(str(tag["style"])))
    return styles


def _matching(rule: Rule, tags: list[Tag]) -> list[Tag]:
    with suppress(soupsieve.SelectorSyntaxError, NotImplementedError):
        return soupsieve.filter(rule.selector, tags) if tags else []
    return []


def _rules(page: BeautifulSoup) -> Iterator[Rule]:
    """Yield the rules that always hold. Those inside `@media` and the like are for some screens only."""
    for sheet in page.select("style:not([media=print])"):
        depth, before = 0, ""
        selectors = ""
        for piece in re.split(r"([{}])", re.sub(r"(?s)/\*.*?(?:\*/|\Z)|<!--|-->", "", sheet.get_text())):
            if piece == "{" and (depth := depth + 1) == 1:
                selectors = before.rpartition(";")[2].strip()
            elif piece == "}" and (depth := max(depth - 1, 0)) == 0 and not selectors.startswith("@"):
                yield from (Rule(selector, _declarations(before)) for selector in selectors.split(","))
            before = piece


def _declarations(text: str) -> Style:
    pairs = (part.partition(":") for part in text.lower().replace("!important", "").split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs}
