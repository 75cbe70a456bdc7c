"""Rewrites the syntax of Obsidian and Logseq into plain Markdown. No line moves."""

import re

from e1brief.pipeline.markdown.comments import CODE

# `re` skips quickly to a pattern's first literal, so these rule out an ordinary note at little cost.
SIGNS = [
    re.compile(r"\[(?:\[[^\[\]\n]{1,200}\]\](?!\()|![\w-]{1,30}\])"),
    re.compile(r"==[^\s=][^\n]{0,1000}?=="),
    re.compile(r"\^[A-Za-z0-9-]{3,40}[ \t]*$", re.MULTILINE),
    re.compile(r"\(\([0-9a-f-]{36}"),
    re.compile(r":(?:LOGBOOK:| <\d{4})"),
]
SYNTAX = re.compile(
    rf"""(?-x:{CODE})
    | (?<=\))(?:[ ]\#?\[\[[^\[\]\n]{{1,200}}\]\]){{1,9}}$      # tags after a link
    | (?<!\\)(?P<embed>!|(?<!\S)\#)?\[\[(?=[^\[\]\n]{{0,200}}?[^\W\d])
      (?P<wikilink>[^\[\]\n]{{1,200}})\]\](?!\(|\[[^\[])
    | (?<![=\w\\])==(?P<highlight>[^\s=](?:[^\n=]|=(?!=)){{0,1000}}?)(?<!\s)==(?![=A-Za-z0-9])
    | (?<=[\u2e80-\uffef])==(?P<wide_highlight>[^\s=][^\n=]{{0,1000}}?)(?<!\s)==(?!=)
    | (?<=>)[ ]?\[!(?P<callout>[\w-]{{1,30}})\][-+]?(?P<title>.*)(?=(?P<body>\n[ \t]*>)?)
    | (?:[ ]|^)\^[A-Za-z0-9-]{{3,40}}[ \t]*$                                  # a block's id
    | \(\([0-9a-f-]{{36}}\)\)                                                 # a reference to a block
    | :LOGBOOK:(?:\n[ \t]*(?:CLOCK|[-*][ ]State).*)*+(?:\n[ \t]*:END:)?
    | ^[ \t]*+(?:SCHEDULED|DEADLINE):[ ]<\d.*
    """,
    re.VERBOSE | re.MULTILINE,
)


def without_vault_syntax(text: str) -> str:
    return SYNTAX.sub(_rewritten, text) if any(sign.search(text) for sign in SIGNS) else text


def _rewritten(found: re.Match[str]) -> str:
    if found["fence"] or found["ticks"]:
        return found[0]
    if found["wikilink"] and not found["embed"]:
        target, _, alias = found["wikilink"].partition("|")
        return alias or " > ".join(filter(None, target.partition("#^")[0].split("#")))
    if found["callout"]:
        title = found["title"].strip() or ("TODO" if found["callout"].lower() == "todo" else "")
        is_heading = title and found["body"] and not title.endswith(tuple(".。!！"))
        return f" {'###### ' if is_heading else ''}{without_vault_syntax(title.replace('[!', '['))}"
    if words := found["highlight"] or found["wide_highlight"]:
        return without_vault_syntax(words)
    return "\n" * found[0].count("\n")
