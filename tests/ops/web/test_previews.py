"""The page, its JSON and its search give one account of days that have no stored brief."""

import datetime as dt

import pytest

from e1brief.ops.browse import previews
from e1brief.ops.example import FIRST_DAY, LAST_DAY
from e1brief.pipeline.brief.render import to_json
from e1brief.pipeline.windows import DAY
from e1brief.schemas.inputs import Correction
from e1brief.workers.days.replay import replay
from e1brief.workers.ledger import heartbeats
from e1brief.workers.roles.filing.apply import apply_day
from e1brief.workers.roles.filing.writer import open_writer
from e1brief.workers.roles.publishing.reissue import reissue
from e1brief.workers.workspace.corrections import add_correction
from e1brief.workers.workspace.settings import open_workspace
from tests.support.example import copy_example
from tests.support.pages import dom, texts
from tests.support.shelves import put
from tests.support.tonight import TOPIC, take

DAYS = [FIRST_DAY, FIRST_DAY + DAY, LAST_DAY]
MOSS = "arxiv:2609.90110"


@pytest.fixture
def example(tmp_path):
    root = copy_example(tmp_path / "example")
    for brief in root.glob("inbox/*/*e1prep*"):
        brief.unlink()
    return open_workspace(root)


def outcomes(client, day):
    brief = client.get(f"/briefs/inference/{day}.json").json()
    told = {story["key"]: story["verdict"] for story in brief["increments"]}
    return {story["key"]: story["reason"] for story in brief["passed_over"]} | told


def searched(client, workspace, key):
    found = client.app.state.shared.stories.search(workspace, key, "inference")
    return {seen.date: seen.fate for story in found if story.key == key for seen in story.appearances}


def test_a_stored_brief_is_served_as_the_json_of_its_file(client, root):
    answer = client.get("/briefs/storage/2026-03-10.json")
    assert answer.headers["content-type"] == "application/json"
    assert answer.content == (root / ".e1brief/briefs/2026-03-10-storage-e1prep.json").read_bytes()


@pytest.mark.parametrize(
    "path", ["storage/2026-03-01", "nope/2026-03-10", "storage/2026-13-45", "storage/9999-12-31"]
)
def test_there_is_no_json_where_there_is_no_page(client, path):
    assert client.get(f"/briefs/{path}.json").status_code == 404


@pytest.mark.parametrize("order", [1, -1], ids=["forwards", "backwards"])
def test_previews_are_the_range_replay_in_whatever_order_they_are_opened(example, open_page, order):
    client = open_page(example.root)
    shown = [client.get(f"/briefs/inference/{day}.json").text for day in DAYS[::order]][::order]
    assert shown == [to_json(one.brief) for one in replay(example, ["inference"], FIRST_DAY, LAST_DAY)]
    assert outcomes(client, DAYS[1])["arxiv:2609.90111"] == "reported"
    assert (
        str(FIRST_DAY)
        in texts(dom(client.get(f"/briefs/inference/{LAST_DAY}")), "//p[@class='banner warn']")[0]
    )


def test_search_agrees_with_each_days_page(example, open_page):
    client = open_page(example.root)
    pages = {day: outcomes(client, day) for day in DAYS}
    told = {key for page in pages.values() for key, outcome in page.items() if outcome in ("new", "update")}
    assert len(told) > 5
    for key in told:
        assert searched(client, example, key) == {
            day: page[key] for day, page in pages.items() if key in page
        }


def test_search_follows_a_drop_and_an_edit_of_the_document(example, open_page):
    client = open_page(example.root)
    assert searched(client, example, MOSS)[FIRST_DAY] == "new"
    add_correction(example.root, Correction(action="drop", target=MOSS))
    assert searched(client, example, MOSS)[FIRST_DAY] == "dropped"
    (example.root / "corrections.txt").unlink()
    with (example.root / "knowledge/inference.md").open("a", encoding="utf-8") as document:
        document.write("\n- MossKV (arXiv:2609.90110)\n")
    assert searched(client, example, MOSS)[FIRST_DAY] == outcomes(client, FIRST_DAY)[MOSS] == "known"


def test_a_later_note_or_correction_costs_only_the_days_from_its_own(example, open_page, monkeypatch):
    client, decided, decide = open_page(example.root), [], previews.decide
    outcomes(client, LAST_DAY)
    monkeypatch.setattr(previews, "decide", lambda *given: decided.append(given[1].date) or decide(*given))
    add_correction(example.root, Correction(action="drop", target=MOSS, date=LAST_DAY))
    put(example.root, f"inbox/jay/{LAST_DAY}-more.md", "Nothing more.")
    for day in DAYS:
        outcomes(client, day)
    assert decided == [LAST_DAY]


def test_a_preview_remembers_no_preview_from_before_its_range(example, open_page):
    put(example.root, f"inbox/jay/{LAST_DAY - dt.timedelta(400)}-old.md", "Long ago.")
    client = open_page(example.root)
    assert client.get(f"/briefs/inference/{FIRST_DAY}.json").json()["baseline"]["days_of_notes"] == 0
    assert client.get(f"/briefs/inference/{LAST_DAY - dt.timedelta(400)}.json").status_code == 200


@pytest.mark.parametrize("served", [False, True])
def test_tonights_draft_knows_what_was_just_reissued_and_filed(site, tonight, open_page, served):
    def new_tonight():
        with site.ledger.writing() as db:
            for role in previews.PIPELINE if served else ():
                heartbeats.beat(db, role)
        return {key for key, outcome in outcomes(client, tonight.day).items() if outcome == "new"}

    earlier = tonight.day - 2 * DAY
    tonight.drop(day=earlier)
    tonight.drop()
    take(site)
    client, workspace = open_page(tonight.root), open_workspace(tonight.root)
    [replayed] = replay(workspace, [TOPIC], earlier, earlier, afresh=True)
    told = {story.key for story in replayed.brief.increments}
    assert told & new_tonight()
    reissue(workspace, replayed)
    assert not told & new_tonight()
    take(site)
    with open_writer(workspace, site.ledger, TOPIC) as writer:
        apply_day(writer, earlier)
    assert outcomes(client, tonight.day)[replayed.brief.increments[0].key] == "known"
