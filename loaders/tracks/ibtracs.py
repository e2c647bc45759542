"""IBTrACS in CSV: a row for each fix, with every agency's estimate side by side."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from casegraph.graph.identity.storms import BASINS
from casegraph.graph.model.case import Case
from casegraph.graph.model.values import Interval
from casegraph.loaders.agencies.export import Export
from casegraph.loaders.context import InputFile
from casegraph.loaders.parsing.cells import shown
from casegraph.loaders.parsing.dates import DateOrder, parse_date
from casegraph.loaders.parsing.sheet import Row, Sheet
from casegraph.loaders.parsing.units import KNOT
from casegraph.loaders.tracks.track import Agency, Fix, Track, radius, storm_cases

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


def read_track_sheet(file: InputFile, sheet: Sheet) -> list[Case] | None:
    """The storms of an IBTrACS file, or `None` if the sheet is not one."""
    export = Export.find(file, sheet, _SIGNATURE)
    if export is None:
        return None
    cases = storm_cases(file, _AGENCY, _tracks(export), "row")
    export.report_defects()
    return cases


def _tracks(export: Export) -> Iterator[Track]:
    storms: dict[str, list[Row]] = {}
    for row in export.rows:
        if sid := export.written(row, "SID"):
            storms.setdefault(sid.upper(), []).append(row)
        elif not export.written(row, "LAT").casefold().startswith("degrees"):  # The row of units.
            export.file.error("the fix belongs to no storm", export.sheet.place(row), "SID")

    order = export.date_order("ISO_TIME")
    for sid, rows in storms.items():
        track_types = {export.written(row, "TRACK_TYPE").casefold() for row in rows}
        if all("spur" in track_type for track_type in track_types):
            export.defect(rows[0], "left out: a spur is a branch of another storm's track", "TRACK_TYPE")
        elif fixes := _fixes(export, rows, order):
            provisional = any("provisional" in track_type for track_type in track_types)
            summary = "Provisional track, not yet reanalysed." if provisional else None
            basin = BASINS.get(export.written(rows[0], "BASIN").upper())
            if export.written(rows[0], "BASIN") and not basin:
                export.defect(rows[0], "not a basin's code, so it is left unknown", "BASIN")
            yield Track(sid, export.written(rows[0], "NAME"), None, basin, rows[0].number, fixes, summary)


def _fixes(export: Export, rows: Sequence[Row], order: DateOrder | None) -> list[Fix] | None:
    """`None` if a row is bad, since it may be the peak."""

    def first_agency(measure: str) -> str:
        """One agency for the whole storm: the highest of all agencies' estimates would be too high."""
        agencies = ("WMO", *_MINUTES)
        return next((a for a in agencies if any(export.text(row, f"{a}_{measure}") for row in rows)), "WMO")

    wind_agency, pressure_agency = first_agency("WIND"), first_agency("PRES")
    flagged = any(export.written(row, "USA_RECORD").upper() == "L" for row in rows)
    fixes: list[Fix] = []
    for row in filter(export.is_whole, rows):
        try:
            latitude, longitude = _number(export, row, "LAT"), _number(export, row, "LON")
            if latitude is None or longitude is None:
                raise ValueError("the fix has no LAT or no LON")
            fix = Fix(
                time=_time(export.written(row, "ISO_TIME"), order),
                latitude=latitude,
                longitude=longitude,
                wind=max(_number(export, row, f"{wind_agency}_WIND") or 0, 0) * KNOT or None,
                pressure=max(_number(export, row, f"{pressure_agency}_PRES") or 0, 0) or None,
                averaging_minutes=_MINUTES.get(wind_agency) or _wmo_minutes(export.written(row, "WMO_AGENCY")),
                tropical=export.written(row, "NATURE").upper() not in ("ET", "DS"),
                landfall=export.written(row, "USA_RECORD").upper() == "L" if flagged else _reaches_land(export, row),
                radii={name: _radius(export, row, choices) for name, choices in _RADII.items()},
            )
        except ValueError as error:
            export.file.error(str(error), export.sheet.place(row))
            continue
        # Between the agency's own fixes the WMO columns are blank.
        if fix.landfall and not fix.wind and fixes and abs(fix.time - fixes[-1].time) <= timedelta(hours=3):
            fixes[-1], fix = replace(fixes[-1], landfall=True), replace(fix, landfall=False)
        fixes.append(fix)
    return fixes if len(fixes) == len(rows) else None


def _number(export: Export, row: Row, column: str) -> float | None:
    if not (text := export.text(row, column)):
        return None
    try:
        if math.isfinite(number := float(text.replace(",", ".").replace("−", "-"))) and abs(number) < 10_000:
            return number
    except ValueError:
        pass
    raise ValueError(f"{column}: {shown(text)} is not a number that a fix can have")


def _time(text: str, order: DateOrder | None) -> datetime:
    try:
        return datetime.fromisoformat(text).replace(tzinfo=None)
    except ValueError:
        return datetime.fromisoformat(parse_date(text, order)).replace(tzinfo=None)


def _wmo_minutes(agency: str) -> int | None:
    return _MINUTES.get("USA" if agency.upper().startswith(_US_SOURCES) else agency.upper())


def _reaches_land(export: Export, row: Row) -> bool:
    """At sea now, and over land before the next fix."""
    return _number(export, row, "LANDFALL") == 0 and bool(_number(export, row, "DIST2LAND"))


def _radius(export: Export, row: Row, choices: list[list[str]]) -> Interval | None:
    given = (columns for columns in choices if any(export.written(row, column) for column in columns))
    return radius(_number(export, row, column) for column in next(given, ()))
