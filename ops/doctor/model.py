"""Checks the model by asking it one small question, in the way that a night's questions are asked."""

from collections.abc import Iterator

from e1brief.ops.doctor.diagnosis import Diagnosis
from e1brief.pipeline.phrases import say
from e1brief.schemas.llm import Failure, Question, Reply, Review
from e1brief.schemas.settings.environment import Environment
from e1brief.schemas.settings.llm import LlmSettings
from e1brief.workers.http.client import run_requests
from e1brief.workers.outside.model.budget import BudgetedChat
from e1brief.workers.outside.model.chat import Chat, ChatError

TRIAL = Question(
    id="doctor",
    role="flyp",
    instructions='Veto each false sentence. Answer in JSON, as {"vetoes": [{"id": "...", "why": "..."}]}.',
    material='{"a": "Two is less than one."}',
    shape=Review.model_json_schema(),
)
REMEDIES: dict[Failure, str] = {
    "settings": "Correct that variable, or unset E1BRIEF_LLM_BASE_URL and E1BRIEF_LLM_MODEL.",
    "unreachable": "Start the server, or correct E1BRIEF_LLM_BASE_URL.",
    "refused": "Check the key, the model's name and its context. Some servers need `extra_body` under [llm].",
    "rate_limit": "Check the account's quota, or try again later.",
    "timeout": "Raise `timeout_seconds` and `total_seconds` under [llm], or use a faster model.",
    "cut_off": "Raise `reply_tokens` under [llm], or turn thinking off with `extra_body`.",
    "broken_json": "Use a more capable model, or another `response_format` under [llm].",
    "budget": "Raise `token_budget` under [llm].",
}


def check_model(settings: LlmSettings) -> Iterator[Diagnosis]:
    environment = Environment()
    if not (environment.llm_base_url or environment.llm_model):
        yield Diagnosis("model", "ok", "none: briefs quote their notes")
        return
    reply = run_requests(_ask(environment, settings))
    if reply.error:
        cause = say("en", f"model.{reply.error}") + (f" ({reply.detail})" if reply.detail else "")
        yield Diagnosis("model", "error", cause, REMEDIES[reply.error])
    else:
        yield Diagnosis("model", "ok", f"{reply.model} answered a trial question")


async def _ask(environment: Environment, settings: LlmSettings) -> Reply:
    try:
        chat = Chat(environment, settings)
    except ChatError as error:
        return Reply(question=TRIAL.id, error=error.failure, detail=error.detail, sent=False)
    [reply] = await BudgetedChat(chat, settings.total_seconds, {}).ask([TRIAL])
    return reply
