"""Connects a day's passes to the configured server, and to the replies that it has given already."""

from collections.abc import Sequence
from pathlib import Path

from e1brief.pipeline.decide import Draft
from e1brief.schemas.answers import Answers
from e1brief.schemas.llm import Reply
from e1brief.schemas.settings.environment import Environment
from e1brief.workers.http.client import run_requests
from e1brief.workers.outside.model.budget import BudgetedChat
from e1brief.workers.outside.model.chat import Chat, ChatError
from e1brief.workers.outside.model.passes import LookUp, edit_day
from e1brief.workers.outside.model.recordings import load_replies, save_answers


def ask_model(
    draft: Draft,
    environment: Environment,
    seconds: float,
    look_up: LookUp,
    recordings: Path | None,
    ahead: Sequence[Reply],
) -> Answers:
    try:
        chat = Chat(environment, draft.inputs.settings.llm)
    except ChatError as error:
        model = environment.llm_model or ""
        reply = Reply(question="", model=model, error=error.failure, detail=error.detail, sent=False)
        return Answers(primary=look_up(draft.shortlist), replies=(reply,))
    file = recordings and recordings / f"{draft.inputs.date}-{draft.inputs.topic}.json"

    async def edit() -> Answers:
        recorded = load_replies(file, chat.model) if file else {}
        return await edit_day(draft, BudgetedChat(chat, seconds, recorded, ahead), look_up)

    answers = run_requests(edit())
    # What was asked ahead and then not needed is part of what the brief has cost.
    unused = tuple(one for one in ahead if not one.error and one not in answers.replies)
    answers = answers.model_copy(update={"replies": answers.replies + unused})
    if file:
        save_answers(file, answers)
    return answers
