"""Checks a model's sentence against the lines that it cites. In doubt it refuses, and the quote stays."""

import re
import unicodedata
from collections.abc import Collection, Sequence

from e1brief.pipeline.links.identity import keys_in
from e1brief.pipeline.text.cues import NO_CUES, Cues, cue
from e1brief.pipeline.text.figures import place_figures
from e1brief.pipeline.text.names import is_coined
from e1brief.pipeline.text.negation import denies
from e1brief.pipeline.text.numbers import quantities_in
from e1brief.pipeline.text.terms import is_chinese
from e1brief.schemas.base import Language

LONGEST = 400
LEAST_SHARED = 0.5
"""The share of a rewritten sentence's words that its source must have, where both are in one language."""

TERM = re.compile(r"[A-Za-z0-9]+(?:[-._/#@:+][A-Za-z0-9]+)*")
ADDRESS = re.compile(r"://|www\.|\]\(|<[a-z/!]|\[\.\]|\w。(?:com|cn|org|net|io|ai)\b")
TITLED = re.compile(r"《([^《》]{1,80})》")
BOTH = re.compile("两(?=者|种|类|方面)")
CHANGE = re.compile(
    r"(?:from |[从由] ?)(\d[\d,.]*\d|\d)[^\d,;，；。]{0,16}?(?: to |[到至] ?)(\d[\d,.]*\d|\d)"
)
CLAIMS = ("claims_mean", "claims_end_to_end", "claims_deployment")
SENTENCE_START = re.compile(r"(?:^|[.!?;:] )\W{0,2}$")


def objection(
    sentence: str, source: str, language: Language, names: Collection[str] = (), cues: Cues = NO_CUES
) -> str | None:
    """What a sentence states that its source does not, or None if it may stand.

    `names` are known product names in lower case, which are caught even where they look like words.
    """
    if not sentence.strip() or len(sentence) > LONGEST or not all(map(_is_readable, sentence)):
        return "form"
    sentence = BOTH.sub("", sentence)
    sentence, source = unicodedata.normalize("NFKC", sentence), unicodedata.normalize("NFKC", source)
    said, given = sentence.lower(), source.lower()
    if any(mark not in given for mark in ADDRESS.findall(said)) or set(keys_in(sentence)) - set(
        keys_in(source)
    ):
        return "link"
    if quantities_in(said) - quantities_in(given) or _measures(sentence, cues) - _measures(source, cues):
        return "number"
    if _has_unknown_term(sentence, given, names, cues) or any(
        title not in given for title in TITLED.findall(said)
    ):
        return "name"
    return None if is_chinese(sentence) == (language == "zh") else "language"


def retells(sentence: str, source: str, cues: Cues = NO_CUES) -> bool:
    """Whether a rewritten point is still about its source, and has not turned it round."""
    said, given = (unicodedata.normalize("NFKC", text).lower() for text in (sentence, source))
    if overstates(said, given, cues):
        return False
    for one, other in ((said, given), (given, said)):
        if _reports_failure(one, cues) and not _is_negative(other, cues):
            return False
    if is_chinese(said) == is_chinese(given):
        words = _words(said)
        return len(words & _words(given)) >= LEAST_SHARED * len(words)
    # All that a translation can be held to is what no language changes.
    numbers = quantities_in(given)
    anchors = numbers | {term.lower() for term in TERM.findall(source) if is_coined(term)}
    return not anchors or bool(anchors & (quantities_in(said) | set(TERM.findall(said))))


def overstates(sentence: str, source: str, cues: Cues = NO_CUES) -> bool:
    """Whether it reverses "from A to B", or adds a claim of a mean, an end-to-end gain or deployment."""
    said, given = sentence.lower(), source.lower()
    changes = set(CHANGE.findall(given))
    if any((new, old) in changes and (old, new) not in changes for old, new in CHANGE.findall(said)):
        return True
    return any(cue(name, cues).search(said) and not cue(name, cues).search(given) for name in CLAIMS)


def closest(sentence: str, sources: Sequence[str]) -> str:
    """The source with which a sentence shares most figures, and then most words."""
    figures, words = quantities_in(sentence), _words(sentence.lower())
    return max(sources, key=lambda one: (len(figures & quantities_in(one)), len(words & _words(one.lower()))))


def _is_readable(character: str) -> bool:
    """Refuses control characters, and alphabets in which a name or a number could pass unseen."""
    if character.isascii() or not character.isalnum():
        return character.isprintable()
    return "\u4e00" <= character <= "\u9fff" or "\uff10" <= character <= "\uff5a" or character in "μµ²³αβγλ"


def _measures(text: str, cues: Cues) -> set[tuple[float, str]]:
    """Values with their units: 72% in a source does not vouch for 72×."""
    spaced = re.sub(r"(?<=\d)-(?=[a-z])", " ", text)  # A "16-byte sketch" has 16 bytes.
    figures = (placed.figure for placed in place_figures(spaced, cues))
    return {(value, figure.unit) for figure in figures for value in (figure.low, figure.high)}


def _has_unknown_term(sentence: str, given: str, names: Collection[str], cues: Cues) -> bool:
    terms = set(TERM.findall(given))
    known = terms | {part for term in terms for part in re.split("[-/:+]", term)}
    measured = [range(placed.start, placed.end) for placed in place_figures(sentence, cues)]
    chinese = is_chinese(sentence)
    for found in TERM.finditer(sentence):
        term = found[0].lower()
        if known & {term, term + "s", term.removesuffix("s")} or not re.search("[a-z]", term):
            continue
        if any(found.start() in span and found.end() - 1 in span for span in measured):
            continue
        # In a Chinese sentence, every Latin word is a name or a term.
        if chinese or term in names or not _is_plain_word(found, cues):
            return True
    return False


def _is_plain_word(found: re.Match[str], cues: Cues) -> bool:
    if re.fullmatch("[a-z]+(?:-[a-z]+)*", found[0]):
        return True
    opens = SENTENCE_START.search(found.string[: found.start()])
    return bool(opens and found[0].istitle() and cue("sentence_openers", cues).fullmatch(found[0].lower()))


def _reports_failure(text: str, cues: Cues) -> bool:
    return denies(text, cues) or bool(cue("model_denial", cues).search(text))


def _is_negative(text: str, cues: Cues) -> bool:
    return _reports_failure(text, cues) or bool(cue("model_negative", cues).search(text))


def _words(text: str) -> set[str]:
    """Chinese characters, and the stems of Latin words."""
    return {word[:5] for word in re.findall("[\u4e00-\u9fff]|[a-z]{4,}", text)}
