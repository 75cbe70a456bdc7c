"""Applies the model's order of the shortlist, and its judgement of borderline duplicates."""

from collections.abc import Sequence

from e1brief.pipeline.editing.questions import RANKED_STORIES, ranking_question
from e1brief.pipeline.editing.replies import answer_to
from e1brief.pipeline.phrases import say
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.llm import Ranking, Reply
from e1brief.schemas.stories import Candidate


def rerank(
    shortlist: Sequence[Candidate], replies: Sequence[Reply], inputs: Inputs
) -> tuple[list[Candidate], list[Candidate]]:
    """The stories that stay, best first, and those judged to be duplicates.

    The model cannot change how many stories a brief has: a duplicate leaves only if a near miss
    can take its place, and otherwise goes last, with the judgement noted.
    """
    ranking = answer_to(ranking_question(shortlist, inputs), replies, Ranking) if replies else None
    if ranking is None:
        return list(shortlist), []
    shown = range(min(len(shortlist), RANKED_STORIES))
    order = dict.fromkeys(
        [number - 1 for number in ranking.order if number - 1 in shown] + [*range(len(shortlist))]
    )
    twins = _duplicates(shortlist[:RANKED_STORIES], ranking)
    kept = [shortlist[index] for index in order if index not in twins]
    duplicates = [_noted(shortlist[index], twins[index], inputs) for index in order if index in twins]
    needed = max(0, inputs.settings.max_increments - len(kept))
    return kept + duplicates[:needed], duplicates[needed:]


def _duplicates(shown: Sequence[Candidate], ranking: Ranking) -> dict[int, str]:
    """The title that each duplicate repeats. Only a resemblance that code found can be confirmed."""
    twins: dict[int, str] = {}
    for duplicate in ranking.duplicates:
        if not 1 <= duplicate.story <= len(shown):
            continue
        candidate = shown[duplicate.story - 1]
        if candidate.increment.pinned or not 1 <= duplicate.same_as <= len(candidate.resembles):
            continue
        title = candidate.resembles[duplicate.same_as - 1]
        # Of two stories that repeat each other, one stays.
        if not any(title in (shown[index].story.title, shown[index].increment.title) for index in twins):
            twins[duplicate.story - 1] = title
    return twins


def _noted(candidate: Candidate, title: str, inputs: Inputs) -> Candidate:
    reasons = (
        *candidate.increment.importance_reasons,
        say(inputs.settings.language, "model.duplicate", title=title),
    )
    return candidate.model_copy(
        update={"increment": candidate.increment.model_copy(update={"importance_reasons": reasons})}
    )
