import json
import os

from e1brief.ops.auditing import workspace_on
from e1brief.ops.browse.cited import cited_text
from e1brief.ops.doctor.folder import check_inboxes
from e1brief.pipeline.brief.render import to_markdown
from e1brief.workers.clock import now
from e1brief.workers.days.folder import FolderStore
from e1brief.workers.days.gather import draft_brief
from e1brief.workers.days.replay import replay
from e1brief.workers.jobs.runner import drain
from e1brief.workers.ledger.blobs import get_blob
from e1brief.workers.ledger.named_values import drop_value
from e1brief.workers.ledger.notes import current_notes
from e1brief.workers.roles.intake.first_start import begin_topics
from e1brief.workers.roles.intake.scanner import Scanner
from e1brief.workers.roles.publishing.reissue import store_replayed
from e1brief.workers.roles.publishing.schedule import tick
from e1brief.workers.workspace.formats import child, table
from e1brief.workers.workspace.settings import open_workspace
from tests.support.inbox_files import FINDING, mail, page, pdf, wait_for_file
from tests.support.servers import wait_for
from tests.support.services import BLOCK_PAGE, Answer, server  # noqa: F401
from tests.support.tonight import DAY, TOPIC, take

PAGE = page(head="<link rel=canonical href=https://example.org/alder>")


def drop(tonight, files):
    for name, data in files.items():
        (file := tonight.root / "inbox/drop" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data.encode() if isinstance(data, str) else data)


def account(brief):
    return {note.path.removeprefix("inbox/drop/"): note.error or note.status for note in brief.notes}


def replayed(tonight, day=None):
    (one,) = replay(open_workspace(tonight.root), [TOPIC], day or tonight.day, day or tonight.day)
    return one.brief


def taken(site):
    with site.ledger.reading() as db:
        return sorted(note.path.removeprefix("inbox/drop/") for note in current_notes(db))


def test_every_file_is_read_or_named_on_its_day_alone_by_the_pipeline_and_replay_alike(tonight, site):
    litter = ("Thumbs.db", "b.pdf.crdownload", "a_files/frame.html", ".DS_Store")
    files = {
        "a.html": PAGE,
        "b.pdf": pdf([(FINDING.replace("Alder", "Birch"), 50, 700, 10)]),
        "c.json": json.dumps([{"title": "Cedar speeds up prefill", "url": "https://example.org/c"}]),
        "scan.pdf": pdf([]),
        "slides.pptx": b"PK",
        "link.txt": "https://example.org/later\n",
        "old.eml": mail(FINDING, date="Mon, 3 Mar 2025 08:00:00 +0000").as_bytes(),
    }
    drop(tonight, files | dict.fromkeys(litter, "x"))
    take(site)
    live, again = draft_brief(site.ledger, TOPIC, tonight.day), replayed(tonight)
    assert account(live) == {
        **dict.fromkeys(("a.html", "b.pdf", "c.json"), "read"),
        "scan.pdf": "the PDF has no text layer, as after a scan; run OCR on it first",
        "slides.pptx": ".pptx files are not read; save it as Markdown, text, HTML, PDF, JSON or .eml",
        "link.txt": "it is a link that was not fetched, because the setting verify is off: https://example.org/later",
    }
    assert live.increments
    assert (again.notes, again.increments) == (live.notes, live.increments)
    assert account(replayed(tonight, tonight.day + DAY)) == {}
    diagnoses = str(list(check_inboxes(open_workspace(tonight.root))))
    assert all(f"{name}: {cause}" in diagnoses for name, cause in account(live).items() if cause != "read")


def test_many_files_with_one_cause_share_a_line_of_the_brief(tonight):
    drop(tonight, {f"{number}.png": "x" for number in range(40)} | {"a.docx": "x"})
    brief = replayed(tonight)
    assert len(brief.notes) == 41
    assert [to_markdown(brief).count(f"{ending} files are not read") for ending in (".png", ".docx")] == [
        1,
        1,
    ]


def test_a_published_day_keeps_the_text_that_it_read(tonight, site, monkeypatch):
    name = f"{tonight.day}T0900-a.html"
    drop(tonight, {name: PAGE})
    take(site)
    begin_topics(site, site.settings(), now() - DAY / 24)
    tonight.close(-1)
    take(site)
    tick(site, now())
    drain(site)
    (point,) = tonight.brief()["increments"][0]["points"]
    monkeypatch.setitem(table.FORMATS, ".html", table.Format(bytes.hex, 2**20))
    workspace = open_workspace(tonight.root)
    shown = cited_text(FolderStore(workspace), TOPIC, tonight.day, point["path"]).text
    assert shown.split("\n")[point["lines"][0] - 1] == point["text"] == FINDING
    assert workspace_on(workspace, TOPIC, tonight.day).read(point["path"]) == shown
    assert replayed(tonight).increments[0].points[0].text == FINDING


def test_the_watcher_takes_other_notes_while_one_is_converted(tonight, site, monkeypatch, request, tmp_path):
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath))
    monkeypatch.setitem(table.FORMATS, ".pdf", table.Format(wait_for_file, 2**20))
    child.end_idle_children()
    drop(tonight, {"slow.pdf": str(tmp_path / "go"), "quick.md": FINDING})
    scanner = Scanner(background=True)
    assert scanner.scan(site).unsettled_since
    assert taken(site) == ["quick.md"]
    (tmp_path / "go").touch()
    wait_for(lambda: not scanner.scan(site).unsettled_since, "the conversion")
    assert taken(site) == ["quick.md", "slow.pdf"]


def test_an_upgrade_leaves_old_files_unread_but_takes_those_that_come_later(tonight, site):
    take(site)
    begin_topics(site, site.settings(), now())
    with site.ledger.writing() as db:
        drop_value(db, "old_files")  # As in a ledger of the version that ignored such files.
    drop(tonight, dict.fromkeys(("old.pdf", "2021-01-02-old.png", "today.pdf"), "x"))
    os.utime(tonight.root / "inbox/drop/old.pdf", (1e9, 1e9))
    take(site)
    assert taken(site) == ["today.pdf"]
    (tonight.root / "inbox/drop/old.pdf").rename(tonight.root / "inbox/drop/wanted.pdf")
    take(site)
    assert taken(site) == ["today.pdf", "wanted.pdf"]


def test_a_bare_link_is_fetched_once_and_a_failure_is_named(tonight, site, server):  # noqa: F811
    tonight.top = "verify = true"
    tonight.tables += f'[[sources]]\nkind = "feed"\nurl = "{server.url}/feed"\n'
    tonight.save()
    paper = Answer(pdf([(FINDING, 50, 700, 10)]), headers={"Content-Type": "application/pdf"})
    server.routes |= {"/post": page(), "/paper": paper, "/wall": BLOCK_PAGE}
    links = {f"{name}.md": f"{server.url}/{name}" for name in ("paper", "gone", "wall")}
    drop(tonight, links | {"post.url": f"[InternetShortcut]\nURL={server.url}/post"})
    assert "only run, serve and watch fetch" in account(replayed(tonight))["post.url"]
    take(site)
    (tonight.root / "inbox/drop/post.url").touch()
    take(site)
    live = account(draft_brief(site.ledger, TOPIC, tonight.day))
    assert live == account(replayed(tonight))
    assert (live["post.url"], live["paper.md"]) == ("read", "read")
    assert "HTTP 404" in live["gone.md"]
    assert "block page" in live["wall.md"]
    assert sorted(server.paths()) == ["/gone", "/paper", "/post", "/wall"]


def test_a_bare_link_to_this_machine_is_not_fetched(tonight, site, server):  # noqa: F811
    tonight.top = "verify = true"
    tonight.save()
    drop(tonight, {"a.txt": f"{server.url}/post"})
    take(site)
    assert "not a public address" in account(draft_brief(site.ledger, TOPIC, tonight.day))["a.txt"]
    assert server.requests == []


def test_a_replayed_day_is_stored_for_filing_with_the_converted_text(tonight, site):
    drop(tonight, {"a.html": PAGE})
    workspace = open_workspace(tonight.root)
    (one,) = replay(workspace, [TOPIC], tonight.day, tonight.day)
    store_replayed(workspace, site.ledger, one)
    (note,) = one.inputs.notes
    with site.ledger.reading() as db:
        assert get_blob(db, note.digest).startswith(b"---\nurl: https://example.org/alder\n")
