"""Dates and times of day inside lower-case prose."""

import re
from contextlib import suppress
from datetime import date, timedelta

from casegraph.loaders.parsing.dates import DateOrder, parse_date
from casegraph.loaders.parsing.patterns import pattern

MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_YEAR = r"(?:1[89]|20)\d\d"
# A footnote's number may be stuck to the year, so nothing is asked of what follows it.
DATE = pattern(
    rf"(?=[\djfmasond])(?:\b{_DAY}[ -]?(?:of )?{MONTH}(?![a-z])[.,]?[ -]?(?:in |of )?{_YEAR}"
    rf"|\b{MONTH}\.? {_DAY},? {_YEAR}"
    rf"|(?<![\d./-])(?:{_YEAR} ?年 ?\d\d? ?月 ?\d\d? ?日|{_YEAR}[-/.]\d\d?[-/.]\d\d?(?!\d)"
    rf"|\d\d?[-/.]\d\d?[-/.]{_YEAR}|\d\d?/\d\d?/\d\d(?![\d/])|\d\d?-{MONTH}-\d\d\b))",
    re.ASCII,
)
CLOCK = pattern(
    r"(?=[a\d])(?:\bat (?:about |around |approximately )?(?=\d\d\.?[0-5]\d\b(?! ?(?:m|t|gt|rpm|ton\w+|met\w+)\b))"
    r"|(?<![\d.:°])(?=\d\d?(?::[0-5]\d|[时点]|[0-5]\d ?(?:时|hours|hrs|lt\b|utc)| ?[ap]\.?m\b)))"
    r"(?P<hour>[01]?\d|2[0-3])(?:[:.时点]?[0-5]\d)?(?!\d)(?: ?(?P<half>[ap])\.?m\b)?",
    re.ASCII,
)
_DATED_YEAR = pattern(
    rf"(?<!built )\b(?:in|since) (?:{MONTH} )?({_YEAR})\b(?! (?:m|ton))|({_YEAR}) ?年(?!建)", re.ASCII
)
_COUNTS = ("a", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_LATER_DAY = pattern(
    rf"(?P<day_and_month>\b{_DAY} (?:of )?{MONTH}\b|(?<=on ){MONTH} {_DAY}\b|(?<!\d)\d\d? ?月 ?\d\d? ?日)"
    r"|(?<!\d)(?P<day>\d\d?)(?: ?日|(?:st|nd|rd|th) of the same month)|\b(?:next|following) (?:day|morning)|次日|翌日"
    rf"|\b(?P<later>\d\d?|{'|'.join(_COUNTS)}) days? (?:later|after(?:wards| (?:sailing|leaving|departure)))",
    re.ASCII,
)
MONTH_ALONE = pattern(rf"\b{MONTH},? {_YEAR}\b|{_YEAR} ?年 ?\d\d? ?月", re.ASCII)


def iso_date(written: str, order: DateOrder | None) -> str:
    """Raises `ValueError`, or `AmbiguityError` if the day and the month could be either way round."""
    return parse_date(written.replace(" in ", " "), order)


def moved_on(day: str, folded: str) -> str:
    """The date after a sentence that gives only part of one: "on 18 August", "the next day", "18日".

    >>> moved_on("2020-02-27", "three days later she sank")
    '2020-03-01'
    """
    if len(day) == len("2024-12-02") and (later := _LATER_DAY.search(folded)):
        with suppress(ValueError):
            known = date.fromisoformat(day)
            if written := later["day_and_month"]:
                moved = date.fromisoformat(parse_date(f"{day[:4]} {written}"))
                return (moved.replace(year=moved.year + 1) if (known - moved).days > 300 else moved).isoformat()
            if later["day"]:
                return max(known, known.replace(day=int(later["day"]))).isoformat()
            count = later["later"] or "a"
            return days_after(day, int(count) if count.isdigit() else _COUNTS.index(count) + 1)
    return day


def days_after(day: str, count: int) -> str:
    """A month or a year alone stays as it is."""
    return (date.fromisoformat(day) + timedelta(days=count)).isoformat() if len(day) == len("2024-12-02") else day


def years_in(folded: str) -> list[int]:
    """The years in which a sentence says that something happened, other than in full dates."""
    if "19" not in folded and "20" not in folded:
        return []
    return [int(english or chinese) for english, chinese in _DATED_YEAR.findall(folded)]


def hour_in(folded: str, in_table: bool) -> int | None:
    if not (clock := CLOCK.search(folded)):
        figures = in_table and re.search(r"\b([01]\d|2[0-3])[0-5]\d\d?\b", MONTH_ALONE.sub("", DATE.sub("", folded)))
        return int(figures[1]) if figures else None
    hour = int(clock["hour"])
    afternoon = clock["half"] == "p" or re.search("下午|晚", folded[max(0, clock.start() - 3) : clock.start()])
    return hour % 12 + 12 if afternoon else hour % 12 if clock["half"] else hour
