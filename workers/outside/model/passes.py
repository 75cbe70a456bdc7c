"""Asks the model to rank a day's stories, and then to rewrite and to criticise those that are chosen."""

from collections.abc import Mapping
from pathlib import Path

from e1brief.pipeline.decide import Draft
from e1brief.pipeline.editing import rerank
from e1brief.pipeline.editing.questions import (
    critique_question,
    lines_to_rewrite,
    ranking_question,
    rewrite_question,
)
from e1brief.pipeline.picking.choice import choose
from e1brief.schemas.llm import Reply
from e1brief.schemas.settings.environment import Environment
from e1brief.workers.http.client import run_requests
from e1brief.workers.outside.model.budget import BudgetedChat
from e1brief.workers.outside.model.chat import Chat, ChatError
from e1brief.workers.outside.model.recordings import load_replies, save_replies


def ask_model(draft: Draft, environment: Environment, seconds: float, recordings: Path | None) -> list[Reply]:
    try:
        chat = Chat(environment, draft.inputs.settings.llm)
    except ChatError as error:
        model = environment.llm_model or ""
        return [Reply(question="", model=model, error=error.failure, detail=error.detail, sent=False)]
    file = recordings and recordings / f"{draft.inputs.date}-{draft.inputs.topic}.json"
    replies = run_requests(_passes(draft, chat, seconds, load_replies(file, chat.model) if file else {}))
    if file:
        save_replies(file, replies)
    return replies


async def _passes(draft: Draft, chat: Chat, seconds: float, recorded: Mapping[str, Reply]) -> list[Reply]:
    inputs, model = draft.inputs, BudgetedChat(chat, seconds, recorded)
    ranked = await model.ask([ranking_question(draft.shortlist, inputs)] if len(draft.shortlist) > 1 else [])
    chosen = choose(rerank(draft.shortlist, ranked, inputs)[0], inputs.settings)
    to_rewrite = [one for one in chosen if lines_to_rewrite(one, inputs)]
    questions = [ask(one, inputs) for ask in (rewrite_question, critique_question) for one in to_rewrite]
    return ranked + await model.ask(questions)
