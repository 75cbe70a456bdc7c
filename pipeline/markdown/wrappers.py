"""Finds the admonitions, components and HTML elements that wrap whole lines of Markdown."""

import re
from typing import NamedTuple

from e1brief.pipeline.markdown.comments import CODE

EDGE = re.compile(
    rf"{CODE}"
    r"|^[ \t]*+:{3,}+[ \t]*+(?P<admonition>\S)?"
    r"|^[ \t]*+<(?P<tag>[A-Za-z][\w.-]*+)(?![^<>]*+(?<=/)>)|</(?P<end_tag>[A-Za-z][\w.-]*+)>"
    r"|^[ \t]*+\{(?:%|\{[<%])-? *+(?P<end>end|/)?(?P<shortcode>[\w-]++)",
    re.MULTILINE,
)


class Wrapper(NamedTuple):
    first: int
    last: int
    is_layout: bool
    """It is plain HTML such as `<details>`, which may hold whole sections without changing their sense."""

    def holds(self, line: int) -> bool:
        """Whether text put after this line would stand inside it."""
        return self.first <= line < self.last


def wrappers_in(text: str) -> list[Wrapper]:
    """Those that are closed, inner ones before the outer."""
    wrappers: list[Wrapper] = []
    opened: dict[str, list[int]] = {}
    line, position = 1, 0
    for found in EDGE.finditer(text):
        if found["fence"] or found["ticks"]:
            continue
        line, position = line + text.count("\n", position, found.start()), found.start()
        name = found["tag"] or found["end_tag"] or f":{found['shortcode'] or ''}"
        if found["admonition"] or found["tag"] or (found["shortcode"] and not found["end"]):
            opened.setdefault(name, []).append(line)
        elif opened.get(name):
            wrappers.append(Wrapper(opened[name].pop(), line, is_layout=name[0].islower()))
    return wrappers
