"""Runs the editor's three passes against the server that the environment names."""

import asyncio
from collections.abc import Mapping
from pathlib import Path

import httpx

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
from e1brief.workers.http.proxies import PROXY_ADVICE, UNUSABLE_PROXY
from e1brief.workers.outside.model.chat import Chat
from e1brief.workers.outside.model.interview import Interview
from e1brief.workers.outside.model.recordings import load_replies, save_replies


def ask_model(draft: Draft, environment: Environment, seconds: float, recordings: Path | None) -> list[Reply]:
    model = environment.llm_model or ""
    if mistake := _mistake(environment):
        return _unasked(model, mistake)
    try:
        client = _client(environment)
    except UNUSABLE_PROXY:
        return _unasked(model, PROXY_ADVICE)
    file = recordings and recordings / f"{draft.inputs.date}-{draft.inputs.topic}.json"
    # Not `asyncio.run`, which would wait past the deadline for a name lookup that hangs.
    loop = asyncio.new_event_loop()
    try:
        replies = loop.run_until_complete(
            _passes(draft, client, model, seconds, load_replies(file, model) if file else {})
        )
    finally:
        loop.run_until_complete(loop.shutdown_asyncgens())
        loop.close()
    if file:
        save_replies(file, replies)
    return replies


def _unasked(model: str, mistake: str) -> list[Reply]:
    return [Reply(question="", model=model, error="settings", detail=mistake, sent=False)]


async def _passes(
    draft: Draft, client: httpx.AsyncClient, model: str, seconds: float, recorded: Mapping[str, Reply]
) -> list[Reply]:
    inputs, settings = draft.inputs, draft.inputs.settings
    async with client:
        interview = Interview(Chat(client, model, settings.llm), settings.llm, seconds, recorded)
        to_rank = len(draft.shortlist) > 1
        ranked = await interview.ask([ranking_question(draft.shortlist, inputs)] if to_rank else [])
        chosen = [
            one
            for one in choose(rerank(draft.shortlist, ranked, inputs)[0], settings)
            if lines_to_rewrite(one)
        ]
        questions = [ask(one, inputs) for ask in (rewrite_question, critique_question) for one in chosen]
        return ranked + await interview.ask(questions)


def _client(environment: Environment) -> httpx.AsyncClient:
    url = httpx.URL((environment.llm_base_url or "").strip())
    path = url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    headers = {"Content-Type": "application/json"}
    if environment.llm_api_key:
        headers["Authorization"] = f"Bearer {environment.llm_api_key.get_secret_value().strip()}"
    return httpx.AsyncClient(
        base_url=url.copy_with(path=path, query=None), params=url.params, headers=headers, timeout=None
    )


def _mistake(environment: Environment) -> str | None:
    """The variable that is missing or malformed."""
    try:
        url = httpx.URL((environment.llm_base_url or "").strip())
    except httpx.InvalidURL:
        return "E1BRIEF_LLM_BASE_URL"
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        return "E1BRIEF_LLM_BASE_URL"
    key = environment.llm_api_key.get_secret_value().strip() if environment.llm_api_key else ""
    if not (key.isascii() and key.isprintable()):
        return "E1BRIEF_LLM_API_KEY"
    return None if environment.llm_model else "E1BRIEF_LLM_MODEL"
