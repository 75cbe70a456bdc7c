"""A note is its text, wherever it lies and however it was saved."""

import datetime as dt
import shutil

import pytest

from e1brief.pipeline.windows import cutoff_on
from e1brief.workers.clock import now
from e1brief.workers.days.gather import draft_brief
from e1brief.workers.days.replay import replay
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.ledger.tables import identities
from e1brief.workers.roles.intake.first_start import begin_topics
from e1brief.workers.service.once import run_once
from e1brief.workers.workspace.settings import open_workspace
from tests.support.operated import notices
from tests.support.tonight import DAY, TOPIC, take

SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "GB18030": lambda text: text.encode("gb18030"),
    "trailing space": lambda text: f"{text}\n\n".replace("\n", " \n").encode(),
}


def paper(name, number):
    return (
        f"## {name}: KV Cache Compression for LLM Serving\n\nhttps://arxiv.org/abs/2609.{number}\n\n"
        f"We propose {name}, which shrinks the KV cache in LLM inference and raises throughput by 3.1x.\n\n"
    )


def run(tonight):
    assert run_once(open_workspace(tonight.root)).failures == []


def lateness(brief):
    return {note["path"]: note["late"] for note in brief["notes"]}


def draft(site, day):
    take(site)
    return draft_brief(site.ledger, TOPIC, day).model_dump(mode="json")


def links(brief):
    return {story["url"] for story in (*brief["increments"], *brief["passed_over"])}


def save_again(root, paths, how):
    for path in paths:
        (root / path).write_bytes(SAVED[how]((root / path).read_text(encoding="utf-8")))


@pytest.mark.slow
def test_moved_copied_and_resaved_notes_stay_out_and_only_the_recent_are_late(tonight, operated):
    root, yesterday = tonight.root, tonight.day - DAY
    past = [*tonight.drop(0, day=tonight.day - 9 * DAY, agent="tom"), *tonight.drop(1, 2, day=yesterday)]
    run(tonight)
    operated.catch_up()
    save_again(root, past[1:], "CRLF")
    (root / "inbox/tom").rename(root / "inbox/papers")
    shutil.copytree(root / "inbox/jay", root / "inbox/jay copy")
    (late,) = tonight.drop(3, day=tonight.day - 2 * DAY)
    (old,) = tonight.drop(4, day=tonight.day - 4 * DAY)
    (timely,) = tonight.drop(5)
    (misdated,) = tonight.drop(6, day=tonight.day.replace(year=tonight.day.year + 36, day=1))
    operated.catch_up()
    brief = operated.publish()
    assert lateness(brief) == {late: True, timely: False}
    assert notices(brief).keys() == {"old_notes", "dated_ahead"}
    assert f": {old}. " in notices(brief)["old_notes"]
    assert misdated in notices(brief)["dated_ahead"]


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["inbox/jay", "inbox"])
def test_late_and_edited_notes_are_told_when_their_inbox_returns(tonight, operated, folder):
    root, yesterday = tonight.root, tonight.day - DAY
    edited, _ = tonight.drop(0, 1, day=yesterday)
    tonight.write(edited, paper("TrimServe", 91002))
    run(tonight)
    tonight.write(edited, paper("TrimServe", 91002) + paper("FoldKV", 91001))
    waiting = [edited, *tonight.drop(2, day=yesterday), *tonight.drop(3)]
    operated.catch_up()
    away = (root / folder).rename(root.parent / "away")
    brief = operated.publish()
    assert brief["notes"] == []
    assert all(path in notices(brief)["inbox_away"] for path in waiting)
    shutil.copytree(away, root / folder, dirs_exist_ok=True)
    operated.catch_up()
    with open_ledger(root) as ledger:
        following = draft_brief(ledger, TOPIC, tonight.day + DAY)
    assert {note.path: note.late for note in following.notes} == dict.fromkeys(waiting, True)
    assert "https://arxiv.org/abs/2609.91001" in links(following.model_dump())


@pytest.mark.parametrize("how", SAVED)
@pytest.mark.parametrize("ledger", ["current", "released"])
def test_a_note_saved_in_another_way_is_the_same_note(tonight, site, how, ledger):
    paths = tonight.drop(0, 1, 2, day=tonight.day - DAY)
    run(tonight)
    if ledger == "released":
        with site.ledger.writing() as db:
            db.execute(identities.delete())
    save_again(tonight.root, paths, how)
    (tonight.root / paths[0]).rename(tonight.root / paths[0].replace("note-0", "renamed"))
    brief = draft(site, tonight.day)
    assert (brief["notes"], brief["notices"]) == ([], [])


def test_an_undated_note_keeps_its_day_when_it_moves(tonight, site):
    tonight.write("inbox/jay/undated.md", tonight.texts[1])
    (before,) = draft(site, tonight.day)["notes"]
    (tonight.root / "inbox/jay/undated.md").rename(tonight.root.parent / "aside.md")
    take(site)
    (tonight.root.parent / "aside.md").rename(tonight.root / "inbox/jay/sorted.md")
    (after,) = draft(site, tonight.day)["notes"]
    assert after == before | {"path": "inbox/jay/sorted.md"}


def test_a_copy_within_the_day_adds_no_weight(tonight, site):
    def scores(brief):
        return [(one["key"], one["scores"], one["credibility"]["stars"]) for one in brief["increments"]]

    tonight.drop()
    before = draft(site, tonight.day)
    shutil.copytree(tonight.root / "inbox/jay", tonight.root / "inbox/spark")
    save_again(tonight.root, tonight.drop(agent="flyp"), "CRLF")
    assert scores(draft(site, tonight.day)) == scores(before)


def test_a_near_miss_is_cited_where_its_note_lies_now(tonight, site):
    tonight.top = "max_increments = 1\n"
    tonight.save()
    tonight.drop(day=tonight.day - DAY)
    run(tonight)
    (tonight.root / "inbox/jay").rename(tonight.root / "inbox/papers")
    brief = draft(site, tonight.day)
    [replayed] = replay(open_workspace(tonight.root), [TOPIC], tonight.day, tonight.day)
    for one in (brief, replayed.brief.model_dump(mode="json")):
        (increment,) = one["increments"]
        assert {cite["path"].split("/")[1] for cite in increment["sources"] + increment["points"]} == {
            "papers"
        }
        assert "inbox/jay" not in str(one)


def test_only_the_new_items_of_an_old_note_compete_after_an_edit(tonight, site):
    path = f"inbox/jay/{tonight.day - 10 * DAY}-list.md"
    tonight.write(path, paper("FoldKV", 91001) + paper("TrimServe", 91002))
    run(tonight)
    tonight.write(path, paper("NestCache", 91003) + paper("FoldKV", 91001) + paper("TrimServe", 91002))
    assert links(draft(site, tonight.day)) == {"https://arxiv.org/abs/2609.91003"}


def test_a_misdated_note_is_named_by_replay_and_told_once_its_name_is_mended(tonight, site):
    tonight.write("inbox/jay/2162-01-05-list.md", paper("FoldKV", 91001))
    tonight.drop(0, day=tonight.day + DAY)
    take(site)
    begin_topics(site, site.settings(), cutoff_on(tonight.day - DAY, site.settings()) - dt.timedelta(hours=2))
    run(tonight)
    [replayed] = replay(open_workspace(tonight.root), [TOPIC], tonight.day, tonight.day)
    (notice,) = replayed.brief.notices
    assert ": inbox/jay/2162-01-05-list.md. " in notice.text
    mended = f"inbox/jay/{tonight.day - DAY}-list.md"
    (tonight.root / "inbox/jay/2162-01-05-list.md").rename(tonight.root / mended)
    brief = draft(site, tonight.day)
    assert (lateness(brief), brief["notices"]) == ({mended: True}, [])


@pytest.mark.parametrize(("left", "is_away"), [(1, False), (0, True)])
def test_a_note_directly_in_the_inbox_is_away_only_with_all_the_others_there(tonight, site, left, is_away):
    take(site)
    begin_topics(site, site.settings(), now())
    paths = [f"inbox/{tonight.day}-{number}.md" for number in range(2)]
    for number, path in enumerate(paths):
        tonight.write(path, paper("FoldKV", 91001 + number))
    take(site)
    for path in paths[left:]:
        (tonight.root / path).unlink()
    assert ("inbox_away" in notices(draft(site, tonight.day))) == is_away
