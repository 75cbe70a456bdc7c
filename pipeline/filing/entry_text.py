"""What a filed entry says, as Markdown in which the notes' text is inert."""

import re
from typing import NamedTuple

from e1brief.pipeline.document.marks import filed_comment
from e1brief.pipeline.links.identity import clean_url, key_of
from e1brief.pipeline.links.sites import label_of
from e1brief.pipeline.markdown.escaping import escape, escape_address, escape_label, escape_opening
from e1brief.pipeline.markdown.inline import is_wide
from e1brief.pipeline.phrases import say
from e1brief.schemas.base import Language
from e1brief.schemas.brief import Brief, Increment
from e1brief.schemas.document import Standing

MOST_LINKS = 4
ENDED = re.compile(r"[.!?。！？…][\"'”’」)）]?$")


class EntryText(NamedTuple):
    """The parts of an entry, for a layout to arrange."""

    title: str
    links: str
    standing: str
    date: str
    comment: str
    sentences: list[str]
    language: Language

    def mark(self, *, dated: bool = True) -> str:
        """The standing and the comment. The document reader expects them in this order."""
        text = f"{self.standing} · {self.date}" if dated else self.standing
        return say(self.language, "filing.aside", text=text) + self.comment


def standing_of(increment: Increment) -> Standing:
    return "anchored" if increment.verdict == "promotion" else increment.standing


def entry_text(increment: Increment, brief: Brief, language: Language) -> EntryText:
    addresses = (clean_url(url) for url in (increment.url, *increment.urls) if url)
    urls = list(dict.fromkeys(url for url in addresses if url))[:MOST_LINKS]
    told_by_link = bool(urls) and key_of(urls[0]) == increment.key
    return EntryText(
        title=f"**{escape(increment.title.strip()).strip() or escape(increment.key)}**",
        links=" · ".join(f"[{escape_label(label_of(url))}]({escape_address(url)})" for url in urls),
        standing=say(language, f"filing.{standing_of(increment)}"),
        date=brief.date.isoformat(),
        comment=filed_comment(brief.date, None if told_by_link else increment.key),
        sentences=[_sentence(text) for text in _statements(increment, brief, language) if text.strip()],
        language=language,
    )


def _statements(increment: Increment, brief: Brief, language: Language) -> list[str]:
    """What changed, the points, and the open things to verify."""
    keys = {increment.key, *increment.keys}
    # A caveat that is one of the points, word for word, is not said again.
    said = tuple(colon + point.text for point in increment.points for colon in (": ", "："))
    written = [
        *([(say(language, "filing.change", text=increment.change), "e1brief")] if increment.change else []),
        *((point.text, point.by) for point in increment.points),
        *(
            (say(language, "filing.caveat", text=check.text), check.by)
            for check in brief.to_verify
            if check.story in keys and not (check.kind == "caveat" and check.text.endswith(said))
        ),
    ]
    return [say(language, "filing.by_model", text=text) if by == "model" else text for text, by in written]


def _sentence(text: str) -> str:
    """Escape text for the start of a line, and end it with a full stop, as a paragraph's lines run on."""
    text = text.strip().lstrip("•●▪◦‣·－ \u3000\xa0")
    if not ENDED.search(text):
        text += "。" if any(map(is_wide, text)) else "."
    markdown = escape_opening(escape(text))
    # Our own reader is lenient enough to take `##word` for a heading.
    return "\\" + markdown if markdown.startswith("#") else markdown
