from xml.sax.saxutils import escape

from tests.support.services import ARTICLE_PAGE, ARTICLE_TEXT, Scouted, ago


def thread(number):
    return f"https://www.reddit.com/r/storage/comments/{number}/post/"


def entry(number, title, link, text="", *, pictured=False):
    content = (
        f'{text} &#32; submitted by &#32; <a href="https://www.reddit.com/user/one"> /u/one </a> <br/> '
        f'<span><a href="{escape(link)}">[link]</a></span> &#32; '
        f'<span><a href="{thread(number)}">[comments]</a></span>'
    )
    if pictured:
        content = f'<table><tr><td><img src="https://i.redd.it/a.png"/></td><td>{content}</td></tr></table>'
    return (
        f'<entry><author><name>/u/one</name></author><content type="html">{escape(content)}</content>'
        f'<id>t3_{number}</id><link href="{thread(number)}"/><published>{ago(0.1).isoformat()}</published>'
        f"<title>{title}</title></entry>"
    )


def test_a_link_post_is_the_page_that_it_shares_and_no_post_keeps_the_footer(tmp_path, server):
    posts = (
        entry(1, "Fewer stalls", f"{server.url}/article?id=1&lang=en", pictured=True),
        entry(2, "My setup", thread(2), '<div class="md"><p>Ours holds 2 TB in the page cache.</p></div>'),
        entry(3, "My rack", "https://i.redd.it/a.png", pictured=True),
    )
    feed = f'<feed xmlns="http://www.w3.org/2005/Atom"><title>Invented</title>{"".join(posts)}</feed>'
    server.routes |= {"/r/storage/top/.rss": feed, "/article": ARTICLE_PAGE}
    scouted = Scouted(
        tmp_path, {"kind": "feed", "url": f"{server.url}/r/storage/top/.rss"}, top="verify = true"
    )

    assert [(outcome.entries, outcome.error) for outcome in scouted.collect()] == [(3, None)]
    assert [item.url for item in scouted.items()] == [
        f"{server.url}/article?id=1&lang=en",
        thread(2),
        thread(3),
    ]
    note = scouted.notes()[0].read_text(encoding="utf-8")
    assert all(
        words in note for words in (ARTICLE_TEXT.strip(), "Ours holds 2 TB", f"- Discussion: [{thread(1)}]")
    )
    assert not any(words in note for words in ("submitted by", "comments\\]", "Status"))
