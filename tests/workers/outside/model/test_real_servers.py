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


@pytest.mark.parametrize(
    ("status", "body", "detail"),
    [
        (400, {"error": {"code": 400, "message": "too long"}}, "HTTP 400: too long"),
        (404, {"error": "model 'a' not found"}, "HTTP 404: model 'a' not found"),
        (400, {"object": "error", "message": "上下文过长"}, "HTTP 400: 上下文过长"),
        (422, {"detail": [{"input": "the whole question"}]}, "HTTP 422"),
        (400, ["no", "message"], "HTTP 400"),
        (401, {"error": "the key that ends in nted is wrong"}, "HTTP 401"),
        (
            400,
            {"error": "neither sk-invented nor sk-invent nor sk-***ted"},
            "HTTP 400: neither … nor … nor …",
        ),
        (400, {"error": "no (hunter2) for sesame"}, "HTTP 400: no (…) for …"),
        (400, {"error": "at http://a.example/?k=1 with 0123456789abcdef01234"}, "HTTP 400: at … with …"),
        (400, {"error": "word " * 9_999}, "HTTP 400: " + "word " * 47 + "word…"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_keeps_the_servers_reason_short_and_free_of_secrets(
    server, monkeypatch, status, body, detail
):
    address = server.environment["E1BRIEF_LLM_BASE_URL"].replace("//", "//someone:hunter2@")
    monkeypatch.setenv("E1BRIEF_LLM_BASE_URL", f"{address}?key=sesame")
    server.script = lambda _: Raw(status, json.dumps(body))
    [diagnosis] = check_model(LlmSettings())
    assert diagnosis.text == f"the model's server refused the request ({detail})"


def test_a_stand_in_for_a_key_spoils_no_word_of_the_reason(server, monkeypatch):
    monkeypatch.setenv("E1BRIEF_LLM_API_KEY", "x")
    server.script = lambda _: Raw(400, json.dumps({"error": "context exceeded by pin42"}))
    [diagnosis] = check_model(LlmSettings(extra_body={"pass": "pin42"}))
    assert diagnosis.text.endswith("(HTTP 400: context exceeded by …)")
