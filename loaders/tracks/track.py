"""A storm's fixes, in the vocabulary's units, and the one case that they make."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from casegraph.graph.identity.storm_names import storm_names
from casegraph.graph.identity.storms import BASIN, LAST_DAY
from casegraph.graph.model.case import Case
from casegraph.graph.model.limits import beyond, limits_of
from casegraph.graph.model.values import Interval
from casegraph.graph.tracks.landfalls import GRADES, merge_landfalls
from casegraph.loaders.context import InputFile
from casegraph.loaders.parsing.units import NAUTICAL_MILE, wind_force

# The least wind, in m/s, of each grade, from China's standard GB/T 19201.
_GRADE_WINDS = (10.8, 17.2, 24.5, 32.7, 41.5, 51.0)


@dataclass(frozen=True)
class Agency:
    collection: str
    publisher: str


@dataclass(frozen=True)
class Fix:
    """The storm at one time. Raises `ValueError` for what no storm could be."""

    time: datetime
    latitude: float
    longitude: float
    wind: float | None
    pressure: float | None
    averaging_minutes: int | None
    tropical: bool = True
    landfall: bool = False
    grade: str | None = None
    """The agency's own, for a fix with no wind."""
    radii: dict[str, Interval | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not (-90 <= self.latitude <= 90 and -360 <= self.longitude <= 360):
            raise ValueError(f"{self.latitude:g}, {self.longitude:g} is no position")
        if self.wind is not None and beyond(self.wind, limits_of(unit="m/s")):
            raise ValueError(f"a wind of {self.wind:.0f} m/s is impossible")
        if self.pressure is not None and beyond(self.pressure, limits_of(unit="hPa")):
            raise ValueError(f"a pressure of {self.pressure:g} hPa is impossible")


@dataclass
class Track:
    id: str
    name: str
    number: str | None
    basin: str | None
    line: int
    fixes: list[Fix]
    summary: str | None = None


def radius(nautical_miles: Iterable[float | None]) -> Interval | None:
    """From the shortest to the longest of a wind's radii, in km. All zero means that the storm had no such wind."""
    known = [round(miles * NAUTICAL_MILE) for miles in nautical_miles if miles is not None and miles >= 0]
    return Interval(low=min(known), high=max(known)) if any(known) else None


def storm_cases(file: InputFile, agency: Agency, tracks: Iterable[Track], counted_in: str = "line") -> list[Case]:
    cases = (file.case(_fields(track, agency, file), f"{counted_in} {track.line}") for track in tracks)
    return [case for case in cases if case]


def _fields(track: Track, agency: Agency, file: InputFile) -> dict[str, Any]:
    fixes = sorted(track.fixes, key=lambda fix: fix.time)
    # A remnant can deepen again at high latitudes, and that is not the typhoon's peak.
    tropical = [fix for fix in fixes if fix.tropical] or fixes
    peak = max(tropical, key=_strength)
    attributes = {
        "Grade": _grade(peak),
        "Central pressure": min((fix.pressure for fix in tropical if fix.pressure), default=None),
        "Maximum wind speed": peak.wind and round(peak.wind, 1),
        "Wind force": peak.wind and wind_force(peak.wind),
        **peak.radii,
        "Wind averaging period": peak.wind and peak.averaging_minutes,
        BASIN: track.basin,
        LAST_DAY: fixes[-1].time.date().isoformat(),
        **merge_landfalls([_landfall(fix) for fix in fixes if fix.landfall]),
    }
    return {
        "id": track.id,
        "kind": "typhoon",
        "collection": agency.collection,
        "name": _name(track.name),
        "number": track.number,
        "date": fixes[0].time.date().isoformat(),
        "position": {"latitude": peak.latitude, "longitude": round((peak.longitude + 180) % 360 - 180, 4)},
        "summary": track.summary,
        "attributes": attributes,
        "source": {"file": file.name, "row": track.line, "publisher": agency.publisher},
    }


def _landfall(fix: Fix) -> dict[str, Any]:
    return {
        "Landfall date": fix.time.date().isoformat(),
        "Landfall grade": _grade(fix),
        "Landfall pressure": fix.pressure,
        "Landfall wind speed": fix.wind and round(fix.wind, 1),
        "Landfall wind force": fix.wind and wind_force(fix.wind),
    }


def _strength(fix: Fix) -> tuple[float, float]:
    return fix.wind or 0, -(fix.pressure or 2000)


def _grade(fix: Fix) -> str | None:
    if not fix.wind:
        return fix.grade
    rank = bisect_right(_GRADE_WINDS, round(fix.wind, 1))
    return GRADES[rank - 1] if rank else None


def _name(written: str) -> str | None:
    if not storm_names(written):
        return None
    return re.sub(r"[A-Za-z-]+", lambda word: word[0].capitalize(), written) if written.isupper() else written
