"""What e1brief itself says in a brief, in Chinese or English."""

from collections.abc import Iterable
from functools import cache, reduce
from typing import TypeVar, cast

from e1brief.pipeline.catalogue import catalogue
from e1brief.schemas.base import Language, Model
from e1brief.schemas.phrases import Phrase, Said

_T = TypeVar("_T")


def say(language: Language, phrase: str, /, **values: object) -> str:
    """Fill in `<file>.<name>` from `data/phrases`, where each name has a `zh` and an `en` text.

    The result remembers its phrase as long as it is passed on whole, also as a value of another phrase.
    """
    if not values:
        return _without_blanks(language, phrase)
    template = _template(language, phrase)
    used = {
        name: value.phrase if isinstance(value, Said) else str(value)
        for name, value in values.items()
        if f"{{{name}}}" in template
    }
    return Said.of(template.format(**values), Phrase(code=phrase, values=used))


def say_all(language: Language, phrases: Iterable[str]) -> str:
    """Join one or more phrases into one."""
    return reduce(lambda first, second: say(language, "joining.both", first=first, second=second), phrases)


def translated(value: _T, language: Language) -> _T:
    """Say all phrases in a text, a model or a tuple again in this language. Other words stay as they are."""
    if isinstance(value, Said):
        try:
            return cast(_T, _say_again(value.phrase, language))
        except KeyError:  # Another version stored it, and has other phrases.
            return value
    if isinstance(value, Model):
        return value.model_copy(update={name: translated(one, language) for name, one in vars(value).items()})
    if type(value) is tuple:  # A named tuple would lose its names.
        return cast(_T, tuple(translated(one, language) for one in cast(tuple[object, ...], value)))
    return value


def _say_again(phrase: Phrase, language: Language) -> str:
    values = {
        name: _say_again(value, language) if isinstance(value, Phrase) else value
        for name, value in phrase.values.items()
    }
    return say(language, phrase.code, **values)


def _template(language: Language, phrase: str) -> str:
    file, _, name = phrase.partition(".")
    return cast(str, catalogue("phrases")[file][name][language])


@cache
def _without_blanks(language: Language, phrase: str) -> str:
    """Thousands of stories are passed over with the same few phrases."""
    return Said.of(_template(language, phrase).format(), Phrase(code=phrase))
