"""Phrases are stored as codes, and said again in the other language."""

import datetime as dt
import json
from pathlib import Path

import pytest

from e1brief.ops.example import FIRST_DAY, LAST_DAY
from e1brief.pipeline.brief.render import brief_body, to_json
from e1brief.pipeline.decide import decide
from e1brief.pipeline.phrases import say, say_all, translated
from e1brief.schemas.brief import Brief, Check, Notice
from e1brief.schemas.stories import State
from e1brief.workers.days.replay import replay
from e1brief.workers.workspace.settings import open_workspace
from tests.support.example import copy_example

QUOTED = {
    name: {"__all__": {"title", "points", "section"}} for name in ("increments", "carried", "passed_over")
}
"""Titles and quotes are never translated, and those in the brief's own language are preferred."""


def stored(model):
    return type(model).model_validate_json(model.model_dump_json())


def assert_each_language_gives_the_other(root, topic, first, last):
    """Decide the days in both languages, with the state stored between them as the ledger does."""
    states = {"zh": State(), "en": State()}
    for day in replay(open_workspace(root), [topic], first, last):
        briefs = {}
        for language, state in states.items():
            settings = day.inputs.settings.model_copy(update={"language": language})
            inputs = translated(day.inputs.model_copy(update={"settings": settings}), language)
            briefs[language], states[language] = map(stored, decide(state, inputs))
        assert briefs["zh"].increments != briefs["en"].increments
        for own, other in (("zh", "en"), ("en", "zh")):
            said = translated(briefs[own], other).model_copy(update={"language": other})
            assert said.model_dump(exclude=QUOTED) == briefs[other].model_dump(exclude=QUOTED)
            assert brief_body(briefs[own], language=other) == brief_body(said)


def test_a_translated_brief_is_the_one_that_the_other_language_would_have_given(tmp_path):
    assert_each_language_gives_the_other(copy_example(tmp_path / "ws"), "inference", FIRST_DAY, LAST_DAY)


@pytest.mark.slow
def test_that_holds_for_real_notes(corpus):
    assert_each_language_gives_the_other(corpus, "inference", dt.date(2026, 7, 30), dt.date(2026, 8, 1))


def test_the_json_keeps_the_text_and_gives_the_code_with_the_values_that_it_uses():
    why = say_all(
        "en", [say("en", "picking.code"), say("en", "picking.turn", title="{a}: 代码已公开", day=1)]
    )
    notice = Notice(code="any", text=why)
    second = {"code": "picking.turn", "values": {"title": "{a}: 代码已公开"}}
    assert json.loads(notice.model_dump_json()) == {
        "code": "any",
        "text": "code is out; new development: {a}: 代码已公开",
        "codes": {
            "text": {"code": "joining.both", "values": {"first": {"code": "picking.code"}, "second": second}}
        },
    }
    assert translated(stored(notice), "zh").text == "代码已公开; 新进展：{a}: 代码已公开"


def test_words_that_replace_a_phrase_are_not_translated_even_if_they_read_like_one():
    words = say("en", "picking.code")
    check = Check(kind="any", priority="P1", text=words, action=words).model_copy(
        update={"text": "code is out"}
    )
    check = translated(stored(check), "zh")
    assert (check.text, check.action) == ("code is out", "代码已公开")


@pytest.mark.parametrize("phrase", [{"code": "later.phrase"}, {"code": "picking.turn"}])
def test_a_phrase_of_another_version_shows_its_stored_text(phrase):
    notice = Notice.model_validate({"code": "any", "text": "As stored", "codes": {"text": phrase}})
    assert translated(notice, "zh").text == "As stored"


def test_a_brief_without_codes_keeps_its_text():
    file = Path(__file__).parents[1] / "samples" / "published-0.1" / "brief.json"
    brief = Brief.model_validate_json(file.read_bytes())
    assert '"codes"' not in to_json(brief)
    assert translated(brief, "zh") == translated(brief, "en") == brief
