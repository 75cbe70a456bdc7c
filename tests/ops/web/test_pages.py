import datetime as dt
import io
from xml.etree import ElementTree

import feedparser
import pytest

from e1brief.ops.example import LAST_DAY
from e1brief.ops.web.plot import plot, scale_for
from e1brief.pipeline.phrases import say
from e1brief.workers.clock import now
from e1brief.workers.days.replay import replay
from e1brief.workers.ledger import backlog, heartbeats, tables
from e1brief.workers.ledger.lag import lag_history, sample_lag
from e1brief.workers.roles.intake.scanner import Scanner
from e1brief.workers.roles.publishing.reissue import reissue
from e1brief.workers.workspace.settings import open_workspace
from tests.support.briefs import DAY, NOTE, a_brief, a_passed_over, a_point, an_increment
from tests.support.example import copy_example
from tests.support.pages import dom, press, texts
from tests.support.shelves import put, shelve
from tests.support.tonight import TOPIC, take

BRIEF = "/briefs/storage/2026-03-10"
CITED = "//li[@class='cited']"
TITLES = "//section[@class='increment']//h3"
POINT = "//div[@class='field-points']//a/@href"


def test_briefs_that_exist_only_as_files_are_listed_by_topic_and_day(client, root):
    for number in range(1, 35):
        shelve(root, a_brief(1, date=DAY - dt.timedelta(number)))
    assert texts(dom(client.get("/")), "//ol[@class='headlines']/li") == [
        i.title for i in a_brief().increments
    ]
    recent = dom(client.get("/briefs/storage"))
    earlier = dom(client.get(recent.xpath("//a[contains(@href, 'before')]/@href")[0]))
    assert texts(recent, "//h2") + texts(earlier, "//h2") == [str(DAY - dt.timedelta(n)) for n in range(35)]


def test_a_point_opens_its_note_and_an_increment_its_passage_at_the_cited_lines(client):
    page = dom(client.get(BRIEF))
    assert texts(dom(client.get(page.xpath(POINT)[0])), CITED) == ["note line 11"]
    assert "the document has “TierMerge”" in page.get_element_by_id("increment-1").text_content()
    passage = page.xpath("//a[contains(@href, 'lines=42-42')]/@href")[0]
    assert texts(dom(client.get(passage)), CITED) == ["document line 42"]


def test_a_long_note_in_another_encoding_and_with_an_odd_name_opens_a_page_at_a_time(client, root):
    path = "inbox/jay/读书 #1 100%?.md"
    (root / path).write_bytes("".join(f"第 {n} 行的内容\r\n" for n in range(1, 5001)).encode("utf-16"))
    shelve(root, a_brief(increments=[an_increment(points=[a_point("内容", 3000, path=path)])]))
    note = dom(client.get(dom(client.get(BRIEF)).xpath(POINT)[0]))
    assert texts(note, CITED) == ["第 3000 行的内容"]
    following = dom(client.get(note.xpath("//a[contains(., 'Later lines')]/@href")[0]))
    assert (note.xpath("//li/@id")[-1], following.xpath("//li/@id")[0]) == ("L3849", "L3850")


def test_the_funnel_adds_up_and_near_misses_give_their_reason(client):
    page = dom(client.get(BRIEF))
    assert texts(page, "//dl[@class='funnel']/div") == [
        "Notes 1",
        "Items 12",
        "Stories 5",
        "On topic 5",
        "Increments 3",
    ]
    assert texts(page, "//nav[@class='reasons']/a") == ["in the document 1", "near miss 1"]
    assert "Leftover1" in texts(page, "//*[@id='near-misses']//li[contains(., 'No room')]")[0]
    known = dom(client.get(page.xpath("//nav[@class='reasons']/a/@href")[0]))
    assert [title[:9] for title in texts(known, "//p[@class='title']")] == ["Leftover2"]


def test_markup_from_notes_stays_text_on_every_page_and_in_the_feed(client, root):
    text = '"><blink>x</blink> ]]> {{ 7 * 7 }} \x0b\x00\uffff'
    hostile = {"title": text, "url": "javascript:alert(1)", "key": text}
    put(root, NOTE, f"{text}\n" + "plain\n" * 500)
    told = an_increment(points=[a_point(text)], **hostile | {"key": "told"})
    shelve(
        root, a_brief(increments=[told], passed_over=[a_passed_over(1, "overflow", detail=text, **hostile)])
    )
    for path in (
        "/",
        "/briefs/storage",
        BRIEF,
        f"{BRIEF}/passed-over/overflow",
        f"{BRIEF}/source/{NOTE}",
        '/search?q="><blink>',
    ):
        page = dom(client.get(path))
        assert "<blink>x</blink> ]]> {{ 7 * 7 }}" in page.text_content()
        assert not page.xpath("//blink | //script | //a[starts-with(@href, 'javascript')]")
    feed = ElementTree.fromstring(client.get("/feeds/storage.atom").content)
    assert "&lt;blink&gt;" in feed.find(".//{*}content").text


def test_the_feed_has_one_entry_a_day_whatever_the_revision(client, root):
    def entries():
        feed = feedparser.parse(io.BytesIO(client.get("/feeds/storage.atom").content))
        assert (feed.version, feed.bozo) == ("atom10", False)
        return feed.entries

    [first] = entries()
    shelve(root, a_brief(4, revision=2), "-r2")
    shelve(root, a_brief(date=DAY + dt.timedelta(1)))
    newest, revised = entries()
    assert newest.id != revised.id == first.id
    assert revised.link == f"http://127.0.0.1:8731{BRIEF}"
    assert "Tier4" in revised.summary
    assert "Tail latency falls by 34%" in revised.content[0].value


def test_the_language_is_the_workspaces_until_the_reader_chooses(client):
    page = dom(client.get(BRIEF))
    client.get(page.find_class("language")[0].get("href"))
    assert "Summary" in texts(page, "//h2")
    assert {"状态摘要", "候补"} <= set(texts(dom(client.get(BRIEF)), "//h2"))


def test_a_day_that_was_never_published_is_previewed_without_writing_anything(tmp_path, open_page):
    client = open_page(copy_example(tmp_path))
    page = dom(client.get(f"/briefs/inference/{LAST_DAY}"))
    brief = next(replay(open_workspace(tmp_path), ["inference"], LAST_DAY, LAST_DAY)).brief
    assert texts(page, TITLES) == [increment.title for increment in brief.increments]
    assert all(texts(dom(client.get(link)), CITED) for link in set(page.xpath("//a[@class='cite']/@href")))
    assert not (tmp_path / ".e1brief").exists()


def test_a_published_brief_cites_its_files_as_they_stood(tmp_path, open_page):
    workspace = open_workspace(copy_example(tmp_path))
    reissue(workspace, next(replay(workspace, ["inference"], LAST_DAY, LAST_DAY)))
    client = open_page(tmp_path)
    page = dom(client.get(f"/briefs/inference/{LAST_DAY}"))
    links = [page.xpath(POINT)[0], page.xpath("//a[contains(@href, 'source/knowledge')]/@href")[0]]
    before = [texts(dom(client.get(link)), CITED) for link in links]
    for file in (*tmp_path.glob("inbox/*/*"), tmp_path / "knowledge" / "inference.md"):
        file.write_text("rewritten\n")
    assert all(before)
    assert [texts(dom(client.get(link)), CITED) for link in links] == before


@pytest.mark.parametrize("served", [False, True])
def test_pin_drop_and_undo_change_tonights_draft_at_once(site, tonight, open_page, served):
    def draft():
        with site.ledger.writing() as db:
            for role in (*backlog.ROLES, "watcher") if served else ():
                heartbeats.beat(db, role)
        return dom(client.get(f"/tonight/{TOPIC}"))

    tonight.drop()
    take(site)
    client = open_page(tonight.root)
    told = texts(draft(), TITLES)
    press(client, draft(), "//section[@class='increment']//button[@name='drop']")
    assert told[0] not in texts(draft(), TITLES)
    press(client, draft(), "//*[@id='corrections']//button")
    assert texts(draft(), TITLES) == told
    passed = dom(client.get(f"/briefs/{TOPIC}/{tonight.day}/passed-over/off_topic"))
    press(client, passed, "//button[@name='pin']")
    assert len(texts(draft(), "//section[@class='increment'][.//span[. = 'pinned']]")) == 1
    assert f"topic={TOPIC} date={tonight.day}" in (tonight.root / "corrections.txt").read_text(
        encoding="utf-8"
    )


def test_a_dead_letter_is_shown_and_retried(site, tonight, open_page):
    paths = tonight.drop(0, 1)
    Scanner().scan(site)
    with site.ledger.writing() as db:
        db.execute(
            tables.work.update().filter_by(task="read").values(state="dead", error="boom", ended=now())
        )
    client = open_page(tonight.root)
    page = dom(client.get("/operations"))
    listed = texts(page, "//*[@id='dead-letters']//p[@class='title']")
    assert sorted(listed) == paths
    press(client, page, "//*[@id='dead-letters']//li/button")
    status = client.get("/status.json").json()
    assert ([letter["path"] for letter in status["dead_letters"]], status["roles"]["jay"]["depth"]) == (
        listed[1:],
        1,
    )


def test_the_page_outlives_broken_settings_and_says_so(client, root):
    put(root, "e1brief.toml", "cutof = 1")
    assert client.get(BRIEF).status_code == 200
    assert "cutof" in texts(dom(client.get("/operations")), "//*[@id='health']//li")[0]


def test_with_a_damaged_ledger_the_page_says_so_and_still_shows_the_briefs_on_disk(client, root):
    put(root, ".e1brief/ledger.db", "not a database " * 100)
    assert "The ledger is down" in texts(dom(client.get("/operations")), "//*[@id='health']//li")[0]
    assert texts(dom(client.get(dom(client.get(BRIEF)).xpath(POINT)[0])), CITED) == ["note line 11"]
    assert texts(dom(client.get("/search?q=tier2")), "//h2/mark") == ["Tier2"]


def test_lag_is_sampled_once_a_step_and_kept_for_a_day(site, tonight):
    tonight.drop(0)
    Scanner().scan(site)
    start = dt.datetime.fromtimestamp((now().timestamp() // 60 + 1) * 60, dt.UTC)

    def jay(*seconds):
        for second in seconds:
            sample_lag(site.ledger, start + dt.timedelta(seconds=second))
        with site.ledger.reading() as db:
            return list(lag_history(db, start, 30)["jay"].values())

    first, second = jay(0, 15, 29, 30)
    assert second - first == pytest.approx(15, abs=0.11)
    assert len(jay(90_000)) == 1


def test_a_plot_rises_with_the_lag_and_leaves_a_gap_where_nobody_watched():
    drawn = plot({0: 0, 10: 30, 100: 60}, start=0, end=100, gap=20, top=scale_for(60))
    assert drawn.line == "M0.0,100.0L0.0,100.0L100.0,53.0M1000.0,6.0L1000.0,6.0"
    assert drawn.peak == 60


def test_reasons_are_shown_in_the_readers_language(root, client):
    why = say("en", "picking.adjacent_to", topic="networks")
    brief = a_brief(passed_over=[a_passed_over(1, "adjacent", detail=why)])
    shelve(root, brief)
    for address in ("", "/passed-over/adjacent"):
        page = client.get(f"/briefs/storage/{brief.date}{address}?lang=zh").text
        assert "更属于 networks" in page
        assert "belongs to" not in page
