"""What an agency observed of a storm, in the vocabulary's units, and the one case that it makes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from casegraph.graph.identity.storm_names import storm_names
from casegraph.graph.identity.storms import BASIN, LAST_DAY
from casegraph.graph.model.case import Case
from casegraph.graph.model.track import CALM, DEEPEST, HIGHEST, STRONGEST, Fix, east_of_greenwich
from casegraph.graph.model.values import Interval, Value
from casegraph.graph.tracks.landfalls import merge_landfalls, strength_at_landfall
from casegraph.graph.tracks.passage import Passage
from casegraph.graph.tracks.strength import PEAK_PRESSURE, PEAK_WIND, grade_of, wind_force
from casegraph.loaders.context import InputFile
from casegraph.loaders.parsing.units import KNOT, NAUTICAL_MILE

FORECASTS = "forecasts"
WIND_UNITS = {
    **dict.fromkeys(["m/s", "mps", "米/秒", "米每秒", "metres per second", "meters per second"], 1.0),
    **dict.fromkeys(["kts", "kt", "knots", "knot", "kn", "节"], KNOT),
    **dict.fromkeys(["km/h", "kmh", "kph", "km/hr", "公里/小时", "千米/小时"], 1 / 3.6),
    **dict.fromkeys(["kilometres per hour", "kilometers per hour", "km per hour"], 1 / 3.6),
    **dict.fromkeys(["mph", "miles per hour"], 0.44704),
}
"""Each in m/s."""
NOT_TROPICAL = ("EX", "ET", "PT", "LO", "WV", "DB", "DS")
"""Among the statuses of HURDAT2, ATCF and IBTrACS."""
ALL_MARKED_FROM = 1991
"""Before this year the National Hurricane Center marked only some landfalls, mostly those in the United States."""
_SAME_LANDFALL = timedelta(hours=6)


@dataclass(frozen=True)
class Agency:
    collection: str
    publisher: str | None


@dataclass(slots=True)
class Observation:
    """A fix, with what else its source says. Raises `ValueError` for what no storm could be."""

    time: datetime | None
    latitude: float
    longitude: float
    wind: float | None
    pressure: float | None
    averaging_minutes: int | None = None
    tropical: bool = True
    landfall: bool = False
    grade: str | None = None
    """The agency's own, for a fix with no wind."""
    radii: dict[str, Interval | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not (-90 <= self.latitude <= 90 and -360 <= self.longitude <= 360):
            raise ValueError(f"{self.latitude:g}, {self.longitude:g} is no position")
        if self.wind and not CALM <= self.wind <= STRONGEST:
            raise ValueError(f"a wind of {self.wind:.0f} m/s is impossible")
        if self.pressure and not DEEPEST <= self.pressure <= HIGHEST:
            raise ValueError(f"a pressure of {self.pressure:g} hPa is impossible")

    def fix(self) -> Fix:
        time = self.time.isoformat(timespec="minutes") if self.time else None
        wind = self.wind and round(self.wind, 1)
        return Fix(self.latitude, east_of_greenwich(self.longitude), time, wind, self.pressure)


@dataclass
class ObservedStorm:
    id: str
    name: str
    number: str | None
    basin: str | None
    line: int
    observations: list[Observation]
    summary: str | None = None
    all_marked: bool = False
    """Whether its source marks every landfall. If not, the track adds the others."""
    branches: list[Observation] = field(default_factory=list)
    """Of centres that split off. They count for the storm's peak and its life, but are not its path."""
    forecast: bool = False


def radius(nautical_miles: Iterable[float | None]) -> Interval | None:
    """From the shortest to the longest of a wind's radii, in km. All zero means that the storm had no such wind.

    >>> radius([100, 50, -999, None])
    Interval(low=93, high=185)
    """
    known = [round(miles * NAUTICAL_MILE) for miles in nautical_miles if miles is not None and miles >= 0]
    return Interval(low=min(known), high=max(known)) if any(known) else None


def peak_of(observations: Sequence[Observation]) -> Observation:
    """A remnant can deepen again at high latitudes, and that is not the typhoon's peak."""
    return max(observations, key=lambda seen: (seen.tropical, seen.wind or 0, -(seen.pressure or 2000)))


def in_time_order(observations: Sequence[Observation]) -> list[Observation]:
    """As they are, unless every one has a time."""
    timed = all(seen.time for seen in observations)
    return sorted(observations, key=lambda seen: seen.time or datetime.min) if timed else list(observations)


def storm_name(written: str) -> str | None:
    if not storm_names(written):
        return None
    return re.sub(r"[A-Za-z-]+", lambda word: word[0].capitalize(), written) if written.isupper() else written


def storm_cases(
    file: InputFile, agency: Agency, storms: Iterable[ObservedStorm], counted_in: str = "line"
) -> list[Case]:
    cases = (file.case(_fields(storm, agency, file), f"{counted_in} {storm.line}") for storm in storms)
    return [case for case in cases if case]


def _fields(storm: ObservedStorm, agency: Agency, file: InputFile) -> dict[str, Any]:
    path = in_time_order(storm.observations)
    every = in_time_order(path + storm.branches) if storm.branches else path
    peak, track = peak_of(every), list(dict.fromkeys(seen.fix() for seen in path))
    first, last = (seen.time and seen.time.date().isoformat() for seen in (every[0], every[-1]))
    attributes = {
        "Grade": grade_of(peak.wind) if peak.wind else peak.grade,
        PEAK_PRESSURE: min((s.pressure for s in every if s.pressure and s.tropical == peak.tropical), default=None),
        PEAK_WIND: peak.wind and round(peak.wind, 1),
        "Wind force": peak.wind and wind_force(peak.wind),
        **peak.radii,
        "Wind averaging period": peak.wind and peak.averaging_minutes,
        BASIN: storm.basin,
        LAST_DAY: None if storm.forecast else last,
        **_landfalls([seen for seen in path if seen.landfall], [] if storm.all_marked else track),
    }
    return {
        "id": storm.id,
        "kind": "typhoon",
        "collection": agency.collection,
        "name": storm_name(storm.name),
        "number": storm.number,
        "date": first,
        "position": {"latitude": peak.latitude, "longitude": east_of_greenwich(peak.longitude)},
        "summary": storm.summary,
        "track": track,
        "attributes": attributes,
        "source": {"file": file.name, "row": storm.line, "publisher": agency.publisher},
    }


def _landfalls(marked: Sequence[Observation], track: Sequence[Fix]) -> dict[str, Value]:
    """The marked landfalls, with those of the track that are none of them. With no marks, all is left to be derived."""
    found = [
        (
            seen.time,
            strength_at_landfall(seen.wind, seen.pressure) | ({} if seen.wind else {"Landfall grade": seen.grade}),
        )
        for seen in marked
        if seen.time
    ]
    marks = [time for time, _ in found]
    for landfall in Passage(track).landfalls if marks and track else ():
        time = datetime.fromisoformat(landfall.time or "")
        if all(abs(time - mark) > _SAME_LANDFALL for mark in marks):
            found.append((time, strength_at_landfall(landfall.wind, landfall.pressure)))
    found.sort(key=lambda landfall: landfall[0])
    return merge_landfalls([strength | {"Landfall date": time.date().isoformat()} for time, strength in found])
