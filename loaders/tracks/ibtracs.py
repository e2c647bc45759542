"""IBTrACS in CSV: a row for each fix, with every agency's estimate side by side."""

import codecs
import csv
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from operator import itemgetter

from casegraph.graph.identity.storms import BASINS
from casegraph.graph.model.case import Case
from casegraph.graph.model.values import Interval
from casegraph.loaders.agencies.export import Export
from casegraph.loaders.context import InputFile
from casegraph.loaders.parsing.cells import header_key, is_unknown, shown
from casegraph.loaders.parsing.dates import DateOrder, parse_date, settled_order
from casegraph.loaders.parsing.sheet import Row, Sheet
from casegraph.loaders.parsing.units import KNOT
from casegraph.loaders.tracks.track import (
    ALL_MARKED_FROM,
    NOT_TROPICAL,
    Agency,
    Observation,
    ObservedStorm,
    peak_of,
    radius,
    storm_cases,
)

LARGEST_FILE = 2**30
_STREAMED_FROM = 2**23  # A smaller file is read as any table is, however it was saved.
_AGENCY = Agency("ibtracs", "NOAA NCEI (IBTrACS)")
_SIGNATURE = ("SID", "ISO_TIME", "LAT", "LON")
# The minutes over which each agency averages its wind, in the order in which agencies stand in for the WMO's.
_MINUTES = {"USA": 1, "CMA": 2, "TOKYO": 10, "HKO": 10, "KMA": 10, "NEWDELHI": 3, "REUNION": 10, "BOM": 10, "NADI": 10}
_MINUTES |= {"WELLINGTON": 10, "DS824": 1, "TD9636": 1, "TD9635": 1, "NEUMANN": 1, "MLC": 1}
_US_SOURCES = ("HURDAT", "ATCF", "CPHC", "NHC")
_QUADRANTS = ("NE", "SE", "SW", "NW")
_RADII = {
    "Force 7 radius": [["TOKYO_R30_LONG", "TOKYO_R30_SHORT"]],
    **{
        f"Force {force} radius": [
            [f"{agency}_R{knots}_{q}" for q in _QUADRANTS] for agency in ("USA", "REUNION", "BOM")
        ]
        for force, knots in ((8, 34), (10, 50), (12, 64))
    },
}
_RADII["Force 10 radius"].insert(0, ["TOKYO_R50_LONG", "TOKYO_R50_SHORT"])
_USED = (
    *(*_SIGNATURE, "NAME", "BASIN", "NATURE", "TRACK_TYPE", "WMO_AGENCY", "USA_RECORD", "LANDFALL", "DIST2LAND"),
    *(f"{agency}_{measure}" for agency in ("WMO", *_MINUTES) for measure in ("WIND", "PRES")),
    *(column for choices in _RADII.values() for columns in choices for column in columns),
)
_BETWEEN_CELLS = "\x1f"


def read_ibtracs(file: InputFile, sheet: Sheet) -> list[Case] | None:
    """The storms of an IBTrACS table, or `None` if the sheet is not one."""
    export = Export.find(file, sheet, _SIGNATURE)
    return _read(export, ((row.number, row.cells) for row in export.rows)) if export else None


def stream_ibtracs(file: InputFile) -> list[Case] | None:
    """The same for a file that is too large to hold as a table, as the publisher serves it."""
    if file.records is not None or (size := file.path.stat().st_size) < _STREAMED_FROM:
        return None
    with file.path.open("rb") as start:
        if not start.read(8).removeprefix(codecs.BOM_UTF8).lstrip(b'"').startswith(b"SID"):
            return None
    with file.path.open(encoding="utf-8-sig", errors="replace", newline="") as lines:
        records = csv.reader(lines)
        try:
            header = next(records)
            if not (export := Export.find(file, Sheet("", [Row(1, header)], ","), _SIGNATURE)):
                return None
            if size > LARGEST_FILE:
                raise file.refusal(f"the file is over the limit of {LARGEST_FILE // 2**20:,} MB; split it")
            return _read(export, (row for row in enumerate(records, 2) if row[1] != header))
        except csv.Error as error:
            raise file.refusal(f"not valid CSV: {error}", f"line {records.line_num}") from None


def _read(export: Export, rows: Iterable[tuple[int, list[str]]]) -> list[Case]:
    cases = storm_cases(export.file, _AGENCY, _storms(export, rows), "row")
    export.report_defects()
    return cases


def _storms(export: Export, rows: Iterable[tuple[int, list[str]]]) -> Iterator[ObservedStorm]:
    names = [name for name in _USED if export.index(name) is not None]
    pick = itemgetter(*map(export.index, names))
    # A storm's rows need not stand together. Until all are read, each waits as one text, a tenth the size of a list.
    storms: dict[str, tuple[list[int], list[str]]] = {}
    broken, times = set[str](), set[str]()
    for number, cells in rows:
        is_short = len(cells) < export.width
        used = pick(cells + [""] * export.width if is_short else cells)
        if sid := used[0].strip().upper():
            numbers, texts = storms.setdefault(sid, ([], []))
            numbers.append(number)
            texts.append(_BETWEEN_CELLS.join(used))
            times.add(used[1][:10])
            if len(cells) > export.width and not export.is_whole(Row(number, [cell.strip() for cell in cells])):
                broken.add(sid)
        elif any(map(str.strip, cells)) and not used[2].strip().casefold().startswith("degrees"):  # The row of units.
            export.file.error("the fix belongs to no storm", export.sheet.place(Row(number, [])), "SID")

    order = settled_order(times, export.file.options.date_order)
    for sid in list(storms):
        numbers, texts = storms.pop(sid)
        columns = dict(zip(names, zip(*(text.split(_BETWEEN_CELLS) for text in texts), strict=False), strict=False))
        if sid not in broken and (storm := _Rows(export, numbers, columns).storm(sid, order)):
            yield storm


class _Rows:
    """One storm's rows, by column."""

    def __init__(self, export: Export, numbers: list[int], columns: Mapping[str, Sequence[str]]) -> None:
        self._export, self._numbers, self._columns = export, numbers, columns
        self._blank = [""] * len(numbers)

    def __getitem__(self, name: str) -> Sequence[str]:
        return self._columns.get(name, self._blank)

    def storm(self, sid: str, order: DateOrder | None) -> ObservedStorm | None:
        first, track_types = Row(self._numbers[0], []), {text.casefold() for text in set(self["TRACK_TYPE"])}
        if all("spur" in track_type for track_type in track_types):
            self._export.defect(first, "left out: a spur is a branch of another storm's track", "TRACK_TYPE")
            return None
        marks = [text.strip().upper() == "L" for text in self["USA_RECORD"]]
        if not (observations := self._observations(order, marks)):
            return None
        provisional = any("provisional" in track_type for track_type in track_types)
        summary = "Provisional track, not yet reanalysed." if provisional else None
        basin = BASINS.get(code := header_key(self["BASIN"][0].strip()).upper())
        if code and not basin:
            self._export.defect(first, "not a basin's code, so it is left unknown", "BASIN")
        all_marked = not any(marks) or (observations[0].time or datetime.min).year >= ALL_MARKED_FROM
        return ObservedStorm(sid, self["NAME"][0].strip(), None, basin, first.number, observations, summary, all_marked)

    def _observations(self, order: DateOrder | None, marks: list[bool]) -> list[Observation] | None:
        """`None` if a row is bad, since it may be the peak."""
        wind_agency, is_marked = self._first_agency("WIND"), any(marks)
        names = "LAT", "LON", f"{wind_agency}_WIND", f"{self._first_agency('PRES')}_PRES", "LANDFALL", "DIST2LAND"
        texts = map(self.__getitem__, ("ISO_TIME", "WMO_AGENCY", "NATURE", *names))
        found: list[Observation] = []
        for number, mark, time, agency, nature, *cells in zip(self._numbers, marks, *texts, strict=True):
            try:
                latitude, longitude, wind, pressure, soon, now = map(_number, cells, names)
                if latitude is None or longitude is None:
                    raise ValueError("the fix has no LAT or no LON")
                seen = Observation(
                    time=_time(time, order),
                    latitude=latitude,
                    longitude=longitude,
                    wind=wind * KNOT if wind and wind > 0 else None,
                    pressure=pressure if pressure and pressure > 0 else None,
                    averaging_minutes=_MINUTES.get(wind_agency) or _wmo_minutes(agency),
                    tropical=nature.strip().upper() not in NOT_TROPICAL,
                    landfall=mark if is_marked else soon == 0 and bool(now),  # At sea now, and over land by the next.
                )
            except ValueError as error:
                self._export.file.reject(error, self._export.sheet.place(Row(number, [])))
                continue
            # Between the agency's own fixes the WMO columns are blank.
            if seen.landfall and not seen.wind and found and _are_close(found[-1], seen):
                found[-1].landfall, seen.landfall = True, False
            found.append(seen)
        return found if len(found) == len(self._numbers) and self._add_radii(found) else None

    def _first_agency(self, measure: str) -> str:
        """One agency for the whole storm: the highest of all agencies' estimates would be too high."""
        agencies = ("WMO", *_MINUTES)
        return next((a for a in agencies if not all(map(_is_blank, self[f"{a}_{measure}"]))), "WMO")

    def _add_radii(self, observations: list[Observation]) -> bool:
        """To the peak, as no others are kept."""

        def given(choices: list[list[str]]) -> Interval | None:
            columns = next((own for own in choices if any(self[name][at].strip() for name in own)), [])
            return radius(_number(self[name][at], name) for name in columns)

        peak = peak_of(sorted(observations, key=lambda seen: seen.time or datetime.min))
        at = next(at for at, seen in enumerate(observations) if seen is peak)
        try:
            peak.radii = {name: given(choices) for name, choices in _RADII.items()}
        except ValueError as error:
            self._export.file.reject(error, self._export.sheet.place(Row(self._numbers[at], [])))
            return False
        return True


def _are_close(one: Observation, other: Observation) -> bool:
    return bool(one.time and other.time and abs(one.time - other.time) <= timedelta(hours=3))


@lru_cache(maxsize=2**10)
def _is_blank(text: str) -> bool:
    return not text.strip() or is_unknown(text.strip())


@lru_cache(maxsize=2**15)
def _number(text: str, column: str) -> float | None:
    try:
        if math.isfinite(number := float(text.replace(",", ".").replace("−", "-"))) and abs(number) < 10_000:
            return number
    except ValueError:
        pass
    if _is_blank(text):
        return None
    raise ValueError(f"{column}: {shown(text)} is not a number that a fix can have")


def _time(text: str, order: DateOrder | None) -> datetime:
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        time = datetime.fromisoformat(parse_date(text, order))
    return time.replace(tzinfo=None)


@lru_cache(maxsize=64)
def _wmo_minutes(written: str) -> int | None:
    agency = written.strip().upper()
    return _MINUTES.get("USA" if agency.startswith(_US_SOURCES) else agency)
