"""Puts a question for the model together from a role's prompt and its material."""

import hashlib
import json
from importlib.resources import files
from string import Template
from typing import Any

from e1brief.pipeline.editing.replies import ANSWERS
from e1brief.schemas.base import Language
from e1brief.schemas.llm import Pass, Question

LANGUAGES = {"zh": "Simplified Chinese", "en": "English"}

Material = dict[str, Any]


def question(role: Pass, material: Material, language: Language, about: object = None) -> Question:
    """The question's id is a hash of `about`, or else of the material. A recorded reply is found by it."""
    prompts = files("e1brief.pipeline.editing").joinpath("prompts")
    names = (role, "faithful", "rules") if role in ("tom", "repair") else (role, "rules")
    template = "\n".join(prompts.joinpath(f"{name}.txt").read_text(encoding="utf-8") for name in names)
    text = json.dumps({name: value for name, value in material.items() if value}, ensure_ascii=False)
    return Question(
        id=f"{role}-{digest(f'{language} {text if about is None else about}')[:24]}",
        role=role,
        instructions=Template(template).substitute(language=LANGUAGES[language]),
        material=text,
        shape=ANSWERS[role].model_json_schema(),
    )


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def tokens_in(text: str) -> int:
    """Count generously: one token for each Chinese character, or for three letters."""
    return len(text.encode(errors="replace")) // 3 + 1
