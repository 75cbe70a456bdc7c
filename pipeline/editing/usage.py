"""What a brief says about the model's part in it."""

from collections.abc import Sequence

from e1brief.pipeline.phrases import say, say_all
from e1brief.schemas.base import Language
from e1brief.schemas.brief import ModelUsage, Notice
from e1brief.schemas.llm import Reply


def usage_of(replies: Sequence[Reply], rejected: int) -> ModelUsage:
    return ModelUsage(
        model=replies[0].model,
        calls=sum(reply.sent for reply in replies),
        prompt_tokens=sum(reply.prompt_tokens for reply in replies),
        completion_tokens=sum(reply.completion_tokens for reply in replies),
        rejected=rejected,
    )


def notices_of(replies: Sequence[Reply], language: Language) -> list[Notice]:
    """Gives one notice if any question went unanswered."""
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
