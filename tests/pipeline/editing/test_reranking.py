import json

from e1brief.pipeline.editing import rerank
from e1brief.pipeline.editing.questions import ranking_question
from e1brief.schemas.llm import Reply
from e1brief.schemas.settings import Settings
from e1brief.schemas.stories import Candidate, Story
from tests.support.briefs import an_increment
from tests.support.tellings import inputs_of

INPUTS = inputs_of(settings=Settings(language="en", max_increments=3))


def candidate(title, *resembles, **changes):
    story = Story(key=title, keys=(title,), title=title, url=None, urls=(), tellings=())
    return Candidate(story=story, increment=an_increment(title=title, **changes), resembles=resembles)


def ranked(shortlist, order=(), duplicates=()):
    answer = {"order": order, "duplicates": [{"story": story, "same_as": 1} for story in duplicates]}
    reply = Reply(question=ranking_question(shortlist, INPUTS).id, text=json.dumps(answer))
    return ["".join(one.story.title for one in part) for part in rerank(shortlist, [reply], INPUTS)]


def test_an_order_can_neither_add_repeat_nor_lose_a_story():
    assert ranked(list(map(candidate, "abcd")), order=[3, 3, 99, 0, -1, 2]) == ["cbad", ""]


def test_only_a_borderline_story_that_is_not_pinned_can_be_a_duplicate():
    shortlist = [candidate("a"), candidate("b", "a"), candidate("c", "a", pinned=True), candidate("d")]
    assert ranked(shortlist, duplicates=[1, 2, 3, 4, 5]) == ["acd", "b"]


def test_of_two_stories_that_repeat_each_other_one_stays():
    shortlist = [candidate("a", "b"), candidate("b", "a"), *map(candidate, "cde")]
    assert ranked(shortlist, duplicates=[2, 1]) == ["acde", "b"]


def test_a_duplicate_that_nothing_can_replace_goes_last_so_that_the_count_stays():
    assert ranked([candidate("a", "old"), candidate("b"), candidate("c")], duplicates=[1]) == ["bca", ""]
