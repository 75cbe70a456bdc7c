"""Keeps the model's replies in a file, for a replay, which may write nothing in the workspace."""

from pathlib import Path

from pydantic import ValidationError

from e1brief.schemas.answers import Answers
from e1brief.schemas.llm import Reply
from e1brief.workers.logs import get_logger
from e1brief.workers.workspace.files import write_atomic


def load_replies(file: Path, model: str) -> dict[str, Reply]:
    """Load all that this model said, good or bad. Questions that got no answer are left to be asked again."""
    try:
        replies = Answers.model_validate_json(file.read_bytes()).replies
    except (OSError, ValidationError):
        return {}
    return {reply.question: reply for reply in replies if reply.model == model and reply.prompt_tokens}


def save_answers(file: Path, answers: Answers) -> None:
    try:
        write_atomic(file, answers.model_dump_json(indent=1).encode())
    except OSError as error:
        get_logger().warning("the model's replies were not recorded", cause=str(error))
