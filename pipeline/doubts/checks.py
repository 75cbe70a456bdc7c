"""Makes a thing to verify, with an id that stays the same from night to night."""

import datetime as dt
import hashlib
from collections.abc import Iterable

from e1brief.pipeline.phrases import say
from e1brief.pipeline.text.display import clip
from e1brief.schemas.base import Quote
from e1brief.schemas.brief import Author, Check, Priority
from e1brief.schemas.inputs import Inputs

_LONGEST_SIDE = 320


def make_check(
    kind: str,
    priority: Priority,
    text: str,
    action: str,
    *,
    story: str | None = None,
    sides: Iterable[Quote] = (),
    about: str | None = None,
    raised: dt.date | None = None,
    by: Author = "e1brief",
) -> Check:
    """The id comes from `kind`, `story` and `about`, which tells apart two checks of one kind on one story.

    Give `about` in no language, such as the figures at issue. Without it the text stands in.
    """
    identity = "\n".join((kind, story or "", text if about is None else about))
    return Check(
        kind=kind,
        priority=priority,
        text=text,
        action=action,
        id="v" + hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:6],
        story=story,
        sides=tuple(side.model_copy(update={"text": clip(side.text, _LONGEST_SIDE)}) for side in sides),
        raised=raised,
        by=by,
    )


def phrased_check(
    kind: str,
    priority: Priority,
    phrase: str,
    inputs: Inputs,
    *,
    story: str | None,
    sides: Iterable[Quote],
    about: str = "",
    **values: object,
) -> Check:
    """A check worded by `checks.<phrase>` and `checks.<phrase>_action`, in the brief's language."""
    language = inputs.settings.language
    text, action = (say(language, f"checks.{name}", **values) for name in (phrase, f"{phrase}_action"))
    return make_check(kind, priority, text, action, story=story, sides=sides, about=about, raised=inputs.date)
