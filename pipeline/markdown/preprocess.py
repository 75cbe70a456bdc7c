"""Rewrites what people type for Markdown into what CommonMark understands. No line moves."""

import re

from e1brief.pipeline.links.identity import urls_in

# A line that opens with a comment is a whole HTML block, so Markdown resumes right after it.
ONE_LINE = "<!---->"
# Each one grows into a whole address, so their number bounds how much the text can grow.
MOST_CITATIONS = 2000
LINE_STARTS = re.compile(
    r"\n(?=[ \t<•●▪◦‣·－＃\u3000]|[-*][\u3000\xa0]|#|\d{1,3}\.[\u3000\xa0])(?:"
    r"(?P<indent>[ \t]*+)(?=</?(?:details|summary)\b|</?div\b[^<>\n]*>\n(?! {4}|\t))"
    r"|(?P<bullet> *+)(?:[•●▪◦‣][ \t\u3000\xa0]*|[-*·－][\u3000\xa0]|[·－] )"
    r"|(?P<mark>[#＃]{1,6}+|\d{1,3}\.)(?:[\u3000\xa0]|(?<=＃) |(?<=##)(?=\S)))"
)
WIDE_LINK = re.compile(
    r"\](?:（|\((?=https?：|[^\s()（）]{1,2000}+）))(https?)[:：](//[^\s()（）]{1,2000}+)[)）]"
)
SOURCE_LINE = re.compile(r"\n(?:[-*] )?\[(\^[\w-]{1,40}|\d{1,3})\](?!\()([^\n]*)")
CITATIONS = re.compile(r"(?<=[^\]\n#])(?<!\n[-*] )(?<!# )(?:\[(?:\^[\w-]{1,40}|\d{1,3})\]){1,12}(?![(\[])")


def preprocessed(text: str) -> str:
    text = LINE_STARTS.sub(_line_start, "\n" + text)
    if "）" in text:
        text = WIDE_LINK.sub(r"](\1:\2)", text)
    return _with_citations_linked(text)[1:]


def _line_start(found: re.Match[str]) -> str:
    if found["mark"]:
        return f"\n{found['mark'].replace('＃', '#')} "
    if found["bullet"] is not None:
        return f"\n{found['bullet']}- "
    return f"\n{found['indent'] if found['indent'] in '   ' else ''}{ONE_LINE}"


def _with_citations_linked(text: str) -> str:
    """`[1]` and `[^note]` become links to the address that the note lists for them."""
    sources = {
        found[1]: url.value for found in SOURCE_LINE.finditer(text) if (url := next(urls_in(found[2]), None))
    }
    if not sources:
        return text

    def linked(found: re.Match[str]) -> str:
        labels = found[0][1:-1].split("][")
        return (
            "".join(f"[](<{sources[label]}>)" for label in labels)
            if set(labels) <= sources.keys()
            else found[0]
        )

    text = SOURCE_LINE.sub(
        lambda found: "\n" if found[1] in sources and found[1][0] == "^" else found[0], text
    )
    return CITATIONS.sub(linked, text, count=MOST_CITATIONS)
