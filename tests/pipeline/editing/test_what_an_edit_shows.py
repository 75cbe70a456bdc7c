"""How a brief presents the stories that an edit chose, and the parts that it refused."""

import pytest

from e1brief.pipeline.decide import decide, draft_day, refusals_of
from e1brief.pipeline.phrases import translated
from e1brief.schemas.answers import Answers, Withheld
from e1brief.schemas.edits import Edit
from e1brief.schemas.inputs import Correction
from tests.support.days import Days, entry, paper

BREAD = "https://bakery.example/sourdough"
NOTE = paper("SwiftRun", 1) + entry(
    "Sourdough at home", BREAD, "A wetter dough rises for longer in a cold room."
)


def day(language="en", **changes):
    days = Days()
    inputs = days.inputs(NOTE)
    settings = inputs.settings.model_copy(update={"language": language})
    return days.state, inputs.model_copy(update={"settings": settings} | changes)


@pytest.mark.parametrize(
    ("changes", "importance", "reasons"),
    [
        ({"edits": (Edit(by="editor", select=[BREAD]),)}, 3, ("put in by an edit",)),
        ({"corrections": (Correction(action="pin", target=BREAD),)}, 3, ("pinned by the editor",)),
        ({"edits": (Edit(by="editor", select=[BREAD], increments={BREAD: {"importance": 1}}),)}, 1, ()),
    ],
)
def test_a_story_that_was_put_in_the_brief_is_no_slight_one_unless_an_edit_says_so(
    changes, importance, reasons
):
    [bread] = [one for one in decide(*day(**changes))[0].increments if one.url == BREAD]
    assert (bread.importance, bread.importance_reasons) == (importance, reasons)


def test_a_story_that_the_rules_chose_too_keeps_their_importance():
    [before] = decide(*day())[0].increments
    assert decide(*day(edits=(Edit(by="editor", select=[BREAD, before.key]),)))[0].increments[1] == before


def test_a_refused_part_is_named_in_the_briefs_language_and_for_programs_as_in_the_edit():
    [story] = decide(*day())[0].increments
    said = {
        "points": [
            story.points[0].model_dump(include={"path", "lines", "text"}),
            {"text": "x", "lines": [1, 1]},
        ]
    }
    withheld = [Withheld(story=story.key, part=part, reason="vetoed") for part in ("title", "point 2")]
    state, inputs = day(
        "zh", edits=(Edit(by="editor", increments={story.key: said}),), answers=Answers(withheld=withheld)
    )
    refusals = refusals_of(draft_day(state, inputs))
    assert [one.part.partition(" › ")[2] for one in refusals] == ["points #2", "title, point 2"]
    first, second = decide(state, inputs)[0].notices
    assert " › 要点第 2 项」未采用" in first.text
    assert " › 标题、第 2 个要点」未采用" in second.text
    assert " › title, point 2” was left out" in translated(second, "en").text
