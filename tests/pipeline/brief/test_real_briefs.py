"""The briefs that replay really writes."""

import datetime as dt
import json
from pathlib import Path

import jsonschema
import pytest

from e1brief.ops.auditing import workspace_on
from e1brief.ops.example import FIRST_DAY, LAST_DAY
from e1brief.pipeline.brief.audit import audit
from e1brief.pipeline.brief.render import to_json, to_markdown
from e1brief.pipeline.brief.render.data import json_schema
from e1brief.pipeline.brief.render.detail import BUDGET
from e1brief.pipeline.links.identity import key_of
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.schemas.brief import Brief
from e1brief.workers.days.replay import replay
from e1brief.workers.workspace.settings import open_workspace
from tests.support.example import copy_example

SCHEMA = Path(__file__).parents[3] / "docs" / "brief.schema.json"


@pytest.fixture(scope="module", params=["example", pytest.param("corpus", marks=pytest.mark.slow)])
def replayed(request, tmp_path_factory):
    if request.param == "example":
        root, days = copy_example(tmp_path_factory.mktemp("brief") / "ws"), (FIRST_DAY, LAST_DAY)
    else:
        root = request.getfixturevalue("corpus")
        days = dt.date(2026, 7, 30), dt.date(2026, 8, 1)
    workspace = open_workspace(root)
    return workspace, [one.brief for one in replay(workspace, workspace.topics(), *days)]


def test_the_published_schema_is_current():
    remedy = "docs/brief.md gives the command that writes it again"
    assert json.loads(SCHEMA.read_text(encoding="utf-8")) == json.loads(json_schema()), remedy


def test_their_json_fits_the_schema_and_gives_the_same_markdown(replayed):
    validator = jsonschema.Draft202012Validator(json.loads(json_schema()))
    for brief in replayed[1]:
        validator.validate(json.loads(to_json(brief)))
        assert to_markdown(Brief.model_validate_json(to_json(brief))) == to_markdown(brief)


@pytest.mark.parametrize("language", ["zh", "en"])
def test_they_are_short_and_pass_the_audit(replayed, language):
    for brief in replayed[1]:
        markdown = to_markdown(brief.model_copy(update={"language": language}))
        assert len(markdown.encode()) <= 1.2 * BUDGET
        assert audit(markdown) == []


def test_they_pass_the_audit_against_their_workspace(replayed):
    workspace, briefs = replayed
    for brief in briefs[-3:]:
        assert audit(to_markdown(brief), workspace_on(workspace, brief.topic, brief.date)) == []


def test_the_reader_gets_their_increments_back(replayed):
    for brief in replayed[1]:
        items = read_note(to_markdown(brief).encode(), NO_CUES).items
        assert [item.title for item in items] == [increment.title for increment in brief.increments]
        for item, increment in zip(items, brief.increments, strict=True):
            linked = {key_of(url) for url in (increment.url, *increment.urls) if url}
            assert set(item.keys) == linked | {key for key in increment.keys if Key(key).url}
