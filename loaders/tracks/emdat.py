"""EM-DAT's exports, in the layouts of 2020 and 2026: a row for each disaster and country."""

import re
from collections.abc import Callable
from datetime import date
from statistics import median
from typing import Any

from casegraph.graph.identity.storm_names import is_official, reported_names, storm_names
from casegraph.graph.model.case import Case
from casegraph.graph.model.limits import beyond, limits_of
from casegraph.graph.tracks.strength import PEAK_WIND
from casegraph.graph.tracks.ties import REPORTED_NAME
from casegraph.loaders.agencies.export import Export
from casegraph.loaders.context import InputFile
from casegraph.loaders.parsing.cells import decimal_marks, parse_decimal, plain
from casegraph.loaders.parsing.sheet import Row, Sheet

COLLECTION = "emdat"
PUBLISHER = "EM-DAT, CRED / UCLouvain"
LOSS = "Direct economic loss (USD)"
PRICE_YEAR = 2024
_SIGNATURE = ("DisNo.", "Disaster Type", "ISO", "Start Year")
_NUMBER = re.compile(r"(\d[\d.,' ]{0,30})(?:e([-+]?\d\d?))?", re.ASCII)
_COUNTS = {"Deaths": "Total Deaths", "Injured people": "No. Injured", "Affected people": "Total Affected"}
_DAMAGE = ("Total Damage ('000 US$)", "Total Damages ('000 US$)")
_MAGNITUDE = {"Magnitude": "Magnitude Scale", "Dis Mag Value": "Dis Mag Scale"}
# The US consumer price index for all urban consumers, by yearly means from 2000 (Bureau of Labor Statistics).
_PRICES = dict(
    enumerate(
        [
            *(172.2, 177.1, 179.9, 184.0, 188.9, 195.3, 201.6, 207.342, 215.303, 214.537, 218.056, 224.939, 229.594),
            *(232.957, 236.736, 237.017, 240.007, 245.12, 251.107, 255.657, 258.811, 270.97, 292.655, 304.702, 313.689),
        ],
        start=2000,
    )
)


def read_emdat(file: InputFile, sheet: Sheet) -> list[Case] | None:
    """A record for each tropical cyclone and country, or `None` if the sheet is no export of EM-DAT's."""
    if sheet.name == "EM-DAT Info":
        return []
    if not (export := Export.find(file, sheet, _SIGNATURE)):
        return None
    reader, rows = _Reader(export), list(filter(export.is_whole, export.rows))
    storms = [row for row in rows if _is_cyclone(export, row)]
    if others := len(rows) - len(storms):
        file.notice(f"left out: {others:,} of {len(rows):,} rows, whose disasters are not tropical cyclones")
    cases = [case for row in storms if (case := file.case(reader.fields(row), sheet.place(row)))]
    if reader.unadjusted:
        file.notice(f"{reader.unadjusted:,} losses are at their own year's prices, as the file has no CPI for them")
    export.report_defects()
    return cases


def _is_cyclone(export: Export, row: Row) -> bool:
    return export.written(row, "Disaster Subtype").casefold() == "tropical cyclone"


class _Reader:
    def __init__(self, export: Export) -> None:
        self._export, self.unadjusted = export, 0
        columns = ("CPI", *_COUNTS.values(), *_DAMAGE, *_MAGNITUDE)
        marks = decimal_marks(export.written(row, column) for row in export.rows for column in columns)
        self._decimal = marks.pop() if len(marks) == 1 else export.file.options.decimal
        # Each export sets its index at 100 in a different year, which the known prices reveal.
        indexes = [(self._year(row), self._number(row, "CPI")) for row in export.rows]
        levels = [index / _PRICES[year] * _PRICES[PRICE_YEAR] for year, index in indexes if index and year in _PRICES]
        self._price_level = round(median(levels), 2) if levels else 100

    def fields(self, row: Row) -> dict[str, Any]:
        export, reported = self._export, self._export.text(row, "Event Name")
        names = reported_names(reported)
        name = next((name for name in names if is_official(storm_names(name)[0])), names[0] if names else None)
        outcomes = {outcome: self._number(row, column) for outcome, column in _COUNTS.items()}
        layout = "2020" if export.index("Dis Mag Value") is not None else "2026"  # Of two exports, the later wins.
        loss, evidence = self._loss(row)
        return {
            "id": export.written(row, "DisNo."),
            "kind": "typhoon",
            "collection": COLLECTION,
            "name": name,
            "country": export.text(row, "ISO"),
            "date": self._date(row),
            "place": export.text(row, "Location"),
            "attributes": {PEAK_WIND: self._wind(row), REPORTED_NAME: reported if reported != name else None},
            "outcomes": outcomes | {LOSS: loss},
            "evidence": evidence,
            "source": {"file": export.file.name, "row": row.number, "publisher": PUBLISHER, "parts": layout},
        }

    def _value(self, row: Row, column: str, check: Callable[[float], bool], defect: str) -> float | None:
        def parse(text: str) -> float:
            if not (found := _NUMBER.fullmatch(plain(text))):
                raise ValueError
            if not check(number := float(parse_decimal(found[1], self._decimal).scaleb(int(found[2] or 0)))):
                raise ValueError
            return number

        return self._export.value(row, column, parse, defect)

    def _number(self, row: Row, column: str) -> float | None:
        return self._value(row, column, lambda number: 0 <= number < 1e12, "not an amount")

    def _year(self, row: Row) -> int:
        return int(self._value(row, "Start Year", lambda year: 1000 <= year <= 9999, "not a year") or 0)

    def _date(self, row: Row) -> str | None:
        parts = [self._year(row), *(int(self._number(row, column) or 0) for column in ("Start Month", "Start Day"))]
        known = [*parts, 0].index(0)
        try:
            return date(*[*parts[:known], 1, 1][:3]).isoformat()[: 1 + 3 * known] if known else None
        except (ValueError, OverflowError):
            self._export.defect(row, "not a day of the calendar, so only the year is kept", "Start Day")
            return str(parts[0])

    def _wind(self, row: Row) -> float | None:
        for column, scale in _MAGNITUDE.items():
            if self._export.written(row, scale).casefold() == "kph":
                speed = self._value(row, column, lambda kph: not beyond(kph / 3.6, limits_of(unit="m/s")), "no wind")
                return round(speed / 3.6, 1) if speed else None
        return None

    def _loss(self, row: Row) -> tuple[float | None, dict[str, Any]]:
        """In dollars of PRICE_YEAR, with the sum as it was reported."""
        thousands = next((sum_ for column in _DAMAGE if (sum_ := self._number(row, column)) is not None), None)
        if thousands is None:
            return None, {}
        known = _PRICES.get(self._year(row), 0) / _PRICES[PRICE_YEAR] * self._price_level
        if not (index := self._number(row, "CPI") or known):
            self.unadjusted += 1
            return round(1000 * thousands), {}
        quote = f"US$ {1000 * thousands:,.0f} in {self._year(row)}, at the prices of {PRICE_YEAR}"
        return 1000 * round(thousands * self._price_level / index), {LOSS: {"quote": quote}}
