"""ATCF decks, as the US centres keep them: a line for each wind radius of each fix, observed or forecast."""

import re
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from casegraph.graph.identity.storms import BASINS
from casegraph.graph.model.case import Case
from casegraph.loaders.context import InputFile
from casegraph.loaders.parsing.units import KNOT
from casegraph.loaders.tracks.track import (
    FORECASTS,
    NOT_TROPICAL,
    Agency,
    Observation,
    ObservedStorm,
    radius,
    storm_cases,
)

_START = re.compile(r'^[ \t"]*[A-Z]{2}[ \t"]*,[ \t"]*\d\d?[ \t"]*,[ \t"]*\d{10}[ \t"]*,', re.MULTILINE | re.IGNORECASE)
_DEGREES = re.compile(r"(\d{1,4})([NSEW])", re.ASCII)
_BEST = "BEST"
_OFFICIAL = ("OFCL", "JTWC")
_RADII = {"34": "Force 8 radius", "50": "Force 10 radius", "64": "Force 12 radius"}
_BASINS = BASINS | {"IO": BASINS["NI"], "SL": BASINS["SA"]}
_NAME = 27
_UNNAMED = re.compile(
    r"INVEST|GENESIS\d*|(TWENTY|THIRTY)?-?(ONE|TWO|THREE|FOUR|FIVE|SIX|SEVEN|EIGHT|NINE|TEN|ELEVEN|TWELVE|\w+TEEN)?(-[EC])?"
)


class _DeckLine(NamedTuple):
    number: int
    cells: list[str]
    storm: str
    issued: str
    """For a best track, the time of the fix."""
    technique: str


def read_atcf(file: InputFile, text: str) -> list[Case] | None:
    """Each storm's best track or else its latest official forecast; `None` if the text is no deck."""
    if not _START.search(text[:2000].replace("\xa0", " ")):
        return None
    storms: dict[str, list[_DeckLine]] = {}
    for number, written in enumerate(text.upper().replace("\xa0", " ").splitlines(), 1):
        cells = [cell.strip(' \t"') for cell in written.split(",")]
        if _START.match(written) and len(cells) >= 8:
            line = _DeckLine(number, cells + [""] * _NAME, cells[0] + cells[1].zfill(2), cells[2], cells[4])
            storms.setdefault(line.storm, []).append(line)
        elif any(cells) and (storms or len(cells) >= 8):  # A title may stand above it.
            file.error(f"{written[:60]!r} is not a line of an ATCF deck", f"line {number}")
    cases = []
    for lines in (season for own in storms.values() for season in _seasons(own)):
        chosen = [line for line in lines if line.technique == _BEST] or _latest_forecast(file, lines)
        if chosen and (storm := _storm(file, chosen, year=lines[0].issued[:4])):
            cases += storm_cases(file, Agency(FORECASTS if storm.forecast else "atcf", "ATCF (NHC and JTWC)"), [storm])
    return cases


def _seasons(lines: list[_DeckLine]) -> list[list[_DeckLine]]:
    """Numbers start again each year, and several years' decks may have been joined."""
    seasons: list[list[_DeckLine]] = []
    latest = -2
    for line in sorted(lines, key=lambda line: line.issued):
        if (month := 12 * int(line.issued[:4]) + int(line.issued[4:6])) > latest + 1:
            seasons.append([])
        seasons[-1].append(line)
        latest = month
    return seasons


def _latest_forecast(file: InputFile, lines: list[_DeckLine]) -> list[_DeckLine]:
    techniques = {line.technique for line in lines}
    technique = next((name for name in _OFFICIAL if name in techniques), None)
    if not technique and len(techniques) > 1:
        listed = ", ".join(sorted(techniques)[:8])
        file.error(f"no official forecast among {listed}; keep the lines of one of them", f"line {lines[0].number}")
        return []
    own = [line for line in lines if technique in (None, line.technique)]
    latest = [line for line in own if line.issued == own[-1].issued]
    if len(latest) < len(lines):
        message = f"read only the latest {latest[0].technique} forecast, of {latest[0].issued}"
        file.notice(f"{message}; for an earlier one, delete the lines after it", f"line {latest[0].number}")
    return latest


def _storm(file: InputFile, lines: list[_DeckLine], year: str) -> ObservedStorm | None:
    by_time: dict[datetime | None, Observation] = {}
    first, errors = lines[0], len(file.errors)
    for line in lines:
        try:
            seen = _observation(line)
            known = by_time.setdefault(seen.time, seen)
            by_time[seen.time] = replace(known, radii=known.radii | seen.radii)
        except (ValueError, OverflowError) as error:
            file.error(str(error), f"line {line.number}")
    if len(file.errors) > errors:  # The bad line may be the peak.
        return None
    name = next((line.cells[_NAME] for line in reversed(lines) if not _UNNAMED.fullmatch(line.cells[_NAME])), "")
    forecast = first.technique != _BEST
    storm_id = first.storm + year + (f"-{first.technique}-{first.issued}" if forecast else "")
    # A forecast's earlier and later lines that have no position say that the storm is gone.
    observations = [seen for seen in by_time.values() if seen.latitude or seen.longitude]
    if not observations:
        file.error("no line of this storm has a position", f"line {first.number}")
        return None
    basin = _BASINS.get(first.cells[0])
    return ObservedStorm(storm_id, name, None, basin, first.number, observations, forecast=forecast)


def _observation(line: _DeckLine) -> Observation:
    minutes, _, hours, latitude, longitude, wind, pressure, status, knots, shape, *radii = line.cells[3:17]
    later = timedelta(minutes=_integer(minutes)) if line.technique == _BEST else timedelta(hours=_integer(hours))
    miles = [_integer(cell) for cell in (radii[:1] if shape == "AAA" else radii)]
    try:
        time = datetime.strptime(line.issued, "%Y%m%d%H")
    except ValueError:
        raise ValueError(f"{line.issued} is no time") from None
    return Observation(
        time=time + later,
        latitude=_degrees(latitude),
        longitude=_degrees(longitude),
        wind=max(_integer(wind), 0) * KNOT or None,
        pressure=max(_integer(pressure), 0) or None,
        averaging_minutes=1,
        tropical=status not in NOT_TROPICAL,
        radii={_RADII[knots]: radius(miles)} if knots in _RADII else {},
    )


def _integer(text: str) -> int:
    if not re.fullmatch(r"(-?\d{1,5})?", text, re.ASCII):
        raise ValueError(f"{text[:20]!r} is not a whole number")
    return int(text or 0)


def _degrees(text: str) -> float:
    if not (found := _DEGREES.fullmatch(text)):
        raise ValueError(f"{text[:20]!r} is not tenths of a degree, such as 128N or 169W")
    return int(found[1]) / (-10 if found[2] in "SW" else 10)
