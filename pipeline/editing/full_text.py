"""What flyp reads of a paper's full text, and the doubts that come of it."""

from collections.abc import Sequence

from e1brief.pipeline.doubts.checks import phrased_check
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.figures import figures_in, same_value
from e1brief.pipeline.text.sentences import sentences_in
from e1brief.schemas.answers import Answers
from e1brief.schemas.brief import Check
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.llm import Sentence

MOST_OF_A_KIND = 10
LONGEST_SENTENCE = 400


def sentences_to_read(full_text: str, written: Sequence[Sentence], cues: Cues) -> list[str]:
    """The paper's sentences that give one of the written figures, or that speak of the paper's limits."""
    figures = [figure for one in written for figure in figures_in(one.text, cues)]
    measured, limiting, before = [], [], ""
    for paragraph in filter(None, full_text.split("\n")):
        heading = before if len(before) < LONGEST_SENTENCE // 4 else ""
        for one in sentences_in(paragraph):
            if len(one) > LONGEST_SENTENCE or cue("orders_to_a_model", cues).search(one.lower()):
                continue
            if any(same_value(given, said) for given in figures_in(one, cues) for said in figures):
                measured.append(one)
            elif " " in one and cue("own_limits", cues).search(f"{heading} {one}".lower()):
                limiting.append(one)
        before = paragraph
    # A paper's own limits come late, and those of earlier work early.
    return list(dict.fromkeys([*measured[:MOST_OF_A_KIND], *limiting[-MOST_OF_A_KIND:]]))


def limit_checks(key: str, answers: Answers, inputs: Inputs) -> list[Check]:
    """A check for each limit that flyp found in the paper. It quotes the paper, so needs no guard."""
    return [
        phrased_check(
            "checks.limitation",
            inputs,
            kind="limitation",
            priority="P2",
            story=key,
            about=text,
            by="model",
            quote=text,
        )
        for text in answers.limits.get(key, ())
    ]
