import pytest

from e1brief.pipeline.links.identity import clean_url, is_discussion, is_index, key_of, keys_in, url_of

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
    ],
}


@pytest.mark.parametrize(("key", "url"), [(key, url) for key, urls in KEYS.items() for url in urls])
def test_every_spelling_has_one_key(key, url):
    assert key_of(url) == key


@pytest.mark.parametrize("key", [key for key in KEYS if not key.startswith("url:")])
def test_a_key_leads_back_to_its_thing(key):
    assert key_of(url_of(key)) == key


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


def test_numbers_are_not_ids():
    assert keys_in("$2401.00001, 2413.00001, 2401.5 tok/s, v1.2401.00001, 1201.25000%") == []


def test_threads_and_listings_are_told_from_posts():
    assert is_discussion("https://news.ycombinator.com/item?id=1")
    assert is_index("https://acme.example/blog/")
    assert is_index("https://github.com/acme/store/releases")
    assert not is_discussion("https://acme.example/blog/post")
    assert not is_index("https://acme.example/blog/post")
    assert not is_index("https://acme.example/blog?id=7")
