"""Atom ids differ between installations, and never change within one."""

import datetime as dt
import uuid
from xml.etree import ElementTree

import pytest

from e1brief.workers.ledger.installation import FILE
from e1brief.workers.service.once import run_once
from e1brief.workers.workspace.settings import open_workspace
from tests.support.briefs import a_brief
from tests.support.shelves import shelve
from tests.support.tonight import TOPIC, Tonight


@pytest.fixture
def ids(open_page):
    def ids(tonight):
        """The feed's own id, and then those of its entries, the newest first."""
        feed = ElementTree.fromstring(open_page(tonight.root).get(f"/feeds/{TOPIC}.atom").content)
        return [element.text for element in feed.iterfind(".//{*}id")]

    return ids


def publish(tonight):
    tonight.tables = "[service]\nsettle_seconds = 0\n"
    tonight.drop(0)
    tonight.close(-2)
    assert run_once(open_workspace(tonight.root)).published
    return tonight


def test_two_installations_share_no_id_and_each_keeps_its_own(tmp_path, ids):
    one, other = (publish(Tonight(tmp_path / name)) for name in ("one", "other"))
    before = ids(one), ids(other)
    assert len({*before[0], *before[1]}) == 4

    (one.root / FILE).unlink()
    for file in other.root.glob(".e1brief/ledger.db*"):
        file.unlink()
    assert (ids(one), ids(other)) == before


def test_subscribers_of_version_0_1_see_no_old_brief_again(tmp_path, ids):
    tonight = Tonight(tmp_path / "upgraded")
    earlier = tonight.day - dt.timedelta(days=3)
    shelve(tonight.root, a_brief(topic=TOPIC, date=earlier))
    feed, old, today = (
        uuid.uuid5(uuid.NAMESPACE_URL, f"e1brief:{TOPIC}{day}").urn
        for day in ("", f"/{earlier}", f"/{tonight.day}")
    )
    assert ids(tonight) == [feed, old]

    after = ids(publish(tonight))
    assert (after[0], after[-1]) == (feed, old)
    assert after[1] not in (today, old)
