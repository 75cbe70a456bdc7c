"""Which entries of a feed are different, and JSON Feed."""

import codecs
import json
import shutil

import pytest

from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.ledger.sources import entries
from tests.support.services import Scouted, ago, post, rss

LINK = "https://blog.example/changelog"
TEXT = "Compaction now stalls less, because it yields to writers between any two of its steps."
DATE = ago(1).isoformat()


@pytest.fixture
def blog(tmp_path, server):
    return Scouted(tmp_path, {"kind": "feed", "url": f"{server.url}/feed"})


@pytest.fixture
def poll(blog, server):
    def poll(*posts):
        server.routes["/feed"] = rss(*posts)
        [outcome] = blog.collect()
        assert outcome.error is None
        return outcome.entries

    return poll


def entry(title, text=None, *, link=LINK, guid=None, date=DATE):
    item = post(title, text=f"All about {title}." if text is None else text, link=link, date=date)
    return item.replace("</item>", f'<guid isPermaLink="false">{guid}</guid></item>') if guid else item


@pytest.mark.parametrize(
    "make",
    [
        lambda name: entry(name, link=f"{LINK}/{name}", guid="post"),
        lambda name: entry(name, "Read it on our site.", link=f"{LINK}/{name}", guid="post"),
        lambda name: entry(name, "", link=f"{LINK}/{name}", guid="post"),
        lambda name: entry(name, link=f"{LINK}#{name}"),
        entry,
    ],
    ids=["one guid", "one guid and text", "no text", "anchors", "one link"],
)
def test_entries_that_share_an_id_are_each_collected_once(blog, poll, make):
    alder, pipit, reef, tern = map(make, ("Alder", "Pipit", "Reef", "Tern"))
    assert [poll(alder, pipit, alder), poll(reef, alder, pipit), poll(reef), poll(tern, pipit)] == [
        2,
        1,
        0,
        1,
    ]
    assert "".join(note.read_text() for note in blog.notes()).count("## [") == 4


def test_a_feed_that_shows_one_entry_at_a_time_under_one_link_gives_each(poll):
    assert [poll(entry(name)) for name in ("Alder", "Pipit", "Alder")] == [1, 1, 0]


@pytest.mark.parametrize(
    "edited",
    [
        entry("Alder 2", TEXT, guid="1", link=f"{LINK}/moved"),
        entry("Alder", "Rewritten.", guid="1", date=ago(0).isoformat()),
        entry("Alder (updated)", f"{TEXT} Update: on NFS too.", guid="1"),
    ],
    ids=["title", "text", "both a little"],
)
def test_an_edited_entry_is_not_collected_again(poll, edited):
    other = entry("Pipit", guid="1")
    assert [poll(entry("Alder", TEXT, guid="1"), other), poll(edited, other)] == [2, 0]


def test_what_a_ledger_remembers_by_its_id_alone_is_not_collected_again(blog, poll):
    assert poll(entry("Alder"), entry("Pipit", guid="2")) == 2
    with open_ledger(blog.root) as ledger, ledger.writing() as db:
        assert db.execute(entries.delete().where(entries.c.source.like("% traits"))).rowcount
    shutil.rmtree(blog.root / "inbox")

    listed = entry("Reef", date=ago(-0.1).isoformat()), entry("Alder"), entry("Pipit, edited", guid="2")
    assert [poll(*listed), poll(entry("Tern"), *listed)] == [1, 1]
    assert blog.titles() == ["Reef", "Tern"]


def test_a_new_ledger_tells_entries_with_one_link_apart_by_their_titles(blog, poll):
    poll(entry("Alder"))
    shutil.rmtree(blog.root / ".e1brief")
    assert poll(entry("Pipit"), entry("Alder")) == 1


def json_feed(*items, **more):
    return {"version": "https://jsonfeed.org/version/1.1", "title": "Invented", "items": items, **more}


def test_a_json_feed_is_collected_like_any_other(blog, server):
    first = {"id": 1, "url": "/alder", "title": "Alder", "content_html": "<p>One &amp; two.</p><p>Three.</p>"}
    first |= {"date_published": DATE, "authors": [{"name": "A. One"}]}
    untitled = {"id": "2", "external_url": LINK, "content_text": "Pipit is out", "author": {"name": "B. Two"}}
    old = {"id": "3", "title": "Old", "content_text": "Old.", "date_modified": ago(99).isoformat()}
    server.routes = {
        "/feed": codecs.BOM_UTF8 + json.dumps(json_feed(first, next_url=f"{server.url}/older")).encode(),
        "/older": json_feed(untitled, old, next_url="https://elsewhere.invalid/"),
    }
    assert [blog.collect()[0][1::2] for _ in range(2)] == [(2, None), (0, None)]
    assert [(item.title, item.url) for item in blog.items()] == [
        ("Alder", f"{server.url}/alder"),
        ("Pipit is out", LINK),
    ]
    text = blog.notes()[0].read_text()
    assert all(part in text for part in ("- Authors: A. One", "two.\n\nThree.", "- Authors: B. Two"))


@pytest.mark.parametrize(
    ("body", "outcome"),
    [
        ({"message": "Sign in"}, (0, "the answer is cut off, or is not a feed")),
        ('{"version": "1", "items": [{"id"', (0, "the answer is cut off, or is not a feed")),
        (json_feed({"title": []}, {"id": "1", "title": "Alder"}), (1, "an entry has no usable `title`")),
    ],
)
def test_a_faulty_json_feed_is_named(blog, server, body, outcome):
    server.routes["/feed"] = body
    assert blog.collect()[0][1::2] == outcome


@pytest.mark.parametrize(("link", "count"), [("/older", 2), ("http://[broken", 1), ("//127.0.0.1:port/", 1)])
def test_a_next_link_may_be_relative_and_a_malformed_one_is_not_followed(tmp_path, server, link, count):
    new, older = (
        {"id": name, "title": name, "content_text": f"The {name} post."} for name in ("new", "older")
    )
    server.routes |= {"/feed": json_feed(new, next_url=link), "/older": json_feed(older)}
    [outcome] = Scouted(tmp_path, {"kind": "feed", "url": f"{server.url}/feed"}).collect()
    assert (outcome.entries, outcome.error) == (count, None)
