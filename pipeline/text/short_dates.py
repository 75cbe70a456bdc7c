"""Reads a date as a list of works gives it, such as `2026.03` or `Mar 2026`, and spells another like it."""

import calendar
import re

from e1brief.pipeline.text.dates import MONTHS

ShortDate = tuple[int, ...]
"""A year, perhaps with a month, and perhaps with a day too."""

_NAMES = "|".join(sorted(MONTHS, key=len, reverse=True))
SHORT_DATE = re.compile(
    rf"(?:(?<![\w.])(?:(?P<before>\d\d?) )?(?P<name>{_NAMES})\.? (?:(?P<after>\d\d?),? )?)?"
    r"(?:(?<![\d.])(?P<year>(?:19|20)\d\d)|['’](?P<short_year>\d\d))"
    # After a space, a number belongs to the date only if its own character follows.
    r"(?:(?P<to_month>[-./]| ?年(?: (?=\d\d? ?月))?)(?P<month>1[0-2]|0?[1-9])"
    r"(?:(?:[-./]| ?月(?: (?=\d\d? ?日))?)(?P<day>\d\d?)(?: ?日)?| ?月)?| ?年)?"
    r"(?!\d|\.\d)",
    re.IGNORECASE,
)


def short_date_in(text: str) -> ShortDate | None:
    if not (found := SHORT_DATE.search(text)):
        return None
    month = MONTHS[found["name"].lower()] if found["name"] else found["month"]
    parts = (
        found["year"] or f"20{found['short_year']}",
        month,
        found["day"] or found["before"] or found["after"],
    )
    return tuple(int(part) for part in parts if part)


def spelt_like(example: re.Match[str], date: ShortDate) -> str:
    """Spell the date as a match of `SHORT_DATE` is spelt. What the date does not know is left out."""
    year, month, day = (*date, 0, 0)[:3]
    text = str(year) if example["year"] else f"{example[0][0]}{year % 100:02}"
    if example["name"] and month:
        name = (calendar.month_abbr if len(example["name"]) <= 4 else calendar.month_name)[month]
        if day and (example["before"] or example["after"]):
            return f"{day} {name} {year}" if example["before"] else f"{name} {day}, {year}"
        return f"{name} {year}"
    chinese = "年" in example[0]
    width = (
        1 if example["month"] and example["month"][0] != "0" and (chinese or len(example["month"]) < 2) else 2
    )
    parts = [
        text,
        *(f"{part:0{width}}" for part, has in ((month, "month"), (day, "day")) if part and example[has]),
    ]
    if chinese:
        before, after = (" " * (spaced in example[0]) for spaced in (" 年", "年 "))
        return after.join(f"{part}{before}{unit}" for part, unit in zip(parts, "年月日", strict=False))
    return (example["to_month"] or "").join(parts)
