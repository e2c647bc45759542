"""Which records describe the same storm, and during which storm an accident happened."""

import re
from calendar import monthrange
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from casegraph.graph.model.case import Case

BASIN = "Basin"
LAST_DAY = "Last day"
"""The attribute that holds a storm's last day, as an ISO date. Its first day is the case's `date`."""
BASINS = {
    "WP": "Western North Pacific",
    "EP": "Eastern North Pacific",
    "CP": "Eastern North Pacific",
    "NA": "North Atlantic",
    "AL": "North Atlantic",
    "NI": "North Indian",
    "SI": "South Indian",
    "SP": "South Pacific",
    "SA": "South Atlantic",
}

_NORTH_PACIFIC = "north pacific"
_NO_NAME = frozenset({"", "nameless", "unnamed", "notnamed", "noname", "unknown", "未命名", "无名", "无"})
_TITLES = re.compile(
    r"\b(?:super|severe|tropical|typhoon|hurricane|cyclone|storm|depression)\b|超?强?台风|强?热带(?:风暴|低压|气旋)"
)
_BETWEEN_NAMES = re.compile(r"[(（:/]|(?<!not)_")
_NOT_LETTERS = re.compile(r"[\W_]")
_NUMBER = re.compile(r"(?:19|20)?(\d\d(?!00)[0-5]\d)", re.ASCII)
_SPELLINGS_TRIED = 6  # A number has one name and a few misspellings; the bound keeps odd data linear.
_MARGIN_DAYS = 2  # Tracks are dated in UTC, and a storm's seas outlast it.
_USUAL_LIFE_DAYS = 14


class Storm(NamedTuple):
    """What tells a stored storm from the others."""

    key: str
    name: str | None
    number: str | None
    date: str | None
    last_day: str | None
    basin: str | None

    @classmethod
    def of(cls, case: Case) -> "Storm":
        last_day, basin = (t if isinstance(t, str) else None for t in map(case.attributes.get, (LAST_DAY, BASIN)))
        return cls(case.key, case.name, case.number, case.date, last_day, basin)

    def overlaps(self, iso_date: str) -> bool:
        """Whether the storm lived on that day, or in that month or year. A storm with no date never does."""
        if not self.date:
            return False
        first, last = _days(iso_date)
        born, end = _days(self.date)
        if self.last_day:
            return born - _MARGIN_DAYS <= last and first <= _days(self.last_day)[1] + _MARGIN_DAYS
        return born - _USUAL_LIFE_DAYS <= last and first <= end + _USUAL_LIFE_DAYS


@lru_cache(maxsize=2**14)
def storm_number(text: str | None) -> str | None:
    """The four digits of year and serial: 1002 for 201002, and 0108 for a spreadsheet's 108."""
    found = _NUMBER.fullmatch(text.strip().removesuffix("号").zfill(4)) if text and len(text) > 2 else None
    return found[1] if found else None


@lru_cache(maxsize=2**14)
def storm_names(text: str | None) -> tuple[str, ...]:
    """Each name in a text such as "Typhoon In-Fa (烟花)", in the one form in which names match."""
    official, parts = _official_names(), _BETWEEN_NAMES.split(_TITLES.sub("", (text or "").casefold()))
    names = [_NOT_LETTERS.sub("", part) for part in parts]
    return tuple([official.get(name, name) for name in names if name not in _NO_NAME and not name.isdigit()])


def is_spelling_of(one: str, other: str) -> bool:
    """Whether two of `storm_names`' names are one, give or take a slip. Nari and Nuri are both official, so are two."""
    if one == other or (one in _official_names() and other in _official_names()):
        return one == other
    from rapidfuzz.distance import OSA

    slips = 2 if max(len(one), len(other)) > 6 else 1
    return one.isalpha() and one.isascii() and OSA.distance(one, other, score_cutoff=slips) <= slips


def storm_events(
    names: Sequence[str | None],
    numbers: Sequence[str | None],
    dates: Sequence[str | None],
    basins: Sequence[str | None],
) -> list[int]:
    """A label for each record, equal for the records of one storm: the index of one of them.

    Records are of one storm if they have the same name, ocean and time, or the same number and name.
    """
    first_rows: dict[tuple[str | None, ...], int] = {}
    firsts = [
        first_rows.setdefault(row, index) if row[1] or (row[0] and row[2]) else index
        for index, row in enumerate(zip(names, numbers, dates, basins, strict=True))
    ]
    events, labels = _Events(), {}
    # The best described records go first, so that a vague one finds them all there.
    vague, nameless = [], []
    for row, index in first_rows.items():
        record = _record(*row)
        if record.name and record.ocean and len(record.months) == 1:
            labels[index] = events.label(record, index)
        elif record.name and (record.number or record.months):
            vague.append(row)
        elif record.number:
            nameless.append(row)
    for row in vague + nameless:
        labels[first_rows[row]] = events.label(_record(*row), first_rows[row])
    return [labels.get(first, index) for index, first in enumerate(firsts)]


def storm_during(name: str, accident_date: str | None, storms: Iterable[Storm]) -> str | None:
    """The key of the storm of that name that lived on that date. `None` if there is none, or more than one."""
    wanted = set(storm_names(name))
    found = [s for s in storms if accident_date and wanted & set(storm_names(s.name)) and s.overlaps(accident_date)]
    if len(set(events_of(found))) != 1:
        return None
    return min(found, key=precedence).key


def events_of(storms: Sequence[Storm]) -> list[int]:
    """`storm_events`, for records."""
    return storm_events(*([getattr(s, field) for s in storms] for field in ("name", "number", "date", "basin")))


def precedence(storm: Storm) -> tuple[bool, bool, str]:
    """Sorts first the record that stands for a storm: a best track, and one with a number."""
    return not storm.last_day, not storm.number, storm.key


class _Record(NamedTuple):
    name: str
    number: str | None
    months: range
    """Counted from the year 0: one month, a year's twelve, or none if the record has no date."""
    ocean: str | None


class _Events:
    """The labels given so far."""

    def __init__(self) -> None:
        self._by_month: defaultdict[int, dict[str | None, dict[str, int]]] = defaultdict(dict)
        """By month, ocean and name."""
        self._by_number: defaultdict[str, dict[str, tuple[_Record, int]]] = defaultdict(dict)
        """By number and name."""

    def label(self, record: _Record, fresh: int) -> int:
        name, number, months, ocean = record
        found = {
            names[name]
            for month in (range(months.start - 1, months.stop + 1) if len(months) == 1 else months)
            for other_ocean, names in self._by_month[month].items()
            if name in names and (other_ocean == ocean or not other_ocean or not ocean)
        }
        spellings = self._by_number[number] if number else {}
        if not found:
            alike = [spellings[name]] if name in spellings else spellings.values()
            found = {label for known, label in alike if _agree(known, record)}
        label = found.pop() if len(found) == 1 else fresh
        for month in months if name else ():
            self._by_month[month].setdefault(ocean, {}).setdefault(name, label)
        if len(spellings) < _SPELLINGS_TRIED:
            spellings.setdefault(name, (record, label))
        return label


def _agree(one: _Record, other: _Record) -> bool:
    """Whether two records of one number are of one storm."""
    dated = one.months and other.months
    if dated and (one.months.start > other.months.stop or other.months.start > one.months.stop):
        return False
    if one.name and other.name:
        return is_spelling_of(one.name, other.name)
    # Until 2005 China's numbers often ran apart from the international ones, so a number alone proves nothing.
    return not dated or one.months.start >= 2005 * 12


def _record(name: str | None, number: str | None, iso_date: str | None, basin: str | None) -> _Record:
    ocean = _ocean(basin)
    number = storm_number(number) if ocean in (None, _NORTH_PACIFIC) else None
    names = storm_names(name)
    return _Record(
        names[0] if names else "", number, _months((iso_date or "")[:7]), _NORTH_PACIFIC if number else ocean
    )


@lru_cache(maxsize=64)
def _ocean(basin: str | None) -> str | None:
    """The North Pacific is one: a storm that crosses the date line is in both agencies' files."""
    name = BASINS.get((basin or "").strip().upper(), basin or "").strip().casefold()
    if re.search("north.*pacific|ern pacific|北太平洋", name):
        return _NORTH_PACIFIC
    return name or None


@lru_cache(maxsize=2**14)
def _months(year_and_month: str) -> range:
    if not (found := re.fullmatch(r"(\d{4})(?:-(\d\d))?", year_and_month)):
        return range(0)
    january = int(found[1]) * 12
    return range(january + int(found[2]) - 1, january + int(found[2])) if found[2] else range(january, january + 12)


def _days(iso_date: str) -> tuple[int, int]:
    """The first and last day that a date can mean, as ordinals; none at all for a text that is no date."""
    try:
        first = date.fromisoformat(iso_date[:10] + "0000-01-01"[len(iso_date) :])
    except ValueError:
        return date.max.toordinal(), 0
    month = 12 if len(iso_date) == 4 else first.month
    last = first if len(iso_date) >= 10 else date(first.year, month, monthrange(first.year, month)[1])
    return first.toordinal(), last.toordinal()


@cache
def _official_names() -> dict[str, str]:
    """The Typhoon Committee's names since 2000, by themselves, their Chinese forms and their other spellings."""
    text = (files("casegraph.graph.identity") / "storm_names.tsv").read_text(encoding="utf-8")
    lines = text.casefold().replace("-", "").splitlines()
    return {form: forms[0] for forms in map(str.split, lines) for form in forms}
