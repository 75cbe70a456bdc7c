"""Makes a thing to verify, with an id that stays the same from night to night."""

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
    by: Author = "e1brief",
) -> Check:
    """Make a check whose id is a hash of `kind`, `story` and `about`.

    `about` tells apart two checks of one kind on one story. It should not depend on the brief's language,
    so give the figures or the id at issue. Where it is None, the text is hashed in its place.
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
        by=by,
    )


def phrased_check(
    phrase: str,
    inputs: Inputs,
    *,
    kind: str,
    priority: Priority,
    story: str | None,
    sides: Iterable[Quote] = (),
    about: str = "",
    by: Author = "e1brief",
    **values: object,
) -> Check:
    """Make a check whose text is `phrase` and whose action is `<phrase>_action`, in the brief's language.

    `about` and the `values` fill the blanks of both.
    """
    language = inputs.settings.language
    text, action = (say(language, name, about=about, **values) for name in (phrase, f"{phrase}_action"))
    return make_check(kind, priority, text, action, story=story, sides=sides, about=about, by=by)
