"""Has the model edit a day: spark chooses, tom writes, flyp checks, and tom may repair once.

When tokens or time run short, the repairs go first, then the writing from the last story up, then the choice.
"""

import asyncio
from collections.abc import Callable, Sequence
from typing import Protocol

from e1brief.pipeline.decide import Draft
from e1brief.pipeline.editing.choosing import choosing_question, edit_of, sections_of
from e1brief.pipeline.editing.dossier import dossier_of
from e1brief.pipeline.editing.manuscript import Manuscript
from e1brief.pipeline.editing.parts import Parts
from e1brief.pipeline.editing.replies import Answer, parse_answer
from e1brief.pipeline.editing.selection import arrange
from e1brief.schemas.answers import Answers
from e1brief.schemas.edits import Edit, StoryEdit
from e1brief.schemas.llm import Question, Repairs, Reply, Review, Selection, Writing
from e1brief.schemas.primary import PrimaryAnswer
from e1brief.schemas.stories import Candidate

LookUp = Callable[[Sequence[Candidate]], dict[str, PrimaryAnswer]]

STORY_TOKENS = 8_000
"""About what tom's and flyp's questions on one story take together, without their replies."""


class Asker(Protocol):
    tokens: int
    """What is left of the budget."""

    async def ask(self, questions: Sequence[Question]) -> list[Reply]: ...


async def edit_day(draft: Draft, model: Asker, look_up: LookUp) -> Answers:
    return await _Night(draft, model).edit(look_up)


def manuscripts_of(draft: Draft, edit: Edit | None) -> list[Manuscript]:
    """A blank manuscript for each story that the brief will tell, with the bundled ones last."""
    groups, _ = arrange(Parts(draft.pool, edit))
    chosen = [group[0] for group in groups] + [one for group in groups for one in group[1:]]
    tonight = [one.increment.title for one in chosen]
    return [Manuscript(one, draft.pool, draft.document, tonight) for one in chosen]


class _Night:
    def __init__(self, draft: Draft, model: Asker) -> None:
        self.draft, self.model, self.pool = draft, model, draft.pool
        self.settings = draft.inputs.settings.llm
        self.replies: list[Reply] = []
        self.primary: dict[str, PrimaryAnswer] = {}

    async def edit(self, look_up: LookUp) -> Answers:
        selection = await self._choose()
        edit = edit_of(selection, self.pool) if selection else Edit(by="model")
        manuscripts = manuscripts_of(self.draft, edit)
        self.primary = await asyncio.to_thread(look_up, [one.candidate for one in manuscripts])
        await self._write(manuscripts, selection or Selection(picks=[]))
        await self._repair([one for one in manuscripts if one.refused and not one.unchecked])
        return Answers(
            primary=self.primary,
            replies=tuple(self.replies),
            edit=_with_manuscripts(edit, manuscripts),
            withheld=tuple(part for one in manuscripts for part in one.withheld()),
            limits={one.key: one.found_limits() for one in manuscripts if one.limits},
        )

    async def _choose(self) -> Selection | None:
        """Nobody is asked where the day's own edits have chosen, since they would override the answer."""
        draft = self.draft
        dossier = dossier_of(self.pool, draft.state, draft.document)
        if not dossier.candidates or any(edit.select is not None for edit in draft.inputs.edits):
            return None
        room = min(self.settings.token_budget // 3, self.settings.token_budget - self.settings.reply_tokens)
        [selection] = await self._ask([choosing_question(dossier, self.pool, room)], Selection)
        return selection

    async def _write(self, manuscripts: list[Manuscript], selection: Selection) -> None:
        """Only as many stories are begun at once as can also be checked, since no unchecked word stands."""
        while manuscripts:
            affordable = self.model.tokens // (STORY_TOKENS + 2 * self.settings.reply_tokens)
            count = max(1, min(self.settings.concurrency, affordable))
            some, manuscripts = manuscripts[:count], manuscripts[count:]
            questions = [one.writing_question(sections_of(selection, one.key)) for one in some]
            for manuscript, writing in zip(some, await self._ask(questions, Writing), strict=True):
                if writing:
                    manuscript.write(writing)
            await self._review(some)

    async def _review(self, manuscripts: Sequence[Manuscript]) -> None:
        waiting = [one for one in manuscripts if one.unchecked]
        texts = {key: answer.text for key, answer in self.primary.items() if answer.outcome == "full"}
        questions = [one.review_question(texts.get(one.key, "")) for one in waiting]
        for manuscript, review in zip(waiting, await self._ask(questions, Review), strict=True):
            if review:
                manuscript.review(review)

    async def _repair(self, manuscripts: Sequence[Manuscript]) -> None:
        answers = await self._ask([one.repair_question() for one in manuscripts], Repairs)
        for manuscript, repairs in zip(manuscripts, answers, strict=True):
            if repairs:
                manuscript.repair(repairs)
        await self._review(manuscripts)

    async def _ask(self, questions: Sequence[Question], shape: type[Answer]) -> list[Answer | None]:
        replies = await self.model.ask(questions)
        self.replies += replies
        return [None if reply.error else parse_answer(reply.text, shape) for reply in replies]


def _with_manuscripts(edit: Edit, manuscripts: Sequence[Manuscript]) -> Edit:
    stories = dict(edit.increments)
    for manuscript in manuscripts:
        written = {name: value for name, value in manuscript.edit() if value is not None}
        stories[manuscript.key] = stories.get(manuscript.key, StoryEdit()).model_copy(update=written)
    return edit.model_copy(update={"increments": stories})
