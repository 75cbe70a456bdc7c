"""The questions from which ranking learns: is a story on topic, and is it worth a place?

The priors are what we expect before any key is read. They decide where the keys say little, as of news
while the only news workspace is left out.
"""

from collections.abc import Iterator, Mapping

from benchmarks.fitting.choices import Choice, Signals, yes_or_no
from benchmarks.fitting.days import Labelled
from e1brief.pipeline.picking.importance import levelled

RELEVANCE_PRIORS = {
    "constant": -1.0,
    "vocabulary": 1.0,
    "vocabulary_of_paper": 1.0,
    "keywords": 1.0,
    "keywords_alone": 2.0,
    "description": 1.0,
    "title": 1.0,
    "filed_under": 0.5,
    "known_name": 1.0,
    "synonym": 1.0,
    "other_field": -1.0,
    "length": 0.0,
}
IMPORTANCE_PRIORS = {
    "constant": 2.5,
    "fit": 1.5,
    "rank": -0.25,
    "major": 2.0,
    "substance": 1.0,
    "support": 0.5,
    "slight": -1.0,
    "noise": -2.75,
}


def relevance_choices(story: Labelled) -> Iterator[Choice]:
    """A minor story is half on topic. Tickets and the like are left out, since keys list few of them."""
    inputs = story.assessment.weighed_by
    if inputs and not inputs["noise"]:
        signs = story.assessor.signs_of(story.assessment.story)
        yield from (yes_or_no(signs, story.grade >= least) for least in (1, 2))


def importance_choices(story: Labelled) -> Iterator[Choice]:
    """A story that is graded 2 or 3 is worthy. The signs of relevance go along, for `with_fit`."""
    one = story.assessment
    if one.weighed_by and one.novelty.verdict != "known":
        signals = {**story.assessor.signs_of(one.story), **one.weighed_by}
        yield yes_or_no(signals, story.grade >= 2)


def with_fit(choice: Choice, fitted: Mapping[str, Signals]) -> Choice:
    """Work the story's fit out anew, by the weights of relevance that were fitted to the same keys."""
    signals = choice.options[0]
    fit = sum(weight * signals[name] for name, weight in fitted["relevance"].items())
    return choice._replace(options=[{**signals, "fit": levelled(fit)}, {}])
