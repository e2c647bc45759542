"""Dates as people write them, to ISO texts that are as precise as what was written."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import Literal, TypeAlias

from casegraph.graph.errors import Remedy
from casegraph.loaders.parsing.cells import AmbiguityError, plain, shown
from casegraph.loaders.parsing.patterns import pattern
from casegraph.loaders.parsing.sheet import StoredNumber

DateOrder: TypeAlias = Literal["dmy", "mdy"]

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:size]: number for number, name in enumerate(_MONTHS.split(), 1) for size in (3, 4, 9)}
_WEEKDAY = pattern(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(星期|周)[一二三四五六日天]")
_FILLER = pattern(r"(?<=\d)(st|nd|rd|th)\b|\b(of|at|the)\b|[-–/.,()年月日号]")
_ZONE = (
    r" ?(?P<half>[ap])?(?(half)\.?m\.?) ?\(?(?:lt|local|(?P<utc>z|utc|gmt)?"
    r" ?(?:(?P<sign>[-+])(?P<zone_hour>\d\d?)(?::?(?P<zone_minute>\d\d))?|(?(utc)\+?)))\)?$"
)
_TIME_IN_DATE = pattern(
    r"(?:(?<=\d)t|(?<=[ 日]))(?P<hour>\d\d?)[:时点](?:(?P<minute>\d\d?)(?:[:分](?:(?P<second>\d\d)(?:\.\d+)?秒?)?)?)?"
    + _ZONE
)
_TIME_ALONE = pattern(
    r"(?P<hour>\d\d?)[:.h时点]?(?:(?P<minute>\d\d)(?:[:.分](?:(?P<second>\d\d)(?:\.\d+)?秒?)?)?)?" + _ZONE
)
_YEAR_LAST = pattern(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4}|\d\d)\b")
_SPREADSHEET_DAY_ZERO = datetime(1899, 12, 30)
_SERIAL = pattern(r"\d{5}(?:[.,]\d+)?")  # A date cell that lost its format shows the days since then.


def settled_order(texts: Iterable[str], stated: DateOrder | None) -> DateOrder | None:
    """The one order that the texts prove, or else the user's: 25/12/2024 has the day first, 01/02/2024 may not."""
    pairs = [(int(match[1]), int(match[2])) for text in texts if (match := _YEAR_LAST.match(text))]
    proven: set[DateOrder] = {"dmy" if one > 12 else "mdy" for one, other in pairs if (one > 12) != (other > 12)}
    return proven.pop() if len(proven) == 1 else stated


def parse_date(text: str, order: DateOrder | None = None) -> str:
    """Raises `ValueError`. A time of 00:00 with no zone is a placeholder, and is dropped.

    >>> parse_date("2 Dec 2024 2:30 pm"), parse_date("01/02/2024", "dmy")
    ('2024-12-02T14:30', '2024-02-01')
    """
    written = plain(text)
    if _SERIAL.fullmatch(written):
        written = f"{_from_serial(written):%Y-%m-%d %H:%M}"
    clock = _TIME_IN_DATE.search(written)
    try:
        parts = _year_month_day(written[: clock.start()] if clock else written, order)
        day = date(*[*parts, 1, 1][:3])
        if day.year < 1000 or (clock and len(parts) < 3):
            raise ValueError
        return day.isoformat()[: 1 + 3 * len(parts)] + (_iso_time(clock) if clock else "")
    except AmbiguityError:
        remedy = Remedy("say which", "date_order", ("dmy", "mdy"))
        raise AmbiguityError(f"{shown(text)} may have the day or the month first", remedy) from None
    except (ValueError, OverflowError):
        raise ValueError(f"{shown(text)} is not a date such as 2024-12-02 or 2 December 2024") from None


def parse_time(text: str) -> str:
    """What follows an ISO date: "T14:30", or nothing for the placeholder 00:00."""
    if re.fullmatch(r"0\.\d+" if isinstance(text, StoredNumber) else r"0[.,]\d{3,}", text):
        text = f"{_from_serial(text):%H:%M}"
    try:
        if clock := _TIME_ALONE.fullmatch(plain(text)):
            return _iso_time(clock)
    except ValueError:
        pass
    raise ValueError(f"{shown(text)} is not a time such as 14:30")


def _from_serial(days: str) -> datetime:
    return _SPREADSHEET_DAY_ZERO + timedelta(minutes=round(float(days.replace(",", ".")) * 24 * 60))


def _year_month_day(text: str, order: DateOrder | None) -> list[int]:
    if number := re.fullmatch(r"(\d+)(?:[.,]0)?", text):
        digits = number[1]
        if len(digits) in (4, 8) or (len(digits) == 6 and digits[:2] in ("19", "20")):
            return [int(part) for part in (digits[:4], digits[4:6], digits[6:]) if part]
    words = re.findall(r"\d+|[^\d\s]+", _FILLER.sub(" ", _WEEKDAY.sub(" ", text)))
    named = [_MONTH_NUMBERS[word] for word in words if word in _MONTH_NUMBERS]
    numbers = [word for word in words if word not in _MONTH_NUMBERS]
    if not numbers or len(named) > 1 or len(words) > 3 or not all(map(str.isdecimal, numbers)):
        raise ValueError
    if len(numbers[0]) == 4:
        return [int(numbers[0]), *named, *map(int, numbers[1:])]
    *before, year = map(int, numbers)
    if len(numbers[-1]) == 2 and len(words) == 3 and "年" not in text:
        year += 2000 if 2000 + year <= date.today().year + 1 else 1900
    if len(before) == 2:
        first, second = before
        if order is None and first != second and max(before) <= 12:
            raise AmbiguityError(text)
        day_first = first > 12 or (order == "dmy" and second <= 12)
        before = [second, first] if day_first else before
    return [year, *named, *before]


def _iso_time(clock: re.Match[str]) -> str:
    hour, minute, second = (int(clock[part] or 0) for part in ("hour", "minute", "second"))
    if clock["half"] and hour <= 12:
        hour = hour % 12 + 12 * (clock["half"] == "p")
    zone = "Z" if clock["utc"] else ""
    if clock["sign"]:
        zone = clock["sign"] + time(int(clock["zone_hour"]), int(clock["zone_minute"] or 0)).isoformat("minutes")
    moment = time(hour, minute, second)
    return "" if moment == time() and not zone else f"T{moment.isoformat('seconds' if second else 'minutes')}{zone}"
