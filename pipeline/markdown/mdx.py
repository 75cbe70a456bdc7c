"""Reads MDX as the Markdown inside it, and writes Markdown so that MDX accepts it."""

import re
from collections.abc import Sequence

ATTRIBUTE = r"""(?:[^<>{}"']|"[^"]*+"|'[^']*+'|\{(?:[^{}]|\{[^{}]*+\})*+\})"""
CODE_OR_SCRIPT = re.compile(
    rf"""
      (?P<code> ^[ \t]*+(?P<fence>`{{3,}}+|~{{3,}}+) (?s:.*?) (?:^[ \t]*+(?P=fence)|\Z) | `[^`\n]++` )
    | (?:\A|(?<=\n\n)|(?<=---\n)) (?:import|export)\ .*+ (?:\n.++)*+     # It runs to the next blank line.
    | \{{\s*+/\* (?s:.*?) (?:\*/\s*+\}}|\Z)
    | </?[A-Z][\w.]*+ (?:\s{ATTRIBUTE}*?)? /?> | </?>
    """,
    re.MULTILINE | re.VERBOSE,
)
SCRIPT_IN_MDX = re.compile(
    r"(?P<literal>`[^`\n]++`|\\.)|<!--(?P<comment>.*?)-->|[{}<]|^[ie](?=mport |xport )", re.MULTILINE
)


def is_mdx(path: str) -> bool:
    return path.lower().endswith(".mdx")


def without_mdx_syntax(text: str) -> str:
    """Remove imports, exports, comments and the tags of components. Every line keeps its number."""
    return CODE_OR_SCRIPT.sub(lambda found: found["code"] or "\n" * found[0].count("\n"), text)


def as_mdx(lines: Sequence[str]) -> list[str]:
    """MDX has no HTML comments, and would run what stands in braces, so a quotation's braces are escaped."""

    def inert(found: re.Match[str]) -> str:
        if found["comment"] is not None:
            return f"{{/*{found['comment'].replace('*/', '')}*/}}"
        return found["literal"] or f"&#{ord(found[0])};"

    return SCRIPT_IN_MDX.sub(inert, "\n".join(lines)).split("\n") if lines else []
