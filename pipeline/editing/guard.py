"""Checks that a written sentence has no link, figure or name that its source lacks."""

import re
import unicodedata
from collections.abc import Callable

from e1brief.pipeline.links.identity import keys_in
from e1brief.pipeline.text.cues import NO_CUES, Cues, cue
from e1brief.pipeline.text.dates import months_named
from e1brief.pipeline.text.figures import place_figures
from e1brief.pipeline.text.numbers import every_number_in, quantities_in, scaled_numbers
from e1brief.pipeline.text.terms import terms_of

LONGEST = 400

TERM = re.compile(r"[A-Za-z0-9]+(?:[-._/#@:+][A-Za-z0-9]+)*")
COMMON = re.compile(r"[a-z]+(?:-[a-z]+)*|[A-Z]{2,4}s?")
SIZED = re.compile(r"[\d.]+[KMBT]\b")
ADDRESS = re.compile(r"://|www\.|\]\(|<[a-z/!]|\[\.\]|\w。(?:com|cn|org|net|io|ai)\b")
TITLED = re.compile(r"《([^《》]{1,80})》")
PAIR = re.compile(
    r"[两二](?![倍成百千万亿十分点])|\btwo\b(?! (?:times|hundred|thousand|million|billion|third))"
)
"""Prose says "the two" of any pair, whether or not its source has counted them."""
SENTENCE_START = re.compile(r"(?:^|[.!?;:] )\W{0,2}$")


def objection(
    sentence: str, source: str, cues: Cues = NO_CUES, is_known: Callable[[str], bool] = lambda _: False
) -> str | None:
    """Name what a sentence states that its source does not, or give None if it may stand.

    `is_known` vouches for a term that the source lacks, such as the story's own name.
    """
    if not sentence.strip() or len(sentence) > LONGEST:
        return "form"
    if not all(_is_readable(one) or (one.isprintable() and one in source) for one in sentence):
        return "form"
    sentence, source = unicodedata.normalize("NFKC", sentence), unicodedata.normalize("NFKC", source)
    said, given = sentence.lower(), source.lower()
    if any(mark not in given for mark in ADDRESS.findall(said)) or {*keys_in(sentence)} - {*keys_in(source)}:
        return "link"
    # The digits of a name, as in "H100", are checked with the name.
    unnamed = TERM.sub(lambda term: " " if term[0][0].isalpha() and is_known(term[0]) else term[0], sentence)
    if _has_unknown_number(unnamed, source, cues):
        return "number"
    titles = TITLED.findall(said)
    if _has_unknown_term(sentence, given, cues, is_known) or any(title not in given for title in titles):
        return "name"
    return None


def terms_in(text: str) -> set[str]:
    """Its Latin terms in lower case, whole and in parts, with and without the ending of a plural."""
    whole = set(TERM.findall(unicodedata.normalize("NFKC", text).lower()))
    terms = whole | {part for term in whole for part in re.split("[-/:+_]", term)}
    return terms | {term + "s" for term in terms} | {term.removesuffix("s") for term in terms}


def common_terms(text: str) -> set[str]:
    """The terms of a field: its words in lower case, and short acronyms such as GPU."""
    return terms_in(" ".join({one for one in TERM.findall(text) if COMMON.fullmatch(one)}))


def _is_readable(character: str) -> bool:
    """Refuses control characters, and alphabets in which a name or a number could pass unseen."""
    if character.isascii() or not character.isalnum():
        return character.isprintable()
    return "\u4e00" <= character <= "\u9fff" or "\uff10" <= character <= "\uff5a" or character in "μµ²³αβγλ"


def _has_unknown_number(sentence: str, source: str, cues: Cues) -> bool:
    """A value may be spelt otherwise (25K, 2.5 万, 25,000), but 72% in a source does not vouch for 72×."""
    measured, plain = _measures(source, cues), _without_figures(source, cues)
    values = {value for _, value in scaled_numbers(source)}
    loose = {value for _, value in scaled_numbers(plain)} | set(
        map(float, every_number_in(SIZED.sub(" ", plain)))
    )
    # A table keeps its units in the header, and not every unit is known.
    if any(one not in measured and one[0] not in loose for one in _measures(sentence, cues)):
        return True
    rest = PAIR.sub(" ", _without_figures(sentence, cues).lower())
    for written, value in scaled_numbers(rest):
        if value in values:
            rest = re.sub(rf"(?<![\d.]){re.escape(written)}(?![\d]|\.\d)", " ", rest)
    given = quantities_in(source) | {str(month) for month in months_named(source)}
    return bool(quantities_in(rest) - given - {f"{value:g}" for value, _ in measured})


def _without_figures(text: str, cues: Cues) -> str:
    for placed in reversed(list(place_figures(text, cues))):
        text = f"{text[: placed.start]} {text[placed.end :]}"
    return text


def _measures(text: str, cues: Cues) -> set[tuple[float, str]]:
    spaced = re.sub(r"(?<=\d)-(?=[a-z])", " ", text)  # A "16-byte sketch" has 16 bytes.
    figures = (placed.figure for placed in place_figures(spaced, cues))
    return {(value, figure.unit) for figure in figures for value in (figure.low, figure.high)}


def _has_unknown_term(sentence: str, given: str, cues: Cues, is_known: Callable[[str], bool]) -> bool:
    known, words = terms_in(given), _without_figures(sentence, cues)
    # In a Chinese sentence, every Latin word is a name or a term.
    chinese = bool(re.search("[\u4e00-\u9fff]", sentence))
    for found in TERM.finditer(words):
        if found[0].lower() in known or is_known(found[0]) or re.fullmatch(r"[\d\W]+[Kk]?", found[0]):
            continue
        parts = re.split("[-/:+]", found[0])
        if all(part.lower() in known or is_known(part) or part.isdecimal() for part in parts):
            continue
        if chinese or not _is_plain_word(found, given, cues):
            return True
    return False


def _is_plain_word(found: re.Match[str], given: str, cues: Cues) -> bool:
    """A capital marks a name, unless it opens a sentence with an everyday word or a form of the source's."""
    word = found[0].lower()
    if not re.fullmatch("[A-Za-z][a-z]*(?:-[a-z]+)*", found[0]):
        return False
    if found[0] == word:
        return True
    everyday = cue("sentence_openers", cues).fullmatch(word.partition("-")[0])
    opens = SENTENCE_START.search(found.string[: found.start()])
    return bool(opens and (everyday or frozenset() < terms_of(word) <= terms_of(given)))
