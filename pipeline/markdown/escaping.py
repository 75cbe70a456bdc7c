"""Makes text inert in Markdown, with an escape only where a character could act as markup."""

import re
from urllib.parse import quote

from e1brief.pipeline.text.display import one_line

ACTIVE = re.compile(
    r"""
    (?=[\\`|*_~(\[^!<>&%]) (?:                 # one quick test before the alternatives
      \\(?=[!-/:-@\[-`{-~]|$)                  # a backslash that would escape what follows
    | [`|]
    | (?<=%)%                                  # Obsidian's comments
    | \*+ | _+ | ~+
    | (?<=\])[(\[] | (?<=\[)[\[^] | !$         # links, images, footnotes and wiki links
    | <(?=[A-Za-z/!?]|$)                       # tags, comments and autolinks
    | <(?=[!-;=?A-~]{1,64}@|[!-;=?A-~]{65})    # e-mail addresses
    | (?<=--)>
    | &(?=\#?\w{1,32};)
    )""",
    re.VERBOSE,
)
ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
# A bracket may open a definition, a task or a callout, but not where it holds words and a space follows.
BLOCK_OPENING = re.compile(
    r"(?=\#{1,6}(?: |$)|>|[-+*](?: |$)|[-_*][-_* ]+$|\[(?!\w[^\[\]\\]+\] ))|\d{1,9}(?=[.)](?: |$))"
)
UNSAFE_IN_ADDRESS = re.compile(r"[\s\x00-\x1f\x7f<>\"`|\\\ud800-\udfff]")


def escape(text: str) -> str:
    """Escape a text for use anywhere within a line, a table's cell included."""
    text = one_line(text)
    tildes_can_pair = text.count("~") > 1
    return ACTIVE.sub(lambda found: _disarm(found, tildes_can_pair), text)


def _disarm(found: re.Match[str], tildes_can_pair: bool) -> str:
    run, text = found[0], found.string
    before, after = text[found.start() - 1 : found.start()], text[found.end() : found.end() + 1]
    harmless = (
        (run[0] in "*_~" and before == after == " ")
        or (run[0] == "_" and before.isalnum() and after.isalnum())
        or (run == "~" and (before == " " or not tildes_can_pair))
    )
    return run if harmless else ENTITIES.get(run) or "".join(f"\\{character}" for character in run)


def escape_label(text: str) -> str:
    """Escape a text for use between the brackets of a link."""
    return re.sub(r"(\\.)|[\[\]]", lambda found: found[1] or f"\\{found[0]}", escape(text))


def escape_opening(markdown: str) -> str:
    """Escape the start of a block, where escaped text could still open a heading, list or definition."""
    markdown = markdown.lstrip()
    opening = BLOCK_OPENING.match(markdown)
    return f"{opening[0]}\\{markdown[opening.end() :]}" if opening else markdown


def escape_address(url: str) -> str:
    encoded = UNSAFE_IN_ADDRESS.sub(lambda found: quote(found[0], errors="replace"), url)
    return re.sub(r"[()]|&(?=#?\w{1,32};)", r"\\\g<0>", encoded)


def escape_comment(text: str) -> str:
    """Encode a text as one word that cannot end a comment or start a line. `unquote` reverses it."""
    return re.sub(
        r"[^\w:/#@.+-]|(?<=-)-",
        lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode(errors="replace")),
        text,
    )
