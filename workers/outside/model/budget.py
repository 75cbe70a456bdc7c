"""Puts one brief's questions to the model, within its token budget and its time."""

import asyncio
from collections.abc import Mapping, Sequence

from e1brief.pipeline.editing.questions import tokens_in
from e1brief.pipeline.editing.replies import ANSWERS, parse_answer
from e1brief.schemas.llm import Failure, Question, Reply
from e1brief.workers.outside.model.chat import Chat, ChatError, Completion, QuestionRefusedError

MOST_RECORDED = 20_000
"""Characters of a reply that are kept. The answer comes last, after any reasoning."""
MOST_REFUSALS = 3
"""A server that refuses this many questions before it has answered one is taken to refuse all."""


class BudgetedChat:
    """Every question gets a `Reply`, if only one that says why there is no answer."""

    def __init__(
        self, chat: Chat, seconds: float, recorded: Mapping[str, Reply], ahead: Sequence[Reply] = ()
    ) -> None:
        """A `recorded` reply is paid for when it is used, and those from `ahead` at once."""
        self.chat = chat
        self.settings = chat.settings
        self.recorded = recorded
        self.deadline = asyncio.get_running_loop().time() + seconds
        self.tokens = chat.settings.token_budget - sum(
            one.prompt_tokens + one.completion_tokens for one in ahead
        )
        self.ahead = {one.question: one for one in ahead if not one.error}
        self.asking = 0
        self.turn = asyncio.Condition()
        self.stopped: ChatError | None = None
        """After a failure of the server itself, it is asked nothing more."""
        self.answered = self.refused = 0
        self.waits: set[asyncio.Timeout] = set()

    async def ask(self, questions: Sequence[Question]) -> list[Reply]:
        """Ask all the questions. The earlier ones are served first when tokens or time run short."""
        return list(await asyncio.gather(*map(self._ask, questions)))

    async def _ask(self, question: Question) -> Reply:
        if reply := self.ahead.get(question.id):
            return reply
        if reply := self.recorded.get(question.id):
            self.tokens -= reply.prompt_tokens + reply.completion_tokens
            return reply
        reserved = tokens_in(question.instructions + question.material) + self.settings.reply_tokens
        async with self.turn:
            # What others have reserved may come back unspent, so wait for them before giving up.
            await self.turn.wait_for(
                lambda: (
                    not self.asking or (self.asking < self.settings.concurrency and reserved <= self.tokens)
                )
            )
            if refusal := self._refusal(reserved):
                return self._reply(question, refusal.failure, detail=refusal.detail, sent=False)
            self.asking, self.tokens = self.asking + 1, self.tokens - reserved
        reply = await self._send(question)
        async with self.turn:
            self.asking -= 1
            self.tokens += reserved - reply.prompt_tokens - reply.completion_tokens
            self.turn.notify_all()
        return reply

    def _refusal(self, reserved: int) -> ChatError | None:
        if self.stopped:
            return self.stopped
        if asyncio.get_running_loop().time() >= self.deadline:
            return self._timeout(self.deadline)
        return ChatError("budget") if reserved > self.tokens else None

    async def _send(self, question: Question) -> Reply:
        try:
            completion = await self._complete(question)
        except QuestionRefusedError as error:
            self.refused += 1
            if self.refused >= MOST_REFUSALS and not self.answered:
                self.stopped = error
            return self._reply(question, error.failure, detail=error.detail)
        except ChatError as error:
            self.stopped = error
            return self._reply(question, error.failure, detail=error.detail, sent=error.failure != "settings")
        text = completion.text[-MOST_RECORDED:]
        failure: Failure | None = None
        if not completion.finished:
            failure = "cut_off"
        elif parse_answer(text, ANSWERS[question.role]) is None:
            failure = "broken_json"
        return self._reply(
            question,
            failure,
            text=text,
            prompt_tokens=completion.prompt_tokens or tokens_in(question.instructions + question.material),
            completion_tokens=completion.completion_tokens or tokens_in(completion.text),
        )

    async def _complete(self, question: Question) -> Completion:
        """An answer renews the other questions' time, since a server with one slot kept them waiting."""
        wait = asyncio.timeout_at(self._time_limit())
        try:
            async with wait:
                self.waits.add(wait)
                completion = await self.chat.complete(question)
        except TimeoutError:
            raise self._timeout(wait.when()) from None
        finally:
            self.waits.discard(wait)
        self.answered += 1
        for other in self.waits:
            if not other.expired():
                other.reschedule(self._time_limit())
        return completion

    def _timeout(self, limit: float | None) -> ChatError:
        """Name the setting that this limit came from."""
        name = "total_seconds" if limit == self.deadline else "timeout_seconds"
        return ChatError("timeout", f"{name} = {getattr(self.settings, name):g}")

    def _time_limit(self) -> float:
        return min(self.deadline, asyncio.get_running_loop().time() + self.settings.timeout_seconds)

    def _reply(self, question: Question, error: Failure | None, **fields: object) -> Reply:
        return Reply.model_validate(
            {"question": question.id, "model": self.chat.model, "error": error} | fields
        )
