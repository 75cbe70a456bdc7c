"""What a link or a bare identifier points at, however it is spelt."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote, urlsplit, urlunsplit

LONGEST_URL = 2000
ARXIV_ID = r"\d\d(?:0[1-9]|1[0-2])\.\d{4,5}"
OLD_ARXIV_ID = r"[a-z]{2,8}(?:-[a-z]{2,3})?(?:\.[a-z]{2})?/\d{7}"
ARXIV_PAGE = re.compile(
    r"(?:(?:[\w.]+\.)?(?:arxiv|alphaxiv|ar5iv)\.org/(?:[\w-]+/){0,2}|(?:huggingface|hf)\.co/papers/"
    r"|hf-mirror\.com/papers/|papers\.cool/arxiv/|(?:dx\.)?doi\.org/10\.48550/arxiv\.)"
    rf"(?:arxiv:)?(\d{{4}}\.\d{{4,5}}|{OLD_ARXIV_ID})(?!\d)"
)
DOI_PAGE = re.compile(
    r"(?:(?:dx\.)?doi\.org|[^/]+/doi(?:/[a-z]+)?|link\.springer\.com/[a-z]+)/(10\.\d{4,9}/.+)"
)
GITHUB_PAGE = re.compile(
    r"github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?"
    r"(?:/(?:pulls?|issues|discussions)/(\d+)(?:[/.].*)?|/releases/tag/(.+)"
    r"|/(?:tree|blob)/(?:main|master)(?:/readme\.md)?)?"
)
GITHUB_OWN_PAGES = ("topics/", "orgs/", "trending/", "features/", "sponsors/", "advisories/", "marketplace/")
TRACKING = re.compile(
    r"(?:utm_\w*|at_\w+|mc_[ce]id|[a-z]{1,3}clid|_hs\w+|mkt_tok|igshid|spm(?:_id_from)?|ref(?:_src|_url|errer)?"
    r"|source|vd_source|share_\w+|smid|cmpid|ncid|guccounter|si|trk|chksm|scene)(?:=.*)?|\w+=rss|s=\d\d",
    re.IGNORECASE,
)
HOST_ALIASES = {"twitter.com": "x.com", "hf.co": "huggingface.co"}
DISCUSSION = re.compile(
    r"url:(?:news\.ycombinator\.com/item|lobste\.rs/s/|reddit\.com/r/[^/]+/comments/|redd\.it/|v2ex\.com/t/)"
)
INDEX = re.compile(
    r"url:(?:[^/?]+(?:/[a-z]{2}(?:-[a-z]{2})?)?"
    r"(?:/(?:index\.\w+|home|blogs?|news|newsroom|research|publications|papers|posts|articles|docs|feed|rss"
    r"|trending|models|engineering|about|login|subscribe|unsubscribe|archives?|search|newest))?"
    r"|[^?]*/(?:tags?|topics|category|categories|blogs)/[^/]+|[^?]*/(?:blog|releases|issues|pulls|publications?)"
    r"|arxiv\.org/(?:list|a)/.*|github\.com/(?:[^/]+|trending/.*)|reddit\.com/r/[^/]+)"
)

# An address stops at Chinese text or punctuation, which follows it without a space.
BARE_URL = re.compile(
    r"(?:[hH][tT][tT][pP][sS]?[:：]//|(?<![\w./@-])(?=(?:www\.[a-z0-9-]+\.|(?:arxiv\.org|github\.com|doi\.org)/)\w))"
    r"[A-Za-z0-9](?:[A-Za-z0-9._~:/?#@!$&'+,;=%-]|\([A-Za-z0-9._,%-]{1,80}\))*",
    re.ASCII,
)
BARE_ID = re.compile(
    rf"arxiv(?:\s?(?:id|号|编号))?[\s:：./]{{0,3}}(?P<named>\d{{4}}\.\d{{4,5}}|{OLD_ARXIV_ID})(?:v\d+)?(?!\d)"
    rf"|(?<![\w.$¥€/=-])(?P<bare>\d\d(?:0[1-9]|1[0-2])\.\d{{5}})(?:v\d+)?(?![\w%]|\.\d)"
    r"|(?<![\w.])(?P<doi>10\.\d{4,9}/(?:[\w./:-]|\(\w{1,20}\)){1,200})"
    r"|(?<![\w./-])(?P<repo>[\w-]{1,39}/[\w.-]{1,100})#(?P<number>\d{1,7})\b",
    re.IGNORECASE | re.ASCII,
)
# Each opens with a literal, which `re` finds far faster than it tries BARE_ID.
ID_HINTS = tuple(re.compile(hint).search for hint in (r"\.\d{4}", r"/\d{7}", r"#(?<=[A-Za-z0-9]#)\d"))


class Mention(NamedTuple):
    """An address or an identity, and where it stands in a text."""

    value: str
    start: int
    end: int


@lru_cache(maxsize=16_384)
def clean_url(url: str) -> str | None:
    """The address without tracking or credentials; None unless it is http(s)."""
    url = url.strip().replace(" ", "%20")
    if len(url) > LONGEST_URL or not url.isprintable():
        return None
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    host = parts.netloc.rpartition("@")[2].lower()
    if parts.scheme not in ("http", "https") or not re.fullmatch(r"\w[\w.:-]*|\[[\da-f:]+\](?::\d+)?", host):
        return None
    query = "&".join(pair for pair in parts.query.split("&") if pair and not TRACKING.fullmatch(pair))
    return urlunsplit((parts.scheme, host, parts.path, query, parts.fragment))


@lru_cache(maxsize=16_384)
def key_of(url: str) -> str | None:
    """One identity for all the addresses of a thing; None unless the address is http(s)."""
    if (cleaned := clean_url(url)) is None:
        return None
    parts = urlsplit(cleaned)
    host = re.sub(r"^(?:www|old|m|mobile)\.(?=.+\.)|:(?:80|443)$", "", parts.netloc)
    host = HOST_ALIASES.get(host, host)
    page = host + unquote(parts.path).rstrip("/").lower()
    if found := ARXIV_PAGE.match(page):
        return f"arxiv:{found[1]}"
    if found := DOI_PAGE.fullmatch(page):
        return f"doi:{found[1].removesuffix('.pdf')}"
    if (found := GITHUB_PAGE.fullmatch(page)) and not found[1].startswith(GITHUB_OWN_PAGES):
        repo, number, tag = found.groups()
        return f"github:{repo}" + (f"#{number}" if number else f"@{tag}" if tag else "")
    if host == "youtu.be":
        return f"url:youtube.com/watch?v={parts.path.strip('/')}"
    if page in ("openreview.net/pdf", "openreview.net/forum"):
        page = "openreview.net/forum"
    query = "" if host == "x.com" else "&".join(sorted(parts.query.split("&")))
    route = f"#{parts.fragment}" if parts.fragment.startswith(("/", "!")) else ""
    return f"url:{page}" + (f"?{query}" if query else "") + route


def url_of(key: str) -> str | None:
    """The usual address of a paper, repository, issue or release. A plain page's key has lost its own."""
    kind, _, name = key.partition(":")
    if kind == "github":
        return "https://github.com/" + name.replace("#", "/issues/", 1).replace("@", "/releases/tag/", 1)
    return {"arxiv": f"https://arxiv.org/abs/{name}", "doi": f"https://doi.org/{name}"}.get(kind)


def repo_of(key: str) -> str | None:
    """`owner/repo` for the key of a repository, or of one of its issues or releases."""
    return re.split("[#@]", key[7:], maxsplit=1)[0] if key.startswith("github:") else None


def is_discussion(url: str) -> bool:
    """A forum thread, which is usually about another page."""
    return bool(DISCUSSION.match(key_of(url) or ""))


def is_index(url: str) -> bool:
    """A home, listing or navigation page, which stands for no one thing."""
    return bool(INDEX.fullmatch(key_of(url) or ""))


def urls_in(text: str) -> Iterator[Mention]:
    """The addresses written out in plain text, uncleaned."""
    if "/" not in text or not ("//" in text or "www." in text or ".org/" in text or ".com/" in text):
        return
    for found in BARE_URL.finditer(text):
        written = found[0].rstrip(".,;:!?'")
        url = written.replace("：", ":") if "//" in written[:8] else f"https://{written}"
        yield Mention(url, found.start(), found.start() + len(written))


def ids_in(text: str) -> Iterator[Mention]:
    """The keys of arXiv ids, DOIs and `owner/repo#12` written without a link."""
    dotted, slashed, numbered = ID_HINTS
    if not (dotted(text) or ("/" in text and (slashed(text) or numbered(text)))):
        return
    for found in BARE_ID.finditer(text):
        if paper := found["named"] or found["bare"]:
            yield Mention(f"arxiv:{paper.lower()}", *found.span())
        elif found["repo"]:
            yield Mention(f"github:{found['repo'].lower()}#{found['number']}", *found.span())
        elif key := key_of(f"https://doi.org/{found['doi'].rstrip('.:')}"):
            yield Mention(key, *found.span())


def keys_in(text: str) -> list[str]:
    """The identities of the addresses and bare ids in a text, in order, each once."""
    linked = [(found.start, key) for found in urls_in(text) if (key := key_of(found.value))]
    bare = [(found.start, found.value) for found in ids_in(text)]
    return list(dict.fromkeys(key for _, key in sorted(linked + bare)))
