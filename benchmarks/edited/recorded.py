"""Stands in for a model's server, with the replies that a model once gave to the product's own prompts."""

import json
from collections.abc import Sequence
from pathlib import Path

from e1brief.pipeline.editing.questions import tokens_in
from e1brief.schemas.llm import Question, Reply

REPLIES = Path(__file__).with_name("replies")


class Recorded:
    """The replies of one run. A question that has none is kept in `unanswered`, and fails as at a timeout."""

    tokens = 10**9

    def __init__(self, run: str) -> None:
        self.file = REPLIES / f"{run}.json"
        self.answers = json.loads(self.file.read_bytes())["answers"] if self.file.exists() else {}
        self.used: set[str] = set()
        self.unanswered: dict[str, Question] = {}

    async def ask(self, questions: Sequence[Question]) -> list[Reply]:
        return [self.reply(question) for question in questions]

    def take_answers(self, folder: Path) -> None:
        """Record each `NAME.json` that has been put beside a question `NAME.txt`."""
        self.answers |= {file.stem: json.loads(file.read_bytes()) for file in sorted(folder.glob("*.json"))}
        self.save()

    def write_questions(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for stale in folder.glob("*.txt"):
            stale.unlink()
        for name, question in self.unanswered.items():
            text = f"{question.instructions}\n{question.material}\n"
            (folder / f"{name}.txt").write_text(text, encoding="utf-8")

    def forget_unused(self) -> None:
        self.answers = {name: answer for name, answer in self.answers.items() if name in self.used}
        self.save()

    def save(self) -> None:
        """One answer on each line."""
        lines = (
            f'"{name}": {json.dumps(one, ensure_ascii=False)}' for name, one in sorted(self.answers.items())
        )
        self.file.write_text(
            '{"by": "model", "answers": {\n' + ",\n".join(lines) + "\n}}\n", encoding="utf-8"
        )

    def reply(self, question: Question) -> Reply:
        # A choice names stories by their keys, so it still holds when the rules rank the day otherwise.
        name = f"spark-{json.loads(question.material)['date']}" if question.role == "spark" else question.id
        if name not in self.answers:
            self.unanswered[name] = question
            return Reply(question=question.id, error="timeout", model="recorded", sent=False)
        self.used.add(name)
        text = json.dumps(self.answers[name], ensure_ascii=False)
        return Reply(
            question=question.id,
            text=text,
            model="recorded",
            prompt_tokens=tokens_in(question.instructions + question.material),
            completion_tokens=tokens_in(text),
        )
