"""The manners of real servers: thinking, extra fields, moderation and a single slot."""

import json
import threading
import time

import pytest
from pydantic import ValidationError

from e1brief.ops.doctor.model import TRIAL, check_model
from e1brief.schemas.settings.environment import Environment
from e1brief.schemas.settings.llm import LlmSettings
from e1brief.workers.http.client import run_requests
from e1brief.workers.outside.model.budget import BudgetedChat
from e1brief.workers.outside.model.chat import Chat
from tests.support.model import Raw, completion

ANSWER = {"vetoes": []}


@pytest.fixture
def server(model, monkeypatch):
    model.set_in_environment(monkeypatch)
    model.script = lambda _: ANSWER
    return model


def failures(materials, **llm):
    async def ask():
        questions = [TRIAL.model_copy(update={"id": one, "material": one}) for one in materials]
        return await BudgetedChat(Chat(Environment(), LlmSettings(**llm)), 600, {}).ask(questions)

    return [reply.error for reply in run_requests(ask())]


def test_the_defaults_leave_a_thinking_model_room_for_a_whole_brief(server):
    def thinking(request):
        if request["max_tokens"] < 3_000:
            return completion(None, "length")
        return completion(json.dumps(ANSWER), usage=(3_000, 3_000))

    server.script = thinking
    assert failures(map(str, range(17))) == [None] * 17


@pytest.mark.parametrize(("budget", "reply"), [(4_000, 1_000), (45_000, 3_000), (900_000, 8_000)])
def test_the_default_reply_fits_the_budget_and_a_stated_one_is_kept(budget, reply):
    assert LlmSettings(token_budget=budget).reply_tokens == reply
    assert LlmSettings(token_budget=budget, reply_tokens=70).reply_tokens == 70


def test_a_field_that_the_server_needs_is_sent(server):
    server.script = lambda request: ANSWER if request.get("enable_thinking") is False else Raw(400)
    assert failures("a") == ["refused"]
    assert failures("a", extra_body={"enable_thinking": False}) == [None]


def test_extra_fields_cannot_replace_the_question():
    with pytest.raises(ValidationError, match="cannot set messages"):
        LlmSettings(extra_body={"messages": []})


def test_a_moderated_question_costs_neither_the_others_nor_their_format(server):
    server.script = lambda request: Raw(400) if request["messages"][1]["content"] == "a" else ANSWER
    assert failures("abc", concurrency=1) == ["refused", None, None]
    assert server.requests[-1]["response_format"]["type"] == "json_schema"


def test_a_server_that_refuses_everything_is_soon_left_alone(server):
    server.script = lambda _: Raw(400)
    assert failures("abcdefgh", concurrency=1) == ["refused"] * 8
    assert {request["messages"][1]["content"] for request in server.requests} == {"a", "b", "c"}


def test_waiting_for_a_single_slot_is_no_timeout(server):
    slot = threading.Lock()

    def one_at_a_time(_):
        with slot:
            time.sleep(0.2)
            return ANSWER

    server.script = one_at_a_time
    assert failures(map(str, range(15)), concurrency=15, timeout_seconds=2.5) == [None] * 15


@pytest.mark.parametrize(
    ("response", "level", "words"),
    [
        (ANSWER, "ok", "scripted answered"),
        (Raw(401, "bad key sk-invented"), "error", "HTTP 401"),
        (completion(None, "length"), "error", "reply_tokens"),
    ],
)
def test_doctor_asks_the_model_and_says_what_to_change(server, response, level, words):
    server.script = lambda _: response
    [diagnosis] = check_model(LlmSettings())
    assert (diagnosis.level, len(server.requests)) == (level, 1)
    assert words in str(diagnosis)
    assert "sk-invented" not in str(diagnosis)
