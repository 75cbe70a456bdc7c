"""e1brief's own words, stored with the codes from which they can be said again in another language."""

from functools import lru_cache
from typing import Annotated, Any, Self

from pydantic import WrapValidator, computed_field, model_validator

from e1brief.schemas.base import Model, omitted_when_empty


class Phrase(Model):
    """Something that e1brief says, in no language."""

    code: str
    values: "dict[str, str | Phrase]" = omitted_when_empty({})
    """What fills its blanks: other people's words and figures as they are, or further phrases."""


class Said(str):
    """A phrase in one language. It is a string in every way, and any change to it gives a plain one."""

    phrase: Phrase

    @classmethod
    def of(cls, text: str, phrase: Phrase) -> Self:
        said = cls(text)
        said.phrase = phrase
        return said


Words = Annotated[str, WrapValidator(lambda text, check: text if isinstance(text, Said) else check(text))]
"""A field of a `Phrased` model that may be `Said`. A plain `str` field would forget the phrase."""


class Phrased(Model):
    """Writes the phrases of its `Words` to `codes`, and joins them to their text again when it is read."""

    @computed_field(exclude_if=lambda codes: not codes)  # type: ignore[prop-decorator]
    @property
    def codes(self) -> dict[str, Phrase | tuple[Phrase | None, ...]]:
        """For each field that e1brief worded, its phrase. A list of texts has a list of phrases."""
        codes: dict[str, Phrase | tuple[Phrase | None, ...]] = {}
        for name, value in vars(self).items():
            if isinstance(value, Said):
                codes[name] = value.phrase
            elif isinstance(value, tuple) and any(isinstance(one, Said) for one in value):
                codes[name] = tuple(one.phrase if isinstance(one, Said) else None for one in value)
        return codes

    @model_validator(mode="before")
    @classmethod
    def _with_phrases(cls, data: Any) -> Any:
        if not isinstance(data, dict) or not isinstance(codes := data.get("codes"), dict):
            return data
        return data | {name: _joined(data[name], code) for name, code in codes.items() if name in data}


def _joined(text: object, code: object) -> object:
    if isinstance(text, list | tuple) and isinstance(code, list | tuple) and len(text) == len(code):
        return tuple(map(_joined, text, code))
    if not (isinstance(text, str) and isinstance(code, dict)):
        return text
    is_bare = len(code) == 1 and isinstance(code.get("code"), str)
    return _without_blanks(text, code["code"]) if is_bare else Said.of(text, Phrase(**code))


@lru_cache(maxsize=256)
def _without_blanks(text: str, code: str) -> Said:
    """Hundreds of a brief's stories are passed over in the same words."""
    return Said.of(text, Phrase(code=code))
