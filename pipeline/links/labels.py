"""The short label under which a link is shown."""

from urllib.parse import urlsplit

from e1brief.pipeline.links.identity import key_of
from e1brief.pipeline.text.display import clip


def label_of(url: str) -> str:
    """`arXiv:2401.00001`, `repo#12`, or the site's name."""
    scheme, _, identity = (key_of(url) or "").partition(":")
    if scheme == "arxiv":
        return f"arXiv:{identity}"
    if scheme == "github":
        return identity.partition("/")[2] if "#" in identity or "@" in identity else identity
    try:
        return (urlsplit(url).hostname or url).removeprefix("www.")
    except ValueError:
        return clip(url, 40)
