"""Turns the TeX that abstracts come with into plain text."""

import re

_STYLED = re.compile(
    r"\\(?:emph|text[a-z]{0,6}|math[a-z]{2,4}|underline|url|bm|boldsymbol|operatorname|mbox)\s?\{([^{}]{0,300})\}"
    r"|\{\\(?:it|bf|em|sc|tt|rm) ([^{}]{0,300})\}"
)
_CITATION = re.compile(r"~?\\(?:cite[a-z]?|ref|footnote)\{[^{}]{0,300}\}")
_MATH = re.compile(
    r"\$\$([^$]{1,400})\$\$|\\\((.{1,200}?)\\\)"
    r"|\$(\\[a-z]{2,9})\$|\$([^$\s]{1,80}|[^$\\]{0,40}\\[^$]{1,160}|[^\d\s$][^$]{0,60}(?<! ))\$(?!\d)"
)
_FRACTION = re.compile(r"\\[dt]?frac\{([^{}]{1,80})\}\{([^{}]{1,80})\}")
_SYMBOLS = {
    "times": "×", "sim": "~", "approx": "≈", "pm": "±", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥",
    "to": "→", "rightarrow": "→", "cdot": "·", "infty": "∞", "in": "∈", "sum": "∑", "sqrt": "√", "neq": "≠",
    "ll": "≪", "gg": "≫", "circ": "°", "propto": "∝", "uparrow": "↑", "downarrow": "↓", "ldots": "…",
    "dots": "…", "left": "", "right": "", "quad": " ", ",": " ", ";": " ", "!": "",
}  # fmt: skip
_SYMBOL = re.compile(rf"\\({'|'.join(filter(str.isalpha, _SYMBOLS))})(?![a-zA-Z])|\\([%&_#,])")
_COMMAND = re.compile(r"\\([a-zA-Z]+|[;!])")
_MACRO = re.compile(r"\\([a-zA-Z]+)\{\}")
_BRACED_SIGN = re.compile(r"\{([×,~≈±%=+<>-])\}")
_GROUP = re.compile(r"\{([^{}]*)\}")
_MARKUP = re.compile(r"[\\${]|--|``")
_RANGE = re.compile(r"(?<=[\d%×])--(?=\d)|(?<=[a-z]{3})--(?=[A-Za-z]{3})")
_QUOTED = re.compile(r"``([^`']{1,200})''")
_MOST_NESTING = 3


def without_tex(text: str) -> str:
    """Remove TeX markup and citations. No letter or digit is added, so `\\alpha` becomes "alpha"."""
    if not _MARKUP.search(text):
        return text
    text = _MACRO.sub(r"\1", _CITATION.sub("", _BRACED_SIGN.sub(r"\1", text)))
    for _ in range(_MOST_NESTING):
        text = _STYLED.sub(r"\1\2", text)
    text = _MATH.sub(lambda found: _plain_math(found[found.lastindex or 0]), text)
    text = _SYMBOL.sub(lambda found: _SYMBOLS.get(name := found[1] or found[2], name), text)
    text = re.sub(r"(?<=[\w%)])---(?=\w)", "—", text)
    return _QUOTED.sub(r"“\1”", _RANGE.sub("–", _BRACED_SIGN.sub(r"\1", text)))


def _plain_math(math: str) -> str:
    for _ in range(_MOST_NESTING):
        math = re.sub(r"(?<=[_^])\{([^{}]*)\}", lambda found: _bracketed(found[1]), math)
        math = _FRACTION.sub(lambda found: f"{_bracketed(found[1])}/{_bracketed(found[2])}", math)
    math = _COMMAND.sub(lambda found: _SYMBOLS.get(found[1], found[1]), math)
    return _GROUP.sub(r"(\1)", math.replace("\\{", "{").replace("\\}", "}")).strip()


def _bracketed(term: str) -> str:
    return term if re.fullmatch(r"-?[\w.\\]+", term) else f"({term})"
