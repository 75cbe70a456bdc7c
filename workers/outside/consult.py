"""Gathers a draft's outside answers: from its stories' primary sources, and from the model."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from e1brief.pipeline.decide import Draft
from e1brief.schemas.answers import Answers
from e1brief.schemas.llm import Reply
from e1brief.schemas.primary import PrimaryAnswer
from e1brief.schemas.settings.environment import Environment
from e1brief.workers.logs import get_logger

if TYPE_CHECKING:
    from e1brief.workers.ledger.connection import Ledger

log = get_logger()


def consult(
    draft: Draft,
    *,
    seconds: float | None = None,
    ledger: "Ledger | None" = None,
    recordings: Path | None = None,
) -> Answers:
    """Ask both at once, for at most `seconds`. A failure outside is an answer, never an exception.

    Primary sources are asked only with a ledger, which paces the requests and caches the answers.
    Where there is none to record the model's replies either, a folder of `recordings` keeps them.
    """
    if not draft.shortlist:
        return Answers()
    allowed = draft.inputs.settings.llm.total_seconds
    seconds = allowed if seconds is None else seconds
    with ThreadPoolExecutor(1) as pool:
        replies = pool.submit(_replies, draft, min(seconds, allowed), recordings)
        primary = _primary(draft, ledger, seconds) if ledger else {}
        return Answers(primary=primary, replies=tuple(replies.result()))


# Each imports its HTTP client only when it is in use.
def _replies(draft: Draft, seconds: float, recordings: Path | None) -> list[Reply]:
    environment = Environment()
    if not (environment.llm_base_url or environment.llm_model):
        return []
    from e1brief.workers.outside.model.passes import ask_model

    try:
        return ask_model(draft, environment, seconds, recordings)
    except Exception as error:  # Publishing is retried for ever, and would fail here each time.
        log.exception("the model could not be asked")
        return [Reply(question="", error="unreachable", detail=type(error).__name__, sent=False)]


def _primary(draft: Draft, ledger: "Ledger", seconds: float) -> dict[str, PrimaryAnswer]:
    if not draft.inputs.settings.verify:
        return {}
    from e1brief.workers.outside.primary import verify_shortlist

    return verify_shortlist(draft.shortlist, draft.inputs.settings, ledger, seconds)
