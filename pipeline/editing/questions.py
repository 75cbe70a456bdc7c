"""What the model is asked. It sees the shortlist's quoted lines and nothing else."""

import hashlib
import json
from collections.abc import Sequence
from importlib.resources import files
from string import Template
from typing import Any

from e1brief.pipeline.editing.replies import ANSWERS
from e1brief.pipeline.text.cues import cue
from e1brief.schemas.base import Quote
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.llm import Pass, Question
from e1brief.schemas.stories import Candidate

LANGUAGES = {"zh": "Simplified Chinese", "en": "English"}
# These keep a question and its reply within the 4k tokens that small local servers allow.
RANKED_STORIES = 12
GIST_CHARACTERS = 140
LINE_CHARACTERS = 600
CRITIQUE_CHARACTERS = 2_000


def ranking_question(shortlist: Sequence[Candidate], inputs: Inputs) -> Question:
    stories = []
    for number, candidate in enumerate(shortlist[:RANKED_STORIES], 1):
        gist = " ".join(
            point.text for point in candidate.increment.points if not gives_orders(point.text, inputs)
        )
        story = {"story": number, "title": _title(candidate, inputs), "gist": gist[:GIST_CHARACTERS]}
        resembles = {place: title[:GIST_CHARACTERS] for place, title in enumerate(candidate.resembles, 1)}
        stories.append(story | ({"resembles": resembles} if resembles else {}))
    topic = inputs.settings.topics.get(inputs.topic)
    about = topic.description[:LINE_CHARACTERS] if topic else ""
    return _question("spark", {"topic": inputs.topic, "about": about, "stories": stories}, inputs)


def critique_question(candidate: Candidate, inputs: Inputs) -> Question:
    return _question(
        "flyp",
        {"title": _title(candidate, inputs), "lines": _numbered(lines_to_criticise(candidate, inputs))},
        inputs,
    )


def rewrite_question(candidate: Candidate, inputs: Inputs) -> Question:
    material = {"title": _title(candidate, inputs), "lines": _numbered(lines_to_rewrite(candidate, inputs))}
    passage = passage_to_relate(candidate, inputs)
    return _question("tom", material | ({"passage": passage} if passage else {}), inputs)


def lines_to_rewrite(candidate: Candidate, inputs: Inputs) -> dict[int, Quote]:
    """The points, by their number in the increment."""
    points = enumerate(candidate.increment.points, 1)
    return {number: point for number, point in points if _is_fit(point.text, inputs)}


def lines_to_criticise(candidate: Candidate, inputs: Inputs) -> dict[int, Quote]:
    """The points, then as much of the notes' other text about the story as there is room for."""
    quotes = list(lines_to_rewrite(candidate, inputs).values())
    room = CRITIQUE_CHARACTERS - sum(len(quote.text) for quote in quotes)
    for telling in candidate.story.tellings:
        for passage in telling.item.passages:
            fits = passage.role == "body" and len(passage.text) <= room and _is_fit(passage.text, inputs)
            if fits and not any(passage.text in quote.text for quote in quotes):
                quotes.append(Quote(path=telling.path, lines=passage.lines, text=passage.text))
                room -= len(passage.text)
    return dict(enumerate(quotes, 1))


def passage_to_relate(candidate: Candidate, inputs: Inputs) -> str:
    nearest = candidate.increment.nearest
    return nearest.text[:LINE_CHARACTERS] if nearest and not gives_orders(nearest.text, inputs) else ""


def gives_orders(text: str, inputs: Inputs) -> bool:
    """Whether a text addresses a model. Such a line is withheld, so that it cannot be cited either."""
    return bool(cue("orders_to_a_model", inputs.settings.cues).search(text.lower()))


def _is_fit(text: str, inputs: Inputs) -> bool:
    return 0 < len(text) <= LINE_CHARACTERS and not gives_orders(text, inputs)


def _title(candidate: Candidate, inputs: Inputs) -> str:
    return "" if gives_orders(candidate.story.title, inputs) else candidate.story.title[:GIST_CHARACTERS]


def _numbered(lines: dict[int, Quote]) -> list[dict[str, Any]]:
    return [{"line": number, "text": quote.text} for number, quote in lines.items()]


def _question(role: Pass, material: dict[str, Any], inputs: Inputs) -> Question:
    language = LANGUAGES[inputs.settings.language]
    text = json.dumps(material, ensure_ascii=False)
    prompts = files("e1brief.pipeline.editing").joinpath("prompts")
    template = "\n".join(
        prompts.joinpath(f"{name}.txt").read_text(encoding="utf-8") for name in (role, "rules")
    )
    return Question(
        id=f"{role}-{hashlib.sha256(f'{language} {text}'.encode(errors='replace')).hexdigest()[:24]}",
        role=role,
        instructions=Template(template).substitute(language=language),
        material=text,
        shape=ANSWERS[role].model_json_schema(),
    )
