import datetime as dt
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from e1brief.pipeline.notes.times import note_time
from e1brief.pipeline.windows import cutoff_on, day_of, sliding_window
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.ledger.sources import SourceState, known_entries
from e1brief.workers.outside.sources import feed_parser, poller
from e1brief.workers.outside.sources.collect import collect_due
from e1brief.workers.outside.sources.reports import source_health, source_reports
from e1brief.workers.outside.sources.source import configured_sources
from tests.support.services import BLOCK_PAGE, Answer, Scouted, ago, post, rss


@pytest.fixture
def blog(tmp_path, server):
    server.routes["/feed"] = rss(post("First post"), post("Old post", 5), post("Ancient post", 400))
    return Scouted(tmp_path, {"kind": "feed", "url": f"{server.url}/feed"})


def test_a_first_poll_takes_a_recent_stretch_and_later_ones_only_what_is_new(blog, server):
    blog.collect()
    blog.collect()
    assert (blog.titles(), len(blog.notes())) == (["First post"], 1)

    server.routes["/feed"] = rss(post("Backdated post", 6), post("First post"), post("Old post", 5))
    blog.collect()
    assert (blog.titles(), len(blog.notes())) == (["First post", "Backdated post"], 2)


def test_an_undated_archive_is_not_news(blog, server):
    server.routes["/feed"] = rss(*(post(f"Post {number}", date="") for number in range(30)))
    assert [blog.collect()[0].entries for _ in range(2)] == [10, 0]


def test_changed_tracking_does_not_make_an_entry_new(blog, server):
    for campaign in ("a", "b"):
        server.routes["/feed"] = rss(post("Tracked", link=f"https://blog.example/p?utm_source={campaign}"))
        blog.collect()
    assert [item.url for item in blog.items()] == ["https://blog.example/p"]


def test_validators_go_back_verbatim_and_304_is_quiet(blog, server):
    validators = {"ETag": 'W/"abc"', "Last-Modified": "Tue, 10 Mar 2026 08:00:00 GMT"}
    server.routes["/feed"] = lambda request: (
        Answer(status=304) if "If-None-Match" in request.headers else Answer(rss(post("A")), 200, validators)
    )
    outcomes = [blog.collect()[0] for _ in range(3)]

    assert [(outcome.entries, outcome.error) for outcome in outcomes] == [(1, None), (0, None), (0, None)]
    sent = server.requests[-1].headers
    assert (sent["If-None-Match"], sent["If-Modified-Since"]) == tuple(validators.values())
    assert sent["User-Agent"].startswith("e1brief/")


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (Answer("slow down", 429), "HTTP 429 Too Many Requests"),
        (Answer("", 521), "HTTP 521"),
        (Answer(BLOCK_PAGE), "a web page instead of a feed"),
        (Answer(""), "an empty answer"),
        (Answer(bytes(range(256))), "not a feed"),
        (Answer("/etc/hostname"), "not a feed"),
        (Answer(rss(post("One"), post("Two"))[:-45]), "the feed is cut off"),
        (Answer(rss(post("One")), 200, {"Content-Length": 9999}), "cut off"),
        (Answer(f'<!DOCTYPE rss [<!ENTITY a "{"a" * 999}">]><rss>{"&a;" * 999}</rss>'), "XML entities"),
        (Answer(rss(f"<item>{'<category>a</category>' * 501}</item>")), "more than 500 categories"),
    ],
)
def test_a_failure_is_named_loses_nothing_and_stops_no_other_source(tmp_path, server, answer, error):
    secret = server.url.replace("//", "//user:hunter2@") + "/bad?token=hunter2"
    scouted = Scouted(
        tmp_path, {"kind": "feed", "url": secret}, {"kind": "feed", "url": f"{server.url}/good"}
    )
    tagged = answer._replace(headers={"ETag": '"bad"', **(answer.headers or {})})
    server.routes = {"/bad": tagged, "/good": rss(post("Good"))}

    bad, good = scouted.collect()
    assert error in bad.error
    assert (bad.name, bad.entries, good.entries) == (f"{server.url}/bad", 0, 1)

    server.routes["/bad"] = rss(post("One"), post("Two"))
    scouted.collect()
    assert sorted(scouted.titles()) == ["Good", "One", "Two"]
    assert not any("If-None-Match" in request.headers for request in server.requests)
    assert not any(b"hunter2" in file.read_bytes() for file in tmp_path.glob("*/**/*") if file.is_file())


def test_a_large_feed_is_read_alike_but_only_for_so_long(blog, server, monkeypatch):
    server.routes["/feed"] = rss(*(post(f"Q and A {n}", text="word " * 100) for n in range(500))).replace(
        " and ", " & "
    )
    with monkeypatch.context() as patch:
        patch.setattr(feed_parser, "PARSE_SECONDS", 0.001)
        assert blog.collect()[0].error == "the feed could not be read within 0.001 s"
    assert blog.collect()[0].error is None
    assert blog.titles() == [f"Q & A {n}" for n in range(500)]


def test_entries_that_are_no_longer_listed_are_forgotten_but_never_written_again(blog, server, monkeypatch):
    def poll_after(days, *posts):
        monkeypatch.setattr(poller, "now", lambda: ago(-days))
        server.routes["/feed"] = rss(*posts)
        assert blog.collect()[0].error is None
        with open_ledger(blog.root) as ledger, ledger.reading() as db:
            return len(known_entries(db, configured_sources(blog.settings)[0].id))

    first, undated = post("First post"), post("Undated", date="")
    assert poll_after(0, first, undated) == 2
    assert poll_after(300) == 2
    assert poll_after(400, undated, post("Later", -400)) == 2
    poll_after(401, first, undated)
    assert blog.titles() == ["First post", "Undated", "Later"]


def test_a_stray_ampersand_is_no_failure(blog, server):
    server.routes["/feed"] = rss(post("Q and A").replace(" and ", " & "))
    assert (blog.collect()[0].error, blog.titles()) == (None, ["Q & A"])


@pytest.mark.parametrize(
    "body",
    [
        rss(post("Hi")).replace("Hi<", "Hi&#55357;&#xDE00;&#99999999999;<"),
        rss(post("Hi")).replace("utf-8", "utf-16").encode("utf-16"),
        "\n" * 1_000_000 + rss(post("Hi")),
        rss(post("Hi")).replace("</item>", f"<author>{'a.' * 500_000}</author></item>"),
    ],
    ids=["surrogates", "utf-16", "blank lines", "endless author"],
)
def test_what_trips_feedparser_up_is_read(blog, server, body):
    server.routes["/feed"] = body
    assert (blog.collect()[0].error, blog.titles()) == (None, ["Hi"])


KILLED = """
import os, sys
from e1brief.ops.cli.main import main
from e1brief.workers.outside.sources import note_files
from e1brief.workers.outside.sources import poller
for module in (note_files, poller):
    if hasattr(module, sys.argv[1]):
        setattr(module, sys.argv[1], lambda *_: os.kill(os.getpid(), 9))
sys.argv[1] = "collect"
main()
"""


@pytest.mark.slow
@pytest.mark.parametrize("killed_at", ["owe_notes", "write_new", "mark_note_written"])
def test_a_kill_between_fetching_and_writing_neither_loses_nor_doubles(blog, killed_at):
    assert subprocess.run([sys.executable, "-c", KILLED, killed_at, blog.root], check=False).returncode == -9
    with open_ledger(blog.root) as ledger:
        collect_due(blog.workspace, ledger)
    assert blog.titles() == ["First post"]
    blog.collect()
    assert blog.titles() == ["First post"]


def test_an_inbox_that_cannot_be_written_keeps_the_note_for_later(blog, server):
    (blog.root / "inbox").write_text("in the way")
    assert blog.collect()[0].error.startswith("cannot write into inbox/jay")

    (blog.root / "inbox").unlink()
    server.routes["/feed"] = rss()
    assert (blog.collect()[0].error, blog.titles()) == (None, ["First post"])


def test_workers_polling_at_once_write_each_entry_once(blog):
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(lambda _: blog.collect()[0].entries, range(4))) == 1
    assert blog.titles() == ["First post"]


def test_a_new_ledger_does_not_repeat_the_notes_in_the_inbox(blog):
    blog.collect()
    shutil.rmtree(blog.root / ".e1brief")
    blog.collect()
    assert blog.titles() == ["First post"]


def day_of_note(scouted):
    [note] = scouted.notes()
    time, _ = note_time(note.name, None, scouted.settings, first_seen=None, modified=ago(99))
    return day_of(time, scouted.settings)


@pytest.mark.parametrize(("seconds", "day"), [(-0.5, 10), (0.5, 11), (20, 11)])
def test_a_note_lands_on_its_own_side_of_the_cutoff(tmp_path, server, monkeypatch, seconds, day):
    server.routes["/feed"] = rss(post("A", date=""))
    top = 'timezone = "Asia/Shanghai"\ncutoff = "22:00:20"'
    scouted = Scouted(tmp_path, {"kind": "feed", "url": f"{server.url}/feed"}, top=top)
    moment = cutoff_on(dt.date(2026, 3, 10), scouted.settings) + dt.timedelta(seconds=seconds)
    monkeypatch.setattr(poller, "now", lambda: moment)
    scouted.collect()

    assert day_of_note(scouted) == dt.date(2026, 3, day)


@pytest.mark.parametrize("trial_polls", [0, 2])
def test_collecting_for_a_first_brief_that_is_due_lands_in_that_brief(blog, trial_polls):
    for _ in range(trial_polls):
        blog.collect()
    closed = day_of(ago(1), blog.settings)
    blog.collect(closing=cutoff_on(closed, blog.settings))
    with open_ledger(blog.root) as ledger:
        [report] = source_reports(blog.settings, ledger, sliding_window(closed, blog.settings))

    assert (day_of_note(blog), report.status, report.entries) == (closed, "ok", 1)


def test_reports_tell_quiet_from_failed_and_from_never_polled(tmp_path, server):
    server.routes = {"/busy": rss(post("A")), "/quiet": rss(), "/broken": Answer("", 503)}
    sources = [{"kind": "feed", "url": server.url + path} for path in server.routes]
    scouted = Scouted(tmp_path, *sources, top='language = "en"')
    day = day_of(ago(1), scouted.settings)
    for _ in range(2):
        scouted.collect(closing=cutoff_on(day, scouted.settings))

    with open_ledger(tmp_path) as ledger:
        polled, before = (
            source_reports(scouted.settings, ledger, sliding_window(one, scouted.settings))
            for one in (day, day - dt.timedelta(1))
        )
        health = source_health(scouted.settings, ledger)
    assert [(one.status, one.entries, one.error) for one in polled] == [
        ("ok", 1, None),
        ("quiet", 0, None),
        ("failed", 0, "HTTP 503 Service Unavailable"),
    ]
    assert {(one.status, one.error) for one in before} == {("failed", "not polled in this window")}
    assert [(bool(one.last_success), one.failures) for one in health] == [(True, 0), (True, 0), (False, 2)]


def test_each_source_keeps_its_own_schedule(tmp_path, server):
    server.routes = {"/often": rss(), "/weekly": rss()}
    often = {"kind": "feed", "url": f"{server.url}/often", "every_minutes": 1e-6}
    scouted = Scouted(
        tmp_path, often, {"kind": "feed", "url": f"{server.url}/weekly", "every_minutes": 10080}
    )
    with open_ledger(tmp_path) as ledger:
        for _ in range(2):
            collect_due(scouted.workspace, ledger)

    assert server.paths() == ["/often", "/weekly", "/often"]


@pytest.mark.parametrize(
    ("attempt", "failures", "due"),
    [
        ("08:00", 0, "09:00"),
        ("08:00", 1, "08:05"),
        ("08:00", 3, "08:20"),
        ("08:00", 99, "14:00"),
        ("21:30", 0, "21:50"),
        ("21:51", 0, "22:51"),
    ],
)
def test_failures_back_off_and_the_cutoff_gets_a_last_poll(blog, attempt, failures, due):
    last = dt.datetime.fromisoformat(f"2026-03-10T{attempt}Z")
    [source] = configured_sources(blog.settings)
    state = SourceState(source.id, last, last, None, failures, None, {})

    assert source.next_poll(state, blog.settings) == dt.datetime.fromisoformat(f"2026-03-10T{due}Z")


@pytest.mark.slow
def test_polls_are_remembered_on_postgresql(blog, postgres_url, monkeypatch):
    monkeypatch.setenv("E1BRIEF_DATABASE_URL", postgres_url)
    assert [blog.collect()[0][1::2] for _ in range(2)] == [(1, None), (0, None)]
    assert not (blog.root / ".e1brief/ledger.db").exists()
