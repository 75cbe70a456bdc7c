"""Finds and removes private comments: `<!-- … -->` and Obsidian's `%% … %%`. No line moves."""

import re
from collections.abc import Iterator

from e1brief.pipeline.markdown.inline import Span

CODE = (
    r"(?m:^[ \t>]*+(?:[-*+] )?(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+)(?s:.*?)"
    r"(?:\n[ \t>]*+(?P=fence)[`~]*+[ \t\r]*$|\Z))"
    r"|(?<![`\\])(?P<ticks>`++)[^\n]{1,500}?(?<!`)(?P=ticks)(?!`)"
)
"""A fenced block or a code span. As a pattern's first alternative, it keeps the others out of code."""

# "50%%" is a slip of the pen, and the one-line marks that e1brief writes are not the user's words.
OPENING = re.compile(rf"{CODE}|(?P<mark>(?<![\d\\])%%|(?<!\\)<!--(?! e1brief[ :][^\n<>]*-->))")
CLOSING = {"%%": "%%", "<!--": "-->"}
# The last line that is not indented is no list item, and a blank line follows it.
INDENTED_CODE = re.compile(
    r"^(?![-*+] |\d+[.)] )\S.*+\n[ \t\r]*+\n(?:(?: {4}|\t).*+\n?|\r?\n)++", re.MULTILINE
)


def comments_in(text: str) -> Iterator[Span]:
    """The comments outside code. One that is never closed ends one place past the end of the text."""
    if "%%" not in text and "<!--" not in text:
        return
    indented = ((text.index("\n", found.start()), found.end()) for found in INDENTED_CODE.finditer(text))
    code, position = (0, 0), 0
    while found := OPENING.search(text, position):
        position = found.end()
        if not found["mark"]:
            continue
        while code[1] <= found.start():
            code = next(indented, (len(text), len(text)))
        if code[0] > found.start():
            closing = CLOSING[found["mark"]]
            end = text.find(closing, found.start() + 2)
            position = end + len(closing) if end >= 0 else len(text) + 1
            yield found.start(), position


def without_comments(text: str) -> str:
    kept, position = [], 0
    for start, end in comments_in(text):
        kept += [text[position:start], "\n" * text.count("\n", start, end)]
        # A space after the comment would double the one before it, or indent the rest of its line.
        position = end + (text.startswith(" ", end) and (kept[-1] or text[start - 1 : start]) in " \n")
    return "".join(kept) + text[position:] if kept else text


def unclosed_comment(text: str) -> int | None:
    """The line of a comment that is never closed, and so hides the rest of the text."""
    return next((text.count("\n", 0, start) + 1 for start, end in comments_in(text) if end > len(text)), None)


def outside_comments(text: str, line: int) -> int:
    """The nearest line after which new text is not part of a comment."""
    first, position = 1, 0
    for start, end in comments_in(text):
        first, position = first + text.count("\n", position, start), start
        last = first + text.count("\n", start, end)
        if first <= line and end > len(text):
            return first - 1
        if first <= line < last:
            line = last
    return line
