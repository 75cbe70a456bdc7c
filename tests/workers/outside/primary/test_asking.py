import datetime as dt
import threading

import pytest

from e1brief.pipeline.evidence.rubric import rate
from e1brief.schemas.settings import Settings
from e1brief.schemas.stories import Candidate
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.outside import primary as verify
from tests.support.briefs import an_increment
from tests.support.services import BLOCK_PAGE, Answer, Scouted, Server, result, results
from tests.support.tellings import story, telling

PROSE = "".join(
    f"<p>In trial {n} the store was loaded for a day, and compaction never stalled.</p>" for n in range(9)
)


def page(article, around=""):
    return (
        f"<html><head><title>A post</title></head><body><nav><a href='/'>Save 99% today</a></nav>"
        f"<article>{article}</article>{around}</body></html>"
    )


@pytest.fixture
def ask(tmp_path, server):

    def ask(*urls, seconds=60, top="verify = true", how=verify.verify_shortlist):
        source = {"kind": "arxiv", "url": server.url.replace("//", "//user:pw@") + "/rss/cs.DB"}
        shortlist = [Candidate(story=story(telling(url=url)), increment=an_increment()) for url in urls]
        with open_ledger(tmp_path) as ledger:
            settings = Scouted(tmp_path, source, top=top).settings
            return list(how(shortlist, settings, ledger, seconds).values())

    return ask


def papers(*numbers):
    return [f"https://arxiv.org/abs/{number}" for number in numbers]


def test_nobody_is_asked_unless_verify_is_on(ask, server):
    assert (ask(*papers("2603.00001"), top=""), server.requests) == ([], [])


def test_a_paper_is_read_in_full_where_arxiv_has_it_as_a_page(ask, server):
    server.routes["/api/query"] = results(result("2603.00001", "Quokka"), result("2603.00002", "Numbat"))
    server.routes["/html/2603.00001"] = page(PROSE)
    full, other = ask(*papers("2603.00001", "2603.00002"), how=verify.verify_in_full)
    assert (full.outcome, full.title, other.outcome) == ("full", "Quokka", "abstract")
    assert "In trial 8 the store was loaded" in full.text


def test_papers_are_looked_up_together_and_once(ask, server):
    comment = "Accepted at FAST 2026. Code: https://github.com/acme/store."
    server.routes["/api/query"] = results(result("2603.00001", "Quokka", comment=comment))
    urls = papers("2603.00001", "2603.00002", "2613.00003")

    real, unknown, malformed = answers = ask(*urls)

    assert (real.outcome, real.title, real.authors) == ("abstract", "Quokka", ("A. One", "B. Two"))
    assert (real.venue, real.code_url, real.withdrawn) == (
        "FAST 2026",
        "https://github.com/acme/store",
        False,
    )
    assert unknown.outcome == malformed.outcome == "missing"
    assert ask(*urls) == answers
    assert [request.query["id_list"] for request in server.requests] == ["2603.00001,2603.00002"]


@pytest.mark.parametrize(
    ("comment", "withdrawn", "venue"),
    [
        ("This paper has been withdrawn by the authors due to an error", True, None),
        ("Withdrawn: the proof is wrong", True, None),
        ("We are withdrawing this manuscript", True, None),
        ("An earlier version was withdrawn; this one is corrected", False, None),
        ("Submitted to FAST 2026", False, None),
        ("12 pages. Accepted to the Journal of Storage", False, "Journal of Storage"),
    ],
)
def test_the_authors_comment_is_understood(ask, server, comment, withdrawn, venue):
    server.routes["/api/query"] = results(result("2603.00001", comment=comment))
    [answer] = ask(*papers("2603.00001"))
    assert (answer.withdrawn, answer.venue) == (withdrawn, venue)


@pytest.mark.parametrize(
    "answer", [Answer("", 429), BLOCK_PAGE, results(total=1), results(result("2603.09999"))]
)
def test_a_failing_api_makes_no_paper_missing_and_is_asked_again(ask, server, answer):
    server.routes["/api/query"] = answer
    assert ask(*papers("2603.00001"))[0].outcome == "unreachable"
    server.routes["/api/query"] = results(result("2603.00001"))
    assert ask(*papers("2603.00001"))[0].outcome == "abstract"


@pytest.mark.parametrize(
    ("number", "today", "outcome"),
    [
        ("2603.00002", "2026-03-10", "unreachable"),
        ("2603.00002", "2026-04-03", "unreachable"),
        ("2603.00002", "2026-04-20", "missing"),
        ("2605.00002", "2026-03-10", "missing"),
        ("2603.0002", "2026-03-10", "missing"),
        ("hep-th/9901001", "2026-03-10", "missing"),
    ],
)
def test_a_paper_that_the_api_lacks_is_missing_unless_it_may_be_new(
    ask, server, monkeypatch, number, today, outcome
):
    monkeypatch.setattr(verify.papers, "now", lambda: dt.datetime.fromisoformat(f"{today}T12:00Z"))
    server.routes["/api/query"] = results()
    assert ask(*papers(number))[0].outcome == outcome


def test_a_paper_just_announced_keeps_its_stars_and_is_asked_for_again(ask, server, monkeypatch):
    monkeypatch.setattr(verify.papers, "now", lambda: dt.datetime(2026, 3, 10, tzinfo=dt.UTC))
    server.routes["/api/query"] = results()
    [url] = papers("2603.00002")
    paper = story(telling(url=url))
    assert rate(paper, Settings(), ask(url)[0]) == rate(paper, Settings())
    server.routes["/api/query"] = results(result("2603.00002"))
    assert ask(url)[0].outcome == "abstract"


def test_the_api_leaves_out_an_unknown_id_and_knows_old_style_ones(ask, server):
    server.routes["/api/query"] = results(result("1707.90002"))
    assert [one.outcome for one in ask(*papers("1608.90001", "1707.90002"))] == ["missing", "abstract"]
    server.routes["/api/query"] = results(result("quant-ph/0201999"))
    assert ask(*papers("quant-ph/0201999v1"))[0].outcome == "abstract"


def test_an_answer_that_is_cut_short_still_tells_of_an_old_style_paper(ask, server):
    server.routes["/api/query"] = results(result("math/0309136", "Knots"), total=2)
    answers = ask(*papers("math.GT/0309136", "2601.00002"))
    assert [answer.outcome for answer in answers] == ["abstract", "unreachable"]


def test_a_pages_main_text_is_read_without_credentials(ask, server):
    html = page(PROSE + "<p>写入延迟下降了 37%，吞吐没有变化。</p>").encode("gbk")
    server.routes["/post"] = Answer(html, 200, {"Content-Type": "text/html; charset=gb2312"})
    [answer] = ask(f"{server.url}/post")

    assert answer.outcome == "full"
    assert "下降了 37%" in answer.text
    assert "99%" not in answer.text
    assert "Authorization" not in server.requests[0].headers


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        (Answer("", 403), "blocked"),
        (Answer("", 521), "blocked"),
        (BLOCK_PAGE, "blocked"),
        (page(PROSE, "<div class='paywall'>This post is for paid subscribers</div>"), "blocked"),
        (page(PROSE, '<script>{"isAccessibleForFree": false}</script>'), "blocked"),
        (page(PROSE + PROSE.replace("trial", "run") + "<p>The disk said access denied.</p>"), "full"),
        (page(PROSE, '<meta name="citation_title" content="A paper">'), "abstract"),
        (page("<p>Loading the application, please wait a little.</p>"), "abstract"),
        (Answer("", 404), "missing"),
        (Answer("", 500), "unreachable"),
        (Answer("%PDF", 200, {"Content-Type": "application/pdf"}), "unreachable"),
        ("<div>" * 100_000, "unreachable"),
        ("x" * 4_000_001, "unreachable"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_how_much_of_a_page_was_read(ask, server, answer, outcome):
    server.routes["/post"] = answer
    assert ask(f"{server.url}/post")[0].outcome == outcome


def test_a_server_that_nobody_configured_is_reached_neither_directly_nor_by_a_redirect(ask, server):
    with Server() as private:
        server.routes["/post"] = Answer("", 302, {"Location": f"{private.url}/inner"})
        answers = ask(f"{private.url}/inner", f"{server.url}/post")

    assert [answer.detail for answer in answers] == ["refused: not a public address"] * 2
    assert private.requests == []


def test_a_server_that_never_answers_is_left_behind_at_the_deadline(ask, server):
    released = threading.Event()
    server.routes["/post"] = lambda request: released.wait(120) and page(PROSE)
    try:
        assert ask(f"{server.url}/post", seconds=0.5)[0].outcome == "unreachable"
    finally:
        released.set()
