from e1brief.workers.outside.sources import articles
from tests.support.services import ARTICLE_PAGE, ARTICLE_TEXT, BLOCK_PAGE, Answer, Scouted, Server, post, rss


def collected(tmp_path, server, *posts, top="verify = true"):
    server.routes["/feed"] = rss(*posts)
    scouted = Scouted(tmp_path, {"kind": "feed", "url": f"{server.url}/feed"}, top=top)
    assert [outcome.error for outcome in scouted.collect() + scouted.collect()] == [None, None]
    (note,) = scouted.notes()
    return note.read_text(encoding="utf-8")


def test_only_a_new_post_without_text_gets_that_of_its_page(tmp_path, server):
    server.routes["/bare"] = ARTICLE_PAGE
    bare = post("Fewer stalls", text="Comments", link=f"{server.url}/bare")
    note = collected(tmp_path, server, bare, post("Whole", link=f"{server.url}/whole"))
    assert f"\n\n{ARTICLE_TEXT.strip()}\n" in note
    assert (note.count("Fewer stalls"), "pricing" in note) == (1, False)
    assert server.paths() == ["/feed", "/bare", "/feed"]


def test_without_verify_no_page_is_fetched(tmp_path, server):
    collected(tmp_path, server, post("Fewer stalls", text="", link=f"{server.url}/bare"), top="")
    assert set(server.paths()) == {"/feed"}


def test_a_post_whose_page_is_not_read_is_kept_and_says_why(tmp_path, server, monkeypatch):
    monkeypatch.setattr(articles, "MOST_IN_A_POLL", 4)
    with Server() as private:
        server.routes |= {"/wall": BLOCK_PAGE, "/away": Answer("", 302, {"Location": private.url})}
        links = [private.url, *(f"{server.url}/{path}" for path in ("away", "gone", "wall", "last"))]
        note = collected(
            tmp_path, server, *(post(f"Post {n}", text="", link=one) for n, one in enumerate(links))
        )
        assert private.requests == []
    causes = ["not a public address", "not a public address", "404", "a block page", "4 pages at most"]
    statuses = [line for line in note.splitlines() if line.startswith("- Status: snippet only")]
    assert [cause in status for cause, status in zip(causes, statuses, strict=True)] == [True] * 5


def test_a_page_that_only_asks_for_scripts_was_not_read(tmp_path, server):
    notice = "<noscript>You need to enable JavaScript to run this app.</noscript>"
    bodies = {"/app": "<div id=root></div>", "/post": f"<article><p>{ARTICLE_TEXT}</p></article>"}
    for path, body in bodies.items():
        html = f"<html><body>{notice}{body}</body></html>"
        server.routes[path] = Answer(html, 200, {"Content-Type": "text/html"})
    note = collected(tmp_path, server, *(post(path, text="", link=server.url + path) for path in bodies))
    [status] = [line for line in note.splitlines() if line.startswith("- Status")]
    assert status.endswith("the page was not read (the page shows its text only with JavaScript)")
    assert ARTICLE_TEXT.strip() in note
    assert "You need to" not in note
