"""Reads a model's reply as the answer that its pass expects."""

import json
from typing import TypeVar

from e1brief.schemas.base import Model
from e1brief.schemas.llm import Pass, Repairs, Review, Selection, Writing

Answer = TypeVar("Answer", bound=Model)
ANSWERS: dict[Pass, type[Model]] = {"spark": Selection, "tom": Writing, "flyp": Review, "repair": Repairs}


def parse_answer(text: str, shape: type[Answer]) -> Answer | None:
    """The JSON object in a reply, past any reasoning or code fence. None if it has the wrong shape."""
    # Some chat templates leave out the opening tag.
    answer = text.rpartition("</think>")[2]
    try:
        value, _ = json.JSONDecoder(strict=False).raw_decode(answer, answer.index("{"))
        return shape.model_validate(value)
    except (ValueError, RecursionError):
        return None
