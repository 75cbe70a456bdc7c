"""Mends tables that CommonMark would cut short, because it drops surplus cells. No line moves."""

import re

from e1brief.pipeline.markdown.comments import CODE

# A table runs on over blank lines, such as a removed comment leaves, unless another table starts there.
RULE = r"[ \t>]*+(?=[^\n]*\|)\|?[ \t]*+:?-++[-|: \t]*+$"
TABLE = re.compile(
    rf"\n(?P<rule>{RULE})(?P<rows>(?:\n[^\n|]*+\|.*+|\n++(?!.*\n{RULE})\|.*+)++)", re.MULTILINE
)
BORDER = re.compile(r"(?<!\\)\|")
ENCLOSED = re.compile(
    rf"{CODE}|\$\$[^$]+\$\$|\$(?![\s$])[^$]+(?<!\s)\$(?!\d)|\\\(.{{1,300}}?\\\)|\[[^\[\]]*\](?=\()"
)
UNSPACED = re.compile(r"(?<=[^\s\\])\||(?<!\\)\|(?=\S)")


def with_whole_rows(text: str) -> tuple[str, list[int]]:
    """Give the text, and the lines of the rows whose cells cannot be matched with the columns."""
    if "|" not in text:
        return text, []
    kept, doubtful, position, line = [], [], 0, 1
    for table in TABLE.finditer(text):
        kept.append(text[position : table.start("rows") + 1])
        line += kept[-1].count("\n")
        columns, rows = _count_cells(table["rule"]), table["rows"][1:].split("\n")
        for at, row in enumerate(rows):
            if not row:
                rows[at] = "| |"
            elif row.count("|") >= columns and _count_cells(row) > columns:
                rows[at], is_sure = _fitted(row, columns)
                doubtful += [] if is_sure else [line + at]
        kept.append("\n".join(rows))
        position, line = table.end(), line + len(rows) - 1
    return "".join(kept) + text[position:], doubtful


def _count_cells(row: str) -> int:
    inner = row.lstrip(" \t>").removeprefix("|").rstrip()
    return inner.count("|") - inner.count("\\|") + (not inner.endswith("|"))


def _fitted(row: str, columns: int) -> tuple[str, bool]:
    """Escape the bars in formulas, code and links; then those that touch a word; then the last ones."""
    row = ENCLOSED.sub(lambda found: BORDER.sub(r"\\|", found[0]), row)
    if _count_cells(row) <= columns:
        return row, True
    opening = len(row) - len(row.lstrip(" \t>").removeprefix("|"))
    inner = row[opening:].rstrip(" \t|")
    cells = BORDER.split(inner)
    if len(spaced := BORDER.split(UNSPACED.sub(r"\\|", inner))) == columns:
        cells = spaced
    joined = "|".join([*cells[: columns - 1], "\\|".join(cells[columns - 1 :])])
    return f"{row[:opening]}{joined}|", len(cells) <= columns
