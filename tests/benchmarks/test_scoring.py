import datetime as dt

import pytest

from benchmarks.quality.answer_key import as_listed, read_key
from benchmarks.quality.scoring import Share, score

NOTE = (
    """\
# Notes
**SwiftRun** cuts write amplification by 2.4× on 1,200 [nodes](https://example.org/nodes).
It needs more memory than the usual compaction does.
"""
    + "filler\n" * 20
)
KEY = """\
date	grade	lines	keys	name
2026-03-01	3	10-19	arxiv:2603.90001 example.org/swiftrun	SwiftRun
2026-03-01	3	20-29,40-49	example.org/release	A release
2026-03-01	2	-	example.org/fair	A fair pick
2026-03-02	1	-	example.org/minor	A minor post
2026-03-02	3	-	note:article.md	An article with no link
"""
SECTIONS = "date\tkey\theadings\n2026-03-01\tarxiv:2603.90001\t12,15\n2026-03-01\texample.org/release\t-\n"
PAPER, RELEASE, FAIR = (
    "https://arxiv.org/abs/2603.90001",
    "https://example.org/release",
    "https://example.org/fair",
)
QUOTE = {"text": "SwiftRun cuts write amplification by 2.4×", "path": "note.md", "lines": [2, 2]}


def told(url, line=None, **fields):
    section = {"line": line} if line else None
    sources = [{"path": "note.md", "lines": [1, 3]}]
    plain = {"title": "A story", "verdict": "new", "sources": sources, "points": [QUOTE]}
    return plain | {"url": url, "section": section} | fields


@pytest.fixture
def scored(tmp_path):
    """Scores one list of increments for each day."""
    files = {"note.md": NOTE, "article.md": "text\n" * 9, "key.tsv": KEY, "key-sections.tsv": SECTIONS}
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    key = read_key(tmp_path.glob("*.tsv"), ["github.com/example/"])

    def run(*days, status="thin"):
        briefs = {dt.date(2026, 3, n): {"status": status, "increments": day} for n, day in enumerate(days, 1)}
        return score(briefs, key, tmp_path)

    return run


@pytest.mark.parametrize(
    ("url", "listed"),
    [
        ("https://arxiv.org/pdf/2603.90001v2", "arxiv:2603.90001"),
        ("https://huggingface.co/papers/2603.90001", "arxiv:2603.90001"),
        ("http://WWW.Example.org/Post/?utm_source=feed#top", "example.org/post"),
        ("https://forum.example.org/item?id=7&ref=feed", "forum.example.org/item?id=7"),
        ("https://github.com/example/basalt/pull/7", "github.com/example/basalt/issues/7"),
        ("https://github.com/example/basalt.git", "github.com/example/basalt"),
    ],
)
def test_an_address_is_looked_up_as_keys_list_it(url, listed):
    assert as_listed(url) == listed


def test_picks_are_graded_by_their_main_links(scored):
    others = ["https://example.org/minor", "https://github.com/example/basalt/pull/7", "https://example.net/"]
    figures = scored([told(url, urls=[RELEASE]) for url in (PAPER, FAIR, *others)])
    assert (figures["picks"], figures["on_topic"], figures["worthy"]) == (5, Share(4, 5), Share(2, 5))
    assert (figures["top_recall"], figures["non_paper_recall"]) == (Share(1, 3), Share(0, 2))


def test_a_top_story_counts_on_any_day(scored):
    assert scored([], [told(RELEASE)])["non_paper_recall"] == Share(1, 2)


@pytest.mark.parametrize(("lines", "worthy"), [([1, 9], 1), ([1, 3], 0)])
def test_an_article_is_known_by_the_note_that_it_fills(scored, lines, worthy):
    assert scored([told(None, sources=[{"path": "article.md", "lines": lines}])])["worthy_picks"] == worthy


@pytest.mark.parametrize(
    ("days", "updates", "repeats"),
    [
        ([[told(PAPER)], [told("https://example.org/swiftrun")]], 0, 1),
        ([[told(PAPER)], [told(PAPER, verdict="update")]], 1, 0),
        ([[told(PAPER), told(PAPER, verdict="update")]], 0, 1),
        ([[told(None)], [told(None)]], 0, 1),
        ([[told(PAPER, bundled=[{"title": "Again", "url": PAPER}])]], 0, 1),
    ],
    ids=["new again by another link", "an update", "twice in a brief", "by its title", "bundled with itself"],
)
def test_a_story_told_again_is_no_second_pick(scored, days, updates, repeats):
    figures = scored(*days)
    assert (figures["picks"], figures["updates"], figures["repeats"]) == (1, updates, repeats)


def test_a_bundled_story_is_a_pick_filed_with_its_increment_and_needs_no_points(scored):
    figures = scored([told(FAIR, 45, bundled=[{"title": "A release", "url": RELEASE}])])
    assert (figures["worthy"], figures["placed"], figures["grounded"]) == ((2, 2), (1, 1), (1, 1))


@pytest.mark.parametrize(
    ("increment", "placed", "exact", "offered"),
    [
        (told(PAPER, 15), 1, 1, 1),
        (told(PAPER, 19), 1, 0, 0),
        (told(PAPER, 20, also=[{"line": 1}, {"line": 12}]), 0, 0, 1),
        (told(PAPER, 20, also=[{"line": 1}, {"line": 2}, {"line": 12}]), 0, 0, 0),
        (told(PAPER), 0, 0, 0),
        (told(RELEASE), 0, 1, 1),
    ],
    ids=["exact", "the chapter", "offered", "a third offer", "nowhere", "rightly nowhere"],
)
def test_placement_is_judged_by_chapter_and_by_heading(scored, increment, placed, exact, offered):
    figures = scored([increment, told(FAIR, 15)])
    assert (figures["placed"], figures["exact"], figures["offered"]) == (
        (placed, 1),
        (exact, 1),
        (offered, 1),
    )


@pytest.mark.parametrize(
    ("change", "grounded"),
    [
        ({"text": "SwiftRun cuts write amplification … on 1200 nodes."}, True),
        ({"text": "It writes 2.4 times less.", "by": "model"}, True),
        ({"text": "It writes 2.4 times less."}, False),
        ({"text": "It writes 3 times less.", "by": "editor"}, False),
        ({"text": "SwiftRun cuts write amplification by 2×"}, False),
        ({"text": "write amplification SwiftRun cuts"}, False),
        ({"text": "Sit us wit a lifi aton"}, False),
        ({"text": "SwiftRun"}, False),
        ({"lines": [3, 3]}, False),
        ({"lines": [2, 13]}, True),
        ({"lines": [2, 14]}, False),
        ({"lines": [1, 2]}, False),
        ({"path": "article.md"}, False),
    ],
)
def test_a_point_must_stand_in_a_few_lines_of_a_source(scored, change, grounded):
    increment = told(PAPER, sources=[{"path": "note.md", "lines": [2, 20]}], points=[QUOTE | change])
    assert scored([increment])["grounded"] == Share(grounded, 1)


def test_an_increment_with_no_point_is_one_failure(scored):
    assert scored([told(PAPER), told(FAIR, points=[])])["grounded"] == Share(1, 2)


@pytest.mark.parametrize(
    ("count", "status", "bad"),
    [(2, "thin", 0), (2, "ok", 1), (3, "thin", 1), (3, "ok", 0), (8, "ok", 0), (9, "ok", 1)],
)
def test_the_count_must_suit_the_bounds_and_the_status(scored, count, status, bad):
    increments = [told(f"https://example.net/{number}") for number in range(count)]
    assert scored(increments, status=status)["bad_count"] == bad
