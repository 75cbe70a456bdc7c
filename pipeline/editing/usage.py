"""What a brief says about the model's part in it."""

from collections.abc import Container, Sequence
from functools import reduce

from e1brief.pipeline.editing.parts import MODELS_OWN, Parts
from e1brief.pipeline.phrases import say, say_all
from e1brief.schemas.answers import Answers
from e1brief.schemas.base import Language
from e1brief.schemas.brief import ModelUsage, Notice
from e1brief.schemas.llm import Reply
from e1brief.schemas.phrases import Said


def usage_of(answers: Answers) -> ModelUsage | None:
    if not (replies := answers.replies):
        return None
    return ModelUsage(
        model=replies[0].model,
        calls=sum(reply.sent for reply in replies),
        prompt_tokens=sum(reply.prompt_tokens for reply in replies),
        completion_tokens=sum(reply.completion_tokens for reply in replies),
        rejected=len(answers.withheld),
    )


def notices_of(replies: Sequence[Reply], language: Language) -> list[Notice]:
    """Give one notice if any question went unanswered."""
    failed = [reply for reply in replies if reply.error]
    if not failed:
        return []
    details = {say(language, f"model.{reply.error}"): reply.detail for reply in failed}
    causes = (
        say(language, "joining.detailed", text=cause, detail=detail) if detail else cause
        for cause, detail in details.items()
    )
    phrase = "model.failed" if len(failed) == len(replies) else "model.partly"
    text = say(language, phrase, cause=say_all(language, causes), failed=len(failed), asked=len(replies))
    return [Notice(code=f"llm_{failed[0].error}", text=text)]


def says_model_failed(notice: Notice) -> bool:
    """Whether it is the notice that no question was answered, so that the model wrote nothing."""
    return isinstance(notice.text, Said) and notice.text.phrase.code == "model.failed"


def refuse_withheld(answers: Answers, parts: Parts, told: Container[str]) -> None:
    """Name the sentences that never reached the model's edit, once for each story and reason."""
    names: dict[tuple[str, str], list[str]] = {}
    for one in answers.withheld:
        if one.story in told:
            field, _, place = one.part.partition(" ")
            name = say(parts.language, f"edits.part_{field}", place=place)
            names.setdefault((one.story, one.reason), []).append(name)
    for (key, reason), withheld in names.items():
        listed = reduce(lambda a, b: say(parts.language, "joining.listed", first=a, second=b), withheld)
        parts.refuse(MODELS_OWN, listed, reason, key)
