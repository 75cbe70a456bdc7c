"""How one correction is written as a line of text."""

import datetime as dt
import re
import unicodedata
from typing import Literal

from e1brief.pipeline.text.dates import DATE, date_in_name
from e1brief.schemas.errors import UsageError
from e1brief.schemas.inputs import Correction
from e1brief.workers.workspace.error_messages import suggestion

ACTIONS: tuple[Literal["pin", "drop", "resolve"], ...] = ("pin", "drop", "resolve")
OPTIONS = ("topic", "date")
# A doubled quote stands for one. `#` starts the reason only on its own, since `PR #12` is a name.
WORD = re.compile(
    r"#(?!\d)(?P<why>.*)"
    r"|(?:(?P<option>[A-Za-z]{2,12}) ?[=＝] ?)?"
    r"(?:[\"“](?P<quoted>(?:[^\"”]|\"\")*+)[\"”](?!\S)|(?P<bare>\S+))"
)
MOST_COLUMNS = 4000


def format_line(correction: Correction) -> str:
    words = [correction.action, _quoted(correction.target)]
    words += [f"topic={_quoted(correction.topic)}"] if correction.topic else []
    words += [f"date={correction.date}"] if correction.date else []
    words += ["#", *correction.why.split()] if correction.why.strip() else []
    line = " ".join(words)
    if not correction.target.strip():
        raise UsageError(f"{correction.action} needs a link, an id or a name")
    if len(line) > MOST_COLUMNS or re.search(r"[\x00-\x1f\ud800-\udfff]", line):
        raise UsageError(f"a correction is plain text of at most {MOST_COLUMNS} characters")
    return line


def parse_line(line: str) -> Correction | None:
    """Return None for a blank line or a comment. A wrong line raises ValueError, in words for the user."""
    first, rest = [*line.split(maxsplit=1), "", ""][:2]
    if not first or first.startswith(("#", "＃")):
        return None
    if len(line) > MOST_COLUMNS:
        raise ValueError(f"the line is longer than {MOST_COLUMNS} characters")
    word = unicodedata.normalize("NFKC", first).lower().rstrip(":")
    action = next((action for action in ACTIONS if action == word), None)
    if action is None:
        raise ValueError(f"a line starts with pin, drop or resolve{suggestion(word, ACTIONS)}")
    target, options, why = _split(rest.strip())
    if not target:
        raise ValueError(f"{action} needs a link, an id or a name")
    date = _date(options["date"]) if "date" in options else None
    return Correction(action=action, target=target, topic=options.get("topic"), date=date, why=why)


def _split(text: str) -> tuple[str, dict[str, str], str]:
    words, options, why = [], {}, ""
    for found in WORD.finditer(text):
        value = found["bare"] or (found["quoted"] or "").replace('""', '"')
        if found["why"] is not None:
            why = found["why"].strip()
        elif not found["option"]:
            words.append(value)
        elif found["option"].lower() in OPTIONS:
            options[found["option"].lower()] = value
        else:
            hint = suggestion(found["option"], OPTIONS) or "; put a name that holds = in quotes"
            raise ValueError(f'unknown option "{found["option"]}"{hint}')
    return " ".join(words), options, why


def _date(text: str) -> dt.date:
    if DATE.fullmatch(unicodedata.normalize("NFKC", text)) and (day := date_in_name(text)):
        return day
    raise ValueError(f'"{text[:40]}" is no date; write YYYY-MM-DD')


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    if re.fullmatch(r"(?![A-Za-z]+[=＝])[^\s\"“”#=＝]\S*", text):
        return text
    return '"' + re.sub('["”]', '""', text) + '"'
