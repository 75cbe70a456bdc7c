"""Checks a shortlisted story against what its primary source answered."""

from collections.abc import Iterator, Sequence
from typing import Literal

from e1brief.pipeline.doubts.checks import phrased_check
from e1brief.pipeline.doubts.quoting import short_name_of, title_quote
from e1brief.pipeline.evidence.rubric import rate
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.text.cues import Cues
from e1brief.pipeline.text.display import clip
from e1brief.pipeline.text.figures import agree, figures_in, has_digits_of, same_value
from e1brief.pipeline.text.numbers import every_number_in
from e1brief.pipeline.text.terms import is_chinese, overlap, terms_of
from e1brief.pipeline.text.tex import without_tex
from e1brief.schemas.base import Quote
from e1brief.schemas.brief import Check, Point, Priority
from e1brief.schemas.evidence import Figure
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.primary import PrimaryAnswer
from e1brief.schemas.stories import Candidate, Story, Telling

Mark = Literal["found", "not_found", "unconfirmed"]

TITLE_TERMS_TO_JUDGE = 3


def apply_primary(
    candidate: Candidate, answer: PrimaryAnswer, inputs: Inputs
) -> tuple[Candidate, list[Check]]:
    """Mark the figures, rate again and say what is left to verify. An unreachable source changes nothing."""
    story, increment = candidate.story, candidate.increment
    if answer.outcome == "unreachable":
        return candidate, []
    if _is_another_paper(story, answer):
        # Its venue, code and figures are those of a paper that the notes do not mean.
        checks = [_check("title_mismatch", "P1", story, inputs, story.key, title=answer.title or "")]
        answer = PrimaryAnswer(outcome="missing")
    else:
        checks = list(_standing_checks(story, answer, inputs))
    points = _marked(increment.points, answer, inputs.settings.cues)
    checks += _missing_figures(story, points, inputs)
    code = [answer.code_url] if answer.code_url and answer.code_url != increment.url else []
    changes = {
        "points": points,
        "credibility": rate(story, inputs.settings, answer),
        "urls": tuple(dict.fromkeys([*increment.urls, *code])),
    }
    return candidate.model_copy(update={"increment": increment.model_copy(update=changes)}), checks


def _marked(points: Sequence[Point], answer: PrimaryAnswer, cues: Cues) -> tuple[Point, ...]:
    """The points, each with a mark for whether its figures stand in the primary source."""
    text = f"{answer.title or ''}\n{answer.text}"
    given = (*figures_in(text, cues), *figures_in(without_tex(text), cues))
    numbers = every_number_in(text)

    def mark(figure: Figure) -> Mark:
        if any(same_value(figure, other) for other in given):
            return "found"
        # A table keeps its units in the header, and "4× faster" may be told as "75% less".
        plausible = has_digits_of(numbers, figure) or any(
            agree(figure, other) for other in given if other.unit != figure.unit
        )
        return "not_found" if answer.outcome == "full" and not plausible else "unconfirmed"

    return tuple(
        point.model_copy(
            update={"figures": {figure.text: mark(figure) for figure in figures_in(point.text, cues)}}
        )
        for point in points
    )


def _missing_figures(story: Story, points: Sequence[Point], inputs: Inputs) -> list[Check]:
    """The story gets one check, however many of its figures are missing."""
    doubted = [point for point in points if "not_found" in point.figures.values()]
    missing = dict.fromkeys(text for p in doubted for text, mark in p.figures.items() if mark == "not_found")
    sides = [Quote(path=point.path, lines=point.lines, text=point.text) for point in doubted]
    return [_check("figure_not_found", "P1", story, inputs, ", ".join(missing), sides)] if doubted else []


def _standing_checks(story: Story, answer: PrimaryAnswer, inputs: Inputs) -> Iterator[Check]:
    """The checks for a source that is withdrawn or does not exist."""
    if answer.withdrawn:
        yield _check("withdrawn", "P0", story, inputs)
    if answer.outcome == "missing" and Key(story.key).arxiv:
        yield _check("bad_id", "P1", story, inputs, Key(story.key).arxiv)
    elif answer.outcome == "missing":
        yield _check("dead_link", "P2", story, inputs)


def _check(
    kind: str,
    priority: Priority,
    story: Story,
    inputs: Inputs,
    about: str = "",
    sides: Sequence[Quote] = (),
    title: str = "",
) -> Check:
    """With the same `kind` and `about`, it merges with a check that the notes alone have raised."""
    return phrased_check(
        f"primary.{kind}",
        inputs,
        kind=kind,
        priority=priority,
        story=story.key,
        sides=sides or [title_quote(telling.path, telling.item) for telling in story.tellings[:1]],
        about=about,
        subject=short_name_of(story),
        title=clip(title, 80),
    )


def _is_another_paper(story: Story, answer: PrimaryAnswer) -> bool:
    """Notes shorten, reword and translate titles, so only one that shares almost nothing is a mismatch."""
    if not Key(story.key).arxiv or not answer.title:
        return False
    verdicts = [_tells_of(telling, answer.title, answer.text) for telling in story.tellings]
    return False in verdicts and True not in verdicts


def _tells_of(telling: Telling, title: str, abstract: str) -> bool | None:
    """Whether the note is about this paper, or None where it has too few English words to judge by."""
    item, paper = telling.item, terms_of(f"{title}\n{abstract}")
    own = frozenset(filter(str.isascii, terms_of(item.title)))
    said = terms_of("\n".join([item.title, *(passage.text for passage in item.passages)]))
    if item.title == title or (own and 2 * len(own & paper) >= len(own)):
        return True
    if len(terms_of(title)) >= TITLE_TERMS_TO_JUDGE and overlap(terms_of(title), said) >= 0.6:
        return True
    return None if is_chinese(item.title) or len(own) < TITLE_TERMS_TO_JUDGE else False
