"""A push, and how it is made harmless and short enough for a channel."""

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

from e1brief.schemas.errors import E1briefError

# `<at …>` (Feishu), `<@id>` (WeCom, Slack, Discord), `<!channel>` (Slack), and a bare `@name` or `@all`.
# An `@` inside a word, as in `pass@1` or an e-mail address, calls nobody.
MENTION = re.compile(
    r"<(?=\s{0,9}/?\s{0,9}(?:at\b|[@!#]))|(?<![A-Za-z0-9/])@|@(?=all|everyone|here)", re.IGNORECASE
)
FULL_WIDTH = {"<": "＜", "@": "＠"}
CUT = "…"


class DeliveryError(E1briefError):
    """A channel did not take a message. The text never holds the channel's address or keys."""

    def __init__(self, cause: str, *, wait_seconds: float = 0) -> None:
        super().__init__(cause)
        self.wait_seconds = wait_seconds


@dataclass(frozen=True)
class Message:
    title: str
    body: str
    link: str

    def without_mentions(self) -> "Message":
        """Return the same words, changed so that nothing in a note can notify a group's members."""
        return Message(_break_mentions(self.title), _break_mentions(self.body), self.link)

    def text(self, fits: Callable[[str], bool]) -> str:
        """Join the title, as much of the body as `fits` allows, and the link."""
        whole = self._around(self.body)
        if fits(whole):
            return whole
        too_long = bisect_left(range(len(self.body)), True, 1, key=lambda end: not fits(self._cut_at(end)))
        length = too_long - 1
        # Half a line could end in half a figure, so a line is cut only where it is the first.
        line_end = self.body.rfind("\n", 0, length)
        return self._cut_at(line_end + 1 if line_end > 0 else length)

    def _cut_at(self, length: int) -> str:
        return self._around(self.body[:length] + CUT)

    def _around(self, body: str) -> str:
        return "\n".join(part for part in (self.title, body, self.link) if part)


def _break_mentions(text: str) -> str:
    return MENTION.sub(lambda found: FULL_WIDTH[found[0]], text)
