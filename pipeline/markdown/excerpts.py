"""Writes a quoted table, numbered steps or a formula as Markdown in which the note's text is inert."""

from e1brief.pipeline.markdown.escaping import escape, escape_opening
from e1brief.pipeline.text.display import one_line
from e1brief.schemas.brief import Excerpt


def excerpt_lines(excerpt: Excerpt) -> list[str]:
    """The lines of one block, without its lead-in. The caller indents them."""
    if excerpt.form == "table":
        header, *rows = ([escape(cell) for cell in row] for row in excerpt.rows)
        return [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
    lines = [" ".join(row) for row in excerpt.rows]
    if excerpt.form == "steps":
        return [f"{number}. {escape_opening(escape(line))}" for number, line in enumerate(lines, 1)]
    # Nothing can be escaped in code, so no line may close the fence or look like one of our comments.
    return ["```", *(one_line(line).replace("```", "'''").replace("<!--", "<! --") for line in lines), "```"]


def on_one_line(excerpt: Excerpt) -> str:
    """The same as plain text, for a table's cell: each value after its column, each step after its number."""
    if excerpt.form == "table":
        header, *rows = excerpt.rows
        parts = [
            ", ".join(f"{name}: {cell}".lstrip(": ") for name, cell in zip(header, row, strict=False) if cell)
            for row in rows
        ]
    else:
        numbered = excerpt.form == "steps"
        parts = [f"({number}) " * numbered + " ".join(row) for number, row in enumerate(excerpt.rows, 1)]
    return "; ".join(parts)
