"""Finds the YAML or TOML block that a Markdown file may open with."""

import re

from e1brief.pipeline.markdown.comments import without_comments

FRONT_MATTER = re.compile(
    r"\s{0,20}(---|\+\+\+)[ \t]*\n(?=[\w\"'-]+ ?[:=：])(.{0,20000}?)\n(?:\1|\.\.\.)[ \t]*(?=\n|\Z)", re.DOTALL
)
FRONT_FIELD = re.compile(r"^([\w-]+) ?[:=：][ \t]*(\S.*)$", re.MULTILINE)


def front_matter(text: str) -> dict[str, str]:
    """The one-line fields of YAML or TOML front matter, as written, by lower-case name."""
    found = FRONT_MATTER.match(text)
    fields = FRONT_FIELD.findall(without_comments(found[2])) if found else []
    return {name.lower(): value.strip().strip("\"'") for name, value in fields}
