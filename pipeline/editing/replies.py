"""Reads a model's reply as the answer that its pass expects."""

import json
from collections.abc import Sequence
from typing import TypeVar

from e1brief.schemas.base import Model
from e1brief.schemas.llm import Critique, Pass, Question, Ranking, Reply, Rewrite

Answer = TypeVar("Answer", bound=Model)
ANSWERS: dict[Pass, type[Model]] = {"spark": Ranking, "flyp": Critique, "tom": Rewrite}


def parse_answer(text: str, shape: type[Answer]) -> Answer | None:
    """The JSON object in a reply, past any reasoning or code fence. None if it has the wrong shape."""
    # Some chat templates leave out the opening tag.
    answer = text.rpartition("</think>")[2]
    try:
        value, _ = json.JSONDecoder(strict=False).raw_decode(answer, answer.index("{"))
        return shape.model_validate(value)
    except (ValueError, RecursionError):
        return None


def answer_to(question: Question, replies: Sequence[Reply], shape: type[Answer]) -> Answer | None:
    reply = next((reply for reply in replies if reply.question == question.id and not reply.error), None)
    return parse_answer(reply.text, shape) if reply else None
