import json

import pytest

from e1brief.workers.days.gather import draft_brief
from e1brief.workers.days.replay import replay
from e1brief.workers.service.once import run_once
from e1brief.workers.workspace.settings import open_workspace
from tests.support.operated import notices
from tests.support.tonight import DAY, TOPIC, take


def rename(tonight, lines=""):
    tonight.save()
    text = (tonight.root / "e1brief.toml").read_text(encoding="utf-8")
    tonight.write("e1brief.toml", text.replace(f"[topics.{TOPIC}]\n", f"[topics.serving]\n{lines}"))


def publish_yesterday(tonight):
    tonight.drop(day=tonight.day - DAY)
    run_once(open_workspace(tonight.root))
    told = {increment["key"] for increment in tonight.brief(tonight.day - DAY)["increments"]}
    assert told
    tonight.drop()
    return told


def keys(brief):
    return {increment.key for increment in brief.increments}


@pytest.mark.slow
def test_a_renamed_topic_is_noticed_and_formerly_carries_its_history_over(tonight, operated):
    told = publish_yesterday(tonight)
    operated.catch_up()
    rename(tonight)
    operated.catch_up()
    assert f'formerly = ["{TOPIC}"]' in operated.problems()["topic_renamed"]
    assert f'formerly = ["{TOPIC}"]' in operated.e1brief("doctor", tonight.root).stdout
    tonight.cutoff = "14:00"
    rename(tonight, f'formerly = ["{TOPIC}"]\n')
    operated.catch_up()
    [file] = tonight.root.glob(".e1brief/briefs/*-serving-*.json")
    brief = json.loads(file.read_text(encoding="utf-8"))
    assert (brief["date"], notices(brief)) == (str(tonight.day), {})
    assert told <= {one["key"] for one in brief["passed_over"] if one["reason"] in ("reported", "known")}
    assert "topic_renamed" not in operated.problems()


@pytest.mark.parametrize(("lines", "noticed"), [("", True), ("formerly = []\n", False)])
def test_the_brief_names_the_former_topic_even_if_its_document_was_renamed_too(tonight, site, lines, noticed):
    publish_yesterday(tonight)
    (tonight.root / "knowledge/inference.md").rename(tonight.root / "knowledge/serving.md")
    tonight.write(
        "e1brief.toml", f'timezone = "{tonight.zone.key}"\n[topics.serving]\n{lines}{tonight.tables}'
    )
    take(site)
    codes = [notice.code for notice in draft_brief(site.ledger, "serving", tonight.day).notices]
    assert codes == ["topic_renamed"] * noticed


def test_an_unrelated_topic_in_the_place_of_another_is_no_renaming(tonight, site):
    publish_yesterday(tonight)
    tonight.write("e1brief.toml", f'timezone = "{tonight.zone.key}"\n[topics.agent]\n{tonight.tables}')
    take(site)
    assert draft_brief(site.ledger, "agent", tonight.day).notices == ()


def test_formerly_still_helps_after_the_new_name_has_briefs_and_without_the_ledger(tonight, site):
    told = publish_yesterday(tonight)
    for file in tonight.root.glob(f"inbox/jay/{tonight.day}*"):
        file.unlink()
    tonight.cutoff = "14:00"
    rename(tonight)
    assert [record.date for record in run_once(open_workspace(tonight.root)).published] == [tonight.day]
    tomorrow = tonight.day + DAY
    tonight.drop(day=tomorrow)
    take(site)
    assert told & keys(draft_brief(site.ledger, "serving", tomorrow))
    rename(tonight, f'formerly = ["{TOPIC}"]\n')
    take(site)
    assert not told & keys(draft_brief(site.ledger, "serving", tomorrow))
    site.close()
    site.ledger.file.unlink()
    [replayed] = replay(open_workspace(tonight.root), ["serving"], tomorrow, tomorrow)
    assert not told & keys(replayed.brief)
