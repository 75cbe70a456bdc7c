"""Converts a saved web page. trafilatura finds its title, author, date and main part."""

import re
from collections import Counter
from contextlib import suppress
from html import unescape
from urllib.parse import urljoin, urlsplit

from bs4 import BeautifulSoup, Tag, UnicodeDammit
from bs4.dammit import EncodingDetector

from e1brief.pipeline.links.identity import clean_url
from e1brief.pipeline.text.decode import Unreadable, decode
from e1brief.workers.workspace.formats.hidden import remove_hidden
from e1brief.workers.workspace.formats.html import HEADINGS, demote_headings, markdown_of, parse_html
from e1brief.workers.workspace.formats.writing import note

SAVED_FROM = re.compile(r"<!--[^>]{0,200}?(?:saved from url=\(\d+\)|\surl: )(https?://[^\s>]+)")
"""The comment that browsers and the SingleFile extension put at the top of a page."""
OWN_ADDRESS = "link[rel~=canonical], meta[property='og:url'], meta[name=citation_abstract_html_url]"
SURROUNDINGS = (
    "nav, footer, aside:not(article *), body > header:not(:has(h1)), "
    "#comments, .comments, #sidebar, .sidebar, "
    "[role=navigation], [role=banner], [role=contentinfo], [role=complementary], [role=search], [role=dialog]"
)
SHORTEST_PARAGRAPH = 40


def convert_page(data: bytes, url: str | None = None, charset: str | None = None) -> str:
    """`url` and `charset` are those that the page came with, where it was fetched or lay in an archive."""
    import trafilatura  # It takes a second to load.

    html = decode_declared(data, charset or EncodingDetector.find_declared_encoding(data, is_html=True))
    page = parse_html(html)
    saved_from = url or next(iter(SAVED_FROM.findall(html[:5000])), None)
    url = _own_address(page, saved_from)
    described = "".join(map(str, page.select("title, meta, script[type='application/ld+json']")))
    declared_base = page.select_one("base[href^=http]")
    window_title = page.title.get_text().strip() if page.title else ""
    remove_hidden(page)
    about = trafilatura.extract_metadata(
        f"<html><head>{described}</head>{page.body or ''}</html>",
        date_config={"extensive_search": False, "original_date": True, "max_date": "2200-01-01"},
    )
    main = _main_part(page)
    title = (about.title or "").strip("¶ ")
    # Failing all else, trafilatura takes the first subheading for the title.
    if window_title and title not in unescape(described) and len(main("h1")) != 1:
        title = window_title
    title = _take_headline(main, title)
    text = markdown_of(main, str(declared_base["href"]) if declared_base else saved_from or url)
    if not text:
        raise Unreadable("the page has no text; if scripts draw it, print it to PDF instead")
    return note(title, [text], url=url, author=about.author, published=about.date, is_article=True)


def convert_text(data: bytes, url: str | None = None, charset: str | None = None) -> str:
    """Convert a page that was served as Markdown or plain text."""
    return note("", [decode_declared(data, charset)], url=url)


def decode_declared(data: bytes, charset: str | None) -> str:
    """Decode bytes that name their own encoding. Tools often save as UTF-8 but keep the old name."""
    if not charset or charset.lower().startswith("utf"):
        return decode(data).text
    first = [charset] if data.isascii() or charset.lower().startswith("iso-2022") else ["utf-8", charset]
    return UnicodeDammit(data, user_encodings=[*first, "gb18030"]).unicode_markup or ""


def _own_address(page: BeautifulSoup, saved_from: str | None) -> str | None:
    for tag in page.select(OWN_ADDRESS):
        with suppress(ValueError):
            url = clean_url(urljoin(saved_from or "", str(tag.get("href") or tag.get("content") or "")))
            # Some sites name their home page as the address of every page.
            if url and (urlsplit(url).path.strip("/") or urlsplit(url).query):
                return url
    return saved_from


def _main_part(page: BeautifulSoup) -> Tag:
    """Find the element around the main text. Taking it whole keeps links that trafilatura would drop."""
    import trafilatura

    whole = _size(page)
    for tag in page.select(SURROUNDINGS):
        if not tag.find(["main", "h1"]) and _size(tag) < whole:
            tag.extract()
    part = page.select_one("main, [role=main]") or page.body or page
    extracted = trafilatura.extract(f"<html><body>{part}</body></html>", fast=True, include_comments=False)
    main_text = " ".join((extracted or "").split())
    held: Counter[int] = Counter()
    for text in part.find_all(string=True):
        if len(words := " ".join(text.split())) >= SHORTEST_PARAGRAPH and words in main_text:
            held.update({id(parent): len(words) for parent in text.parents})
    around = [
        tag for tag in part(["article", "section", "div", "td"]) if held[id(tag)] > 0.95 * held[id(part)]
    ]
    # In a list of links, the only prose may be its short introduction.
    least = _size(part) / 2
    return next((tag for tag in reversed(around) if _size(tag) > least), part)


def _take_headline(main: Tag, title: str) -> str:
    """Give the note's title, and remove the heading that would repeat it. Other top headings move down."""
    for tag in main.find_all(HEADINGS, limit=3):
        words = " ".join(tag.get_text().split()).strip("¶# ")
        # A page's title is often its headline with the site's name added.
        if words and (not title or words.endswith(title) or (words in title and 2 * len(words) > len(title))):
            title = title if words.endswith(title) and title else words
            tag.extract()
            break
    demote_headings(main)
    return title


def _size(tag: Tag) -> int:
    return len(tag.get_text(strip=True))
