"""Gathers a draft's outside answers: from its stories' primary sources, and from the model."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from e1brief.pipeline.decide import Draft
from e1brief.schemas.answers import Answers
from e1brief.schemas.llm import Reply
from e1brief.schemas.primary import PrimaryAnswer
from e1brief.schemas.settings.environment import Environment
from e1brief.schemas.stories import Candidate
from e1brief.workers.logs import get_logger

if TYPE_CHECKING:
    from e1brief.workers.ledger.connection import Ledger

log = get_logger()

LOOK_UP_SHARE = 0.2
"""The share of the time that primary sources may take while the model waits for them."""


def consult(
    draft: Draft,
    *,
    seconds: float | None = None,
    ledger: "Ledger | None" = None,
    recordings: Path | None = None,
    ahead: Sequence[Reply] = (),
) -> Answers:
    """Ask for at most `seconds`. A failure outside is an answer, never an exception.

    Primary sources are asked only with a ledger, which paces the requests and caches the answers.
    Where there is none to record the model's replies either, a folder of `recordings` keeps them.
    `ahead` are the replies that the model gave before the cutoff.
    """
    settings = draft.inputs.settings
    allowed = settings.llm.total_seconds if seconds is None else seconds

    # Each imports its HTTP client only when it is in use.
    def look_up(stories: Sequence[Candidate], *, in_full: bool = True) -> dict[str, PrimaryAnswer]:
        if not (ledger and settings.verify and stories):
            return {}
        from e1brief.workers.outside.primary import verify_in_full, verify_shortlist

        if in_full:
            return verify_in_full(stories, settings, ledger, allowed * LOOK_UP_SHARE)
        return verify_shortlist(stories, settings, ledger, allowed)

    environment = Environment()
    if not (environment.llm_base_url or environment.llm_model):
        return Answers(primary=look_up(draft.shortlist, in_full=False))
    from e1brief.workers.outside.model.asking import ask_model

    try:
        return ask_model(
            draft, environment, min(allowed, settings.llm.total_seconds), look_up, recordings, ahead
        )
    except Exception as error:  # Publishing is retried for ever, and would fail here each time.
        log.exception("the model could not be asked")
        return Answers(
            replies=(Reply(question="", error="unreachable", detail=type(error).__name__, sent=False),)
        )
