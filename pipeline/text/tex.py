"""Turns the TeX that abstracts come with into plain text."""

import re

_STYLED = re.compile(r"\\(?:emph|text[a-z]{0,4}|math[a-z]{2,4}|underline|url)\s?\{([^{}]{0,300})\}")
_MATH = re.compile(r"\$([^$\s]{1,40}|[^$\\]{0,40}\\[^$]{1,80})\$(?!\d)")
_SYMBOL = re.compile(r"\\(times|sim|approx|pm|leq?|geq?|to|rightarrow|cdot)(?![a-zA-Z])|\\([%&_#,])")
_SYMBOLS = {
    "times": "×", "sim": "~", "approx": "≈", "pm": "±", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥",
    "to": "→", "rightarrow": "→", "cdot": "·", ",": " ",
}  # fmt: skip
_BRACED_SIGN = re.compile(r"\{([×,~≈±%])\}")
_MARKUP = re.compile(r"[\\${]|--")
_RANGE = re.compile(r"(?<=[\d%×])--(?=\d)")


def without_tex(text: str) -> str:
    """Remove TeX markup. No letter or digit of what the sentence says is added, changed or lost."""
    if not _MARKUP.search(text):
        return text
    text = _MATH.sub(r"\1", _STYLED.sub(r"\1", _BRACED_SIGN.sub(r"\1", text)))
    text = _SYMBOL.sub(lambda found: _SYMBOLS.get(name := found[1] or found[2], name), text)
    return _RANGE.sub("–", _BRACED_SIGN.sub(r"\1", text))
