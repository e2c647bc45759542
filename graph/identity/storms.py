"""Which records describe the same storm, and during which storm an accident happened."""

import re
from calendar import monthrange
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from casegraph.graph.identity.storm_names import is_spelling_of, storm_names, storm_number
from casegraph.graph.model.case import Case
from casegraph.graph.model.columns import Columns

BASIN = "Basin"
LAST_DAY = "Last day"
"""The attribute that holds a storm's last day, as an ISO date. Its first day is the case's `date`."""
BEST_TRACK = "Best track"
"""The attribute in which a country's record holds the key of the track that it is tied to."""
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

_TELLING = (LAST_DAY, BASIN, BEST_TRACK)
_NORTH_PACIFIC = "north pacific"
_SPELLINGS_TRIED = 6  # A number has one name and a few misspellings; the bound keeps odd data linear.
_NAMESAKES_TRIED = 12
_MARGIN_DAYS = 2  # Tracks are dated in UTC, and a storm's seas outlast it.
_USUAL_LIFE_DAYS = 14
LONGEST_LIFE_DAYS = 31
_AFTERMATH_DAYS = 10


class Storm(NamedTuple):
    """What tells a stored storm from the others."""

    key: str
    name: str | None
    number: str | None
    date: str | None
    last_day: str | None
    basin: str | None
    best_track: str | None = None

    @classmethod
    def of(cls, case: Case) -> "Storm":
        told = (text if isinstance(text, str) else None for text in map(case.attributes.get, _TELLING))
        return cls(case.key, case.name, case.number, case.date, *told)

    def overlaps(self, iso_date: str, margin: int = _MARGIN_DAYS) -> bool:
        """Whether the storm lived on that day, or in that month or year. A storm with no date never does."""
        if not self.date:
            return False
        first, last = _days(iso_date)
        born, end = _days(self.date)
        if self.last_day:
            return born - margin <= last and first <= _days(self.last_day)[1] + margin
        return born - _USUAL_LIFE_DAYS <= last and first <= end + _USUAL_LIFE_DAYS


def events_of(storms: Sequence[Storm]) -> list[int]:
    """A label for each record, equal for the records of one storm: the index of one of them.

    Records are of one storm if they have the same name, ocean and time, or the same number and name, or if one is tied
    to the other.

    >>> lindas = [Storm("a", "Linda", None, "1997-09-09", "1997-09-17", "EP"),
    ...           Storm("b", "Linda", "9726", "1997-10-26", "1997-11-04", "WP"),
    ...           Storm("c", "LINDA", None, "1997-11-02", None, None)]
    >>> events_of(lindas)
    [0, 1, 1]
    """
    indexes = {storm.key: index for index, storm in enumerate(storms)}
    records = {index: _record(storm) for index, storm in enumerate(storms) if storm.best_track not in indexes}

    def vagueness(index: int) -> tuple[bool, bool, bool]:
        record = records[index]
        return not record.name, not (record.ocean and len(record.months) == 1), not record.storm.last_day

    events, labels = _Events(), list(range(len(storms)))
    # The best described records go first, so that a vague one finds them all there.
    for index in sorted(records, key=vagueness):
        if records[index].number or (records[index].name and records[index].months):
            labels[index] = events.label(records[index], index)
    return [labels[indexes.get(storm.best_track or "", index)] for index, storm in enumerate(storms)]


def records_of_storms(columns: Columns) -> Iterator[tuple[int, int, str]]:
    """Pairs of rows that join the records of each storm, with the reason."""
    fields, (cases, names, codes) = columns.fields, columns.tables["attributes"]
    told: list[dict[int, str]] = []
    for attribute in _TELLING:
        own = names == columns.dictionaries["attribute"].find(attribute)
        values = map(columns.dictionaries["value"].items.__getitem__, codes[own].tolist())
        told.append({row: text for row, text in zip(cases[own].tolist(), values, strict=True) if isinstance(text, str)})
    named = (row for row, known in enumerate(zip(fields["name"], fields["number"], strict=True)) if any(known))
    rows = sorted({*named, *told[0], *told[2]}, key=lambda row: (fields["id"][row], fields["collection"][row]))
    storms = [Storm(*(fields[name][row] for name in Storm._fields[:4]), *(t.get(row) for t in told)) for row in rows]
    records: dict[int, list[int]] = defaultdict(list)
    for row, label in zip(rows, events_of(storms), strict=True):
        for earlier in records[label][-2:]:  # Two, in case one is marked as distinct.
            shared = next((name for name in ("name", "number") if fields[name][row] and fields[name][earlier]), "track")
            yield earlier, row, f"same {shared} and season"
        records[label].append(row)


def storm_during(name: str, accident_date: str | None, storms: Iterable[Storm]) -> str | None:
    """The key of the storm of that name that lived on that date. `None` if there is none, or more than one."""
    wanted = set(storm_names(name))
    found = [s for s in storms if accident_date and wanted & set(storm_names(s.name)) and s.overlaps(accident_date)]
    if len(set(events_of(found))) != 1:
        return None
    return min(found, key=precedence).key


def precedence(storm: Storm) -> tuple[bool, bool, str]:
    """Sorts first the record that stands for a storm: a best track, and one with a number."""
    return not storm.last_day, not storm.number, storm.key


class _Listing(NamedTuple):
    name: str
    number: str | None
    months: range
    """Counted from the year 0: one month, a year's twelve, or none if the record has no date."""
    ocean: str | None
    storm: Storm


class _Events:
    """The labels given so far."""

    def __init__(self) -> None:
        self._by_month: defaultdict[tuple[int, str], list[tuple[_Listing, int]]] = defaultdict(list)
        """By month and name."""
        self._by_number: defaultdict[str, dict[str, tuple[_Listing, int]]] = defaultdict(dict)
        """By number and name."""

    def label(self, record: _Listing, fresh: int) -> int:
        name, number, months, ocean, storm = record
        namesakes = [
            (known.storm, label)
            for month in (range(months.start - 1, months.stop + 1) if len(months) == 1 else months)
            for known, label in self._by_month.get((month, name), ())
            if known.ocean == ocean or not known.ocean or not ocean
        ]
        found = {label for known, label in namesakes if _are_contemporary(known, storm)}
        found -= {label for known, label in namesakes if _are_listed_apart(known, storm)}
        spellings = self._by_number[number] if number else {}
        if not found:
            alike = [spellings[name]] if name in spellings else spellings.values()
            found = {label for known, label in alike if _agree(known, record)}
        label = found.pop() if len(found) == 1 else fresh
        for month in months if name else ():
            if len(known := self._by_month[month, name]) < _NAMESAKES_TRIED:
                known.append((record, label))
        if len(spellings) < _SPELLINGS_TRIED:
            spellings.setdefault(name, (record, label))
        return label


def _are_contemporary(one: Storm, other: Storm) -> bool:
    """Whether two namesakes of about one month were alive together, as far as their dates tell."""
    track, other = (one, other) if one.last_day else (other, one)
    if not track.last_day:
        (first, last), (other_first, other_last) = _days(track.date or ""), _days(other.date or "")
        return max(first - other_last, other_first - last) <= LONGEST_LIFE_DAYS
    if other.last_day:
        return track.overlaps(other.date or "") or other.overlaps(track.date or "")
    return track.overlaps(other.date or "", _AFTERMATH_DAYS)


def _are_listed_apart(one: Storm, other: Storm) -> bool:
    """An agency lists a storm once, so two tracks in its collection are two storms."""
    collections = {storm.key.rpartition("/")[0] for storm in (one, other)}
    return bool(one.last_day and other.last_day) and one.date != other.date and len(collections) == 1


def _agree(one: _Listing, other: _Listing) -> bool:
    """Whether two records of one number are of one storm."""
    dated = one.months and other.months
    if dated and (one.months.start > other.months.stop or other.months.start > one.months.stop):
        return False
    if one.name and other.name:
        return is_spelling_of(one.name, other.name)
    # Until 2005 China's numbers often ran apart from the international ones, so a number alone proves nothing.
    return not dated or one.months.start >= 2005 * 12


def _record(storm: Storm) -> _Listing:
    ocean, names = _ocean(storm.basin), storm_names(storm.name)
    number = storm_number(storm.number) if ocean in (None, _NORTH_PACIFIC) else None
    months = _months((storm.date or "")[:7])
    return _Listing(names[0] if names else "", number, months, _NORTH_PACIFIC if number else ocean, storm)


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
