"""Anyone's table with one row a fix: a position, and mostly a storm, a time, a wind and a pressure."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import pairwise
from statistics import median

from casegraph.graph.identity.storm_names import storm_number
from casegraph.graph.identity.storms import BASINS
from casegraph.graph.model.case import DEFAULT_COLLECTION, Case
from casegraph.graph.tracks.strength import wind_of_pressure
from casegraph.loaders.context import InputFile
from casegraph.loaders.parsing.cells import header_key, is_unknown, parse_coordinate, plain, shown
from casegraph.loaders.parsing.dates import parse_date, parse_time, settled_order
from casegraph.loaders.parsing.sheet import Row, Sheet
from casegraph.loaders.parsing.units import KNOT
from casegraph.loaders.tracks.track import (
    FORECASTS,
    NOT_TROPICAL,
    WIND_UNITS,
    Agency,
    Observation,
    ObservedStorm,
    in_time_order,
    storm_cases,
    storm_name,
)

_UNITS = {re.sub(r"\W", "", unit): size for unit, size in WIND_UNITS.items()}
_ROLES = {
    role: re.compile(pattern)
    for role, pattern in {
        "latitude": r"(cent(re|er))?(lat|latitude)(n|deg|degn|degrees|degreesnorth)?|(中心)?纬度n?",
        "longitude": r"(cent(re|er))?(lon|long|lng|longitude)(e|deg|dege|degrees|degreeseast)?|(中心)?经度e?",
        "id": r"(storm|typhoon|cyclone|track|tc|atcf)?id|sid|key|serialnum",
        "number": r"(storm|typhoon)(number|no)|(台风|国际)?编号",
        "name": r"(storm|typhoon|cyclone|hurricane)(name)?|name|(台风|英文)?名称|英文名|台风",
        "time": r"(iso|valid|forecast|obs|fix)?(time|datetime|dateandtime|timestamp)(utc|z|bjt)?|dtg"
        r"|(北京|当前|预报)?时间",
        "date": r"date(utc)?|日期",
        "year": r"year|season|年份?",
        "month": r"month|月份?",
        "day": r"day|日",
        "hour": r"hour(utc)?|时",
        "wind": r"(?:(?:max|maximum|wmo|usa)?(?:sustained)?winds?(?:speed)?|vmax|intensity|(?:中心)?(?:最大)?风速)"
        rf"({'|'.join(_UNITS)})?",
        "pressure": r"((min|minimum|wmo|usa)?(central)?(pressure|pres)|mslp|slp|pmin|(中心)?(最低)?气压)"
        r"(hpa|mb|mbar|百帕)?",
        "status": r"status|nature",
        "basin": r"basin",
    }.items()
}
_OF_STORMS = re.compile(r"storm|typhoon|cyclone|hurricane|台风")
_BEIJING = re.compile(r"北京|bjt")
_TITLE_ROWS = 20
_LONGEST_STEP = timedelta(hours=24)
_ANOTHER_STORM = timedelta(days=20)
_FASTEST = 85  # In m/s. A column that goes beyond it is in another unit.


def read_fix_table(file: InputFile, sheet: Sheet) -> list[Case] | None:
    """One case for each storm, or `None` if the sheet's rows are not fixes."""
    if file.options.kind == "accident":
        return None
    for at, header in enumerate(sheet.rows[:_TITLE_ROWS]):
        keys = list(enumerate(map(header_key, header.cells)))
        columns = {role: i for i, key in reversed(keys) for role, pattern in _ROLES.items() if pattern.fullmatch(key)}
        if {"latitude", "longitude"} <= columns.keys():
            table = _FixTable(
                file, sheet, header, columns, [r for r in sheet.rows[at + 1 :] if r.cells != header.cells]
            )
            return table.cases() if table.holds_fixes() else None
    return None


class _FixTable:
    def __init__(self, file: InputFile, sheet: Sheet, header: Row, columns: dict[str, int], rows: list[Row]) -> None:
        self._file, self._sheet, self._header, self._columns = file, sheet, header, columns
        self._units_row = (
            rows[0] if rows and not re.search(r"\d", "".join(map(rows[0].cell, columns.values()))) else Row(0, [])
        )
        self._rows = [row for row in rows if row is not self._units_row and row.cell(0) != "```"]
        dates = (self._text(row, "date") or self._text(row, "time") for row in self._rows)
        self._order = settled_order(dates, file.options.date_order)
        self._storms: dict[str, list[Row]] = {}
        storm = ""
        for row in self._rows:  # A row that names no storm continues the one above.
            storm = self._text(row, "id") or self._text(row, "number") or self._text(row, "name") or storm
            self._storms.setdefault(storm, []).append(row)

    def holds_fixes(self) -> bool:
        """Whether it tells of storms' strength or of nothing else, and most rows follow another within a day."""
        others = [title for i, title in enumerate(self._header.cells) if title and i not in self._columns.values()]
        known = [self._file.options.vocabulary.attribute("typhoon", title.partition("(")[0]) for title in others]
        if any(entry and (entry.outcome or entry.name.startswith("Landfall")) for entry in known):
            return False
        said = self._file.options.kind or _OF_STORMS.search(plain(" ".join(self._header.cells)))
        if others and not (said or "pressure" in self._columns or ("wind" in self._columns and len(others) < 4)):
            return False
        steps = []
        for rows in self._storms.values():
            times = sorted(filter(None, map(self._time_if_any, rows[:50])))
            steps += [timedelta(0) < later - earlier <= _LONGEST_STEP for earlier, later in pairwise(times)]
        if steps:
            return 2 * sum(steps) > len(steps) and 2 * len(steps) >= len(self._storms)
        is_dated = self._columns.keys() & {"date", "year"}
        return (
            len(self._rows) > 1
            and len(self._rows) >= 2 * len(self._storms)
            and (len(self._storms) == 1 or not is_dated)
        )

    def cases(self) -> list[Case]:
        unit, storms = self._wind_unit(), list[ObservedStorm]()
        for label, rows in self._storms.items():
            observed = [(row, seen) for row in rows if (seen := self._observation(row, unit))]
            if len(observed) == len(rows):  # A bad row may be the peak.
                storms += self._storms_of(label, observed)
        collection = FORECASTS if storms and storms[0].forecast else DEFAULT_COLLECTION
        return storm_cases(self._file, Agency(collection, None), storms, "row")

    def _storms_of(self, label: str, observed: list[tuple[Row, Observation]]) -> Iterator[ObservedStorm]:
        """Names, and some ids, are used again in later years."""
        rows, lives = {id(seen): row for row, seen in observed}, list[list[Observation]]()
        for seen in in_time_order([seen for _, seen in observed]):
            latest = lives[-1][-1].time if lives else None
            if not lives or (latest and seen.time and seen.time - latest > _ANOTHER_STORM):
                lives.append([])
            lives[-1].append(seen)
        for life in lives:
            first, start = rows[id(life[0])], life[0].time
            written = (self._text(rows[id(seen)], "name") for seen in reversed(life))
            name = next(filter(storm_name, written), "")
            is_unique = label and len(lives) == 1 and self._columns.keys() & {"id", "number"}
            parts = [label] if is_unique else [f"{start:%Y-%m-%d}" if start else "", label or self._file.path.stem]
            basin, number = BASINS.get(self._text(first, "basin").upper()), storm_number(self._text(first, "number"))
            storm_id = "-".join(filter(None, parts))
            yield ObservedStorm(storm_id, name, number, basin, first.number, life, forecast=not label)

    def _text(self, row: Row, role: str) -> str:
        text = row.cell(self._columns[role]) if role in self._columns else ""
        return text if role == "basin" or not is_unknown(text) else ""

    def _observation(self, row: Row, unit: float) -> Observation | None:
        try:
            if not all(position := [self._text(row, role) for role in ("latitude", "longitude")]):
                raise ValueError("the fix has no latitude or no longitude")
            latitude, longitude = map(parse_coordinate, position)
            wind, tropical = self._amount(row, "wind"), self._text(row, "status").upper() not in NOT_TROPICAL
            pressure = self._amount(row, "pressure")
            return Observation(self._time(row), latitude, longitude, wind and wind * unit, pressure, tropical=tropical)
        except ValueError as error:
            self._file.reject(error, self._sheet.place(row))
            return None

    def _amount(self, row: Row, role: str) -> float | None:
        """Zero and below, such as −999, stand for unknown."""
        if not (text := self._text(row, role)):
            return None
        if not re.fullmatch(r"-?\d{1,4}([.,]\d+)?", text, re.ASCII):
            raise ValueError(f"the {role} {shown(text)} is not a plain number; its unit belongs in the header")
        return max(float(text.replace(",", ".")), 0) or None

    def _time_if_any(self, row: Row) -> datetime | None:
        try:
            return self._time(row)
        except ValueError:
            return None

    def _time(self, row: Row) -> datetime | None:
        day, clock, hour = (self._text(row, role) for role in ("date", "time", "hour"))
        if not day and self._text(row, "day"):
            day = "-".join(self._text(row, role) for role in ("year", "month", "day"))
        if not day:
            day, clock = clock, ""
        if not day:
            return None
        if compact := re.fullmatch(r"(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)?", day):
            day = "{}-{}-{} {}:{}".format(*compact.groups("00"))
        if clock.isdecimal():
            hour, clock = ("", f"{clock[:-2]:0>2}:{clock[-2:]}") if len(clock) > 2 else (clock, "")
        written = parse_date(day, self._order)
        if len(written) < len("2024-12-02"):
            raise ValueError(f"{shown(day)} is too vague to be the time of a fix")
        time = datetime.fromisoformat(written[:10] + parse_time(clock or f"{hour}:00") if clock or hour else written)
        if time.tzinfo:
            return time.astimezone(UTC).replace(tzinfo=None)
        return time - timedelta(hours=8) if self._is_beijing_time else time

    @cached_property
    def _is_beijing_time(self) -> bool:
        return bool(_BEIJING.search(plain(" ".join(self._header.cells))))

    def _wind_unit(self) -> float:
        """In m/s. If the header names none, the pressures or the winds' own steps may tell."""
        if (column := self._columns.get("wind")) is None:
            return 1
        title, under = self._header.cell(column), header_key(self._units_row.cell(column))
        if (found := _ROLES["wind"].fullmatch(header_key(title))) and (named := _UNITS.get(found[1] or under)):
            return named
        pairs = []
        for row in self._rows:
            with suppress(ValueError):  # It is reported with its row.
                pairs.append((self._amount(row, "wind"), self._amount(row, "pressure")))
        winds = [wind for wind, _ in pairs if wind]
        ratios = [wind_of_pressure(hpa) / wind for wind, hpa in pairs if wind and hpa and hpa < 1000]
        sizes = {"m/s": 1, "knots": KNOT, "km/h": 1 / 3.6}
        if ratios:
            unit = min(sizes, key=lambda unit: abs(math.log(sizes[unit] / median(ratios))))
        elif len(set(winds)) > 3 and max(winds) <= 185 and not any(wind % 5 for wind in winds):
            unit = "knots"
        elif max(winds, default=0) <= _FASTEST:
            unit = "m/s"
        else:
            message = f'its unit cannot be told; name it in the header, as in "{title} (kt)" or "{title} (km/h)"'
            raise self._file.refusal(message, self._sheet.place(self._header), title)
        if winds:
            self._file.notice(
                f"has no unit, and is read as {unit}; if that is wrong, name one in the header", "", title
            )
        return sizes[unit]
