import pytest

from e1brief.pipeline.links.identity import clean_url, current_key, key_of, keys_in, kind_of
from e1brief.pipeline.links.key import Key, numbered_apart
from e1brief.pipeline.links.sites import label_of, publisher_of
from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.stories.queries import answers_to
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.schemas.settings.cues import Cues
from e1brief.schemas.settings.rating import RatingSettings

KEYS = {
    "arxiv:2401.00001": [
        "http://arxiv.org/abs/2401.00001v2",
        "https://www.arxiv.org/pdf/2401.00001v1.pdf",
        "https://export.arxiv.org/abs/2401.00001?context=cs",
        "https://arxiv.org/html/2401.00001v3#S2",
        "https://ar5iv.labs.arxiv.org/html/2401.00001",
        "https://www.alphaxiv.org/overview/2401.00001",
        "https://huggingface.co/papers/2401.00001",
        "https://doi.org/10.48550/arXiv.2401.00001",
    ],
    "arxiv:hep-th/9901001": ["https://arxiv.org/abs/hep-th/9901001v2"],
    "doi:10.1145/123.456": [
        "https://dx.doi.org/10.1145/123.456",
        "https://dl.acm.org/doi/pdf/10.1145/123.456",
    ],
    "github:acme/store": [
        "https://github.com/Acme/Store.git",
        "https://github.com/acme/store/tree/main",
        "https://www.github.com/acme/store/?tab=readme-ov-file#usage",
    ],
    "github:acme/store#12": [
        "https://github.com/acme/store/pull/12/files",
        "https://github.com/acme/store/issues/12#issuecomment-1",
    ],
    "github:acme/store@v1.2": ["https://github.com/acme/store/releases/tag/v1.2"],
    "url:acme.example/post?id=7": [
        "HTTP://WWW.acme.example/post/?utm_source=feed&id=7&fbclid=x#top",
        "https://user:secret@acme.example:443/post?id=7",
        "https://www.google.com/url?q=https%3A%2F%2Facme.example%2Fpost%3Fid%3D7&sa=D",
        "https://www.google.co.uk/url?rct=j&url=https://acme.example/post%3Fid%3D7&ct=ga",
        "https://link.forum.example/?target=https%3A//acme.example/post%3Fid%3D7",
        "https://mail.example/CL0/https:%2F%2Facme.example%2Fpost%3Fid=7/1/0100",
        "https://a.example/out?u=https%3A%2F%2Fb.example%2Fl.php%3Fu%3Dhttps%253A%252F%252Facme.example%252Fpost%253Fid%253D7",
        "https://web.archive.org/web/20260101000000/https://www.acme.example/post?id=7",
    ],
    "url:youtube.com/watch?v=aB1": ["https://youtu.be/aB1?t=5", "https://m.youtube.com/watch?v=aB1"],
    "url:x.com/acme/status/1": ["https://mobile.twitter.com/Acme/status/1?lang=en"],
    "openreview:aB1": ["https://openreview.net/pdf?id=aB1", "https://openreview.net/forum?noteId=x&id=aB1"],
    "doi:10.1101/2026.09.01.000001": [
        "https://www.biorxiv.org/content/10.1101/2026.09.01.000001v2",
        "https://www.medrxiv.org/content/10.1101/2026.09.01.000001v1.full.pdf+html",
        "https://www.biorxiv.org/content/biorxiv/early/2026/09/03/2026.09.01.000001.full.pdf",
        "http://biorxiv.org/cgi/content/short/2026.09.01.000001v1?rss=1",
    ],
    "doi:10.64898/2026.09.01.26300001": [
        "https://medrxiv.org/content/10.64898/2026.09.01.26300001v3.full-text"
    ],
    "doi:10.1038/s41586-026-00001-x": ["https://www.nature.com/articles/s41586-026-00001-x.pdf"],
    "doi:10.1371/journal.pone.01": ["https://journals.plos.org/plosone/article?id=10.1371/journal.pone.01"],
    "pmid:41000001": [
        "https://pubmed.ncbi.nlm.nih.gov/41000001/?fc=1",
        "https://europepmc.org/article/MED/41000001",
    ],
    "pmc:900001": ["https://www.ncbi.nlm.nih.gov/pmc/articles/PMC900001/pdf/a.pdf"],
    "acl:2026.acl-long.1": [
        "https://aclanthology.org/2026.acl-long.1v2.pdf",
        "https://doi.org/10.18653/v1/2026.acl-long.1",
    ],
    "acl:P19-1001": ["https://www.aclweb.org/anthology/P19-1001/"],
    "cve:2026-99001": [
        "https://nvd.nist.gov/vuln/detail/CVE-2026-99001",
        "https://cve.mitre.org/cgi-bin/cvename.cgi?name=CVE-2026-99001",
    ],
}


@pytest.mark.parametrize(("key", "url"), [(key, url) for key, urls in KEYS.items() for url in urls])
def test_every_spelling_has_one_key(key, url):
    assert key_of(url) == key


@pytest.mark.parametrize("key", [key for key in KEYS if not key.startswith("url:")])
def test_a_key_leads_back_to_its_thing(key):
    assert key_of(Key(key).url) == key


@pytest.mark.parametrize(
    "url",
    ["javascript:alert(1)", "ftp://a.example/b", "/path", "http://[", "https://", "https://a\n.example"],
)
def test_only_web_addresses_are_links(url):
    assert clean_url(url) is None
    assert key_of(url) is None


def test_a_clean_address_keeps_its_case_and_loses_tracking_and_credentials():
    assert clean_url("https://u:p@Acme.example/Post?utm_medium=x&v=aB") == "https://acme.example/Post?v=aB"


def test_bare_ids_and_addresses_are_found_in_order():
    text = "见arXiv：2401.00001v2、https://acme.example/a_(b)。"
    text += "另有 2402.00002，doi:10.1145/123.456. acme/store#12"
    assert keys_in(text) == [
        "arxiv:2401.00001",
        "url:acme.example/a_(b)",
        "arxiv:2402.00002",
        "doi:10.1145/123.456",
        "github:acme/store#12",
    ]


@pytest.mark.parametrize(
    "url",
    [
        "https://forum.example/submit?url=https://acme.example/post",
        "https://find.example/search?q=https://acme.example/post",
        "https://news.example/story?id=7&from=https://acme.example/post",
        "https://news.example/story?u=ann",
    ],
)
def test_a_page_that_only_holds_an_address_is_no_redirect(url):
    assert clean_url(url) == url


@pytest.mark.parametrize(
    ("stored", "current"),
    [
        ("url:openreview.net/forum?id=aB1", "openreview:aB1"),
        ("url:biorxiv.org/content/10.1101/2026.09.01.000001v2", "doi:10.1101/2026.09.01.000001"),
        ("url:aclanthology.org/p19-1001.pdf", "acl:P19-1001"),
        ("doi:10.18653/v1/2026.acl-long.1", "acl:2026.acl-long.1"),
        ("url:cve.org/cverecord?id=CVE-2026-99001", "cve:2026-99001"),
        ("url:google.com/url?ct=ga&url=https://acme.example/post", "url:acme.example/post"),
        *(
            (key, key)
            for key in ("url:acme.example/100% sure", "url:a.example/#/b", "text:0a1b", "arxiv:2413.1")
        ),
    ],
)
def test_a_key_that_an_earlier_version_stored_still_names_its_thing(stored, current):
    assert current_key(stored) == current
    assert answers_to(stored, "", [current])
    assert answers_to(current, "", [stored])


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("- **CVE-2026-99001**: a path traversal in AlderServe", ("cve:2026-99001",)),
        ("## CVE-2026-99001: a path traversal\nhttps://a.example/p", ("url:a.example/p", "cve:2026-99001")),
        (
            "## A week of patches\nAlderServe mends CVE-2026-99001 and more. https://a.example/p",
            ("url:a.example/p",),
        ),
    ],
)
def test_a_cve_id_is_an_items_key_only_where_it_opens_the_item(text, keys):
    assert [item.keys for item in read_note(text.encode(), NO_CUES).items] == [keys]


def test_numbers_are_not_ids():
    assert keys_in("$2401.00001, 2413.00001, 2401.5 tok/s, v1.2401.00001, 1201.25000%") == []


@pytest.mark.parametrize(
    ("address", "kind", "label"),
    [
        ("huggingface.co/papers/2401.00001", "paper", "arXiv:2401.00001"),
        ("dl.acm.org/doi/10.1145/123.456", "paper", "dl.acm.org"),
        ("openreview.net/pdf?id=aB1", "paper", "openreview.net"),
        ("aclanthology.org/2024.acl-long.1/", "paper", "ACL:2024.acl-long.1"),
        ("proceedings.mlr.press/v300/ann26a.html", "paper", "proceedings.mlr.press"),
        ("aclanthology.org/people/ann", "page", "aclanthology.org"),
        ("github.com/acme/store", "repository", "acme/store"),
        ("github.com/acme/store/pull/12", "ticket", "store#12"),
        ("github.com/acme/store/releases/tag/@acme/cli@1.2", "release", "store@@acme/cli@1.2"),
        ("github.com/acme/store/releases", "index", "github.com"),
        ("github.com/topics/tides", "index", "github.com"),
        ("news.ycombinator.com/item?id=1", "thread", "news.ycombinator.com"),
        ("www.acme.example/blog/", "index", "acme.example"),
        ("acme.example/", "index", "acme.example"),
        ("acme.example/zh", "index", "acme.example"),
        ("acme.example/pt-br/", "index", "acme.example"),
        ("acme.example/lv/news", "index", "acme.example"),
        ("acme.example/js", "page", "acme.example"),
        ("acme.example/blog/post", "page", "acme.example"),
        ("acme.example/blog?id=7", "page", "acme.example"),
    ],
)
def test_a_link_has_one_kind_and_a_label(address, kind, label):
    assert (kind_of(f"https://{address}", NO_CUES), label_of(f"https://{address}")) == (kind, label)


def test_users_name_the_paper_sites_and_forums_of_their_field():
    cues = Cues(site_paper=("brewing.example/articles",), site_thread=("talk.example/t/*",))
    assert kind_of("https://www.brewing.example/articles/7", cues) == "paper"
    assert kind_of("https://brewing.example/shop/7", cues) == "page"
    note = b"## Cold mashing saves power\n\nSource: https://talk.example/t/1 https://a.example/mash\n"
    assert read_note(note, NO_CUES).items[0].url == "https://talk.example/t/1"
    assert read_note(note, cues).items[0].url == "https://a.example/mash"


def test_a_stored_key_gives_its_parts():
    release, ticket = Key("github:acme/store@v1.2"), Key("github:acme/store#12")
    assert (release.project, release.project_name, release.tag) == ("github:acme/store", "store", "v1.2")
    assert (release.ticket("12"), ticket.number, ticket.tag, ticket.arxiv) == (ticket, "12", "", "")
    assert (Key("text:0a1b").kind, Key("text:0a1b").url) == ("unlinked", None)


def test_only_numbers_of_one_series_keep_things_apart():
    assert numbered_apart(["arxiv:2401.00001"], ["arxiv:2401.00002"])
    assert not numbered_apart(["arxiv:2401.00001"], ["doi:10.1145/1", "url:openreview.net/forum?id=a"])
    assert not numbered_apart(["github:acme/store#1"], ["github:acme/store@v1"])


@pytest.mark.parametrize(
    ("address", "publisher"),
    [
        ("www.riken.go.jp/a", "riken"),
        ("global.jaxa.go.jp/a", "jaxa"),
        ("news.acme.co.uk/a", "acme"),
        ("acme.github.io/a", "acme"),
        ("acme.substack.com/p/a", "acme"),
        ("github.com/acme-ai/store", "acme"),
        ("blog.acme.example/a", "acme"),
        ("huggingface.co/papers/2401.00001", "arxiv"),
        ("192.0.2.7:8000/a", "192.0.2.7"),
    ],
)
def test_the_publisher_is_the_name_before_the_public_suffix(address, publisher):
    assert publisher_of(f"https://{address}", RatingSettings()) == publisher


@pytest.mark.parametrize(
    ("address", "query", "is_kept"),
    [
        ("pubmed.ncbi.nlm.nih.gov/41000001/", "?fc=20260301&ff=1772000000&v=2.18.0", False),
        ("arxiv.org/abs/2401.00001", "?context=cs", False),
        ("openreview.net/forum", "?id=aB1", True),
        ("dl.acm.org/doi/10.1145/123.456", "?access=aB1", True),
        ("github.com/acme/store", "?tab=license", True),
        ("acme.example/watch", "?v=2", True),
    ],
)
def test_only_a_papers_usual_address_loses_its_whole_query(address, query, is_kept):
    assert clean_url(f"https://{address}{query}") == f"https://{address}{query * is_kept}"
