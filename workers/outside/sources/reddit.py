"""The footer of a post in Reddit's feeds, which is no text of the post and holds the link that it shares."""

import re
from html import unescape

from e1brief.workers.http.addresses import is_requestable, is_under
from e1brief.workers.outside.sources.feeds import Parsed

FOOTER = re.compile(r"(?:· ?)?submitted by /u/\S{1,40} ?\[link\] \[comments\]")
SHARED_LINK = re.compile(r'<a href="([^"]{1,2000})">\[link\]</a>')
OWN_DOMAINS = ("reddit.com", "redd.it")


def without_footer(paragraphs: tuple[str, ...]) -> tuple[str, ...]:
    """The footer takes the last two paragraphs. Any other feed's text is returned as it is."""
    return paragraphs[:-2] if FOOTER.fullmatch(" ".join(paragraphs[-2:])) else paragraphs


def shared_link(item: Parsed) -> str | None:
    """Give the page elsewhere that a post shares. A text, a picture or a video has none."""
    links = SHARED_LINK.findall(item.get("summary", ""))
    if not (links and item.get("id", "").rpartition("/")[2].startswith("t3_")):
        return None
    link = unescape(links[-1])
    return link if is_requestable(link) and not any(is_under(link, own) for own in OWN_DOMAINS) else None
