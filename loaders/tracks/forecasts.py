"""A storm that is still to come, from a centre's warning, typed points, or the town where it will land."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from casegraph.graph.errors import InputError, Problem
from casegraph.graph.model.case import Case
from casegraph.graph.model.track import Fix
from casegraph.graph.model.values import Interval
from casegraph.graph.tracks.strength import PEAK_PRESSURE, PEAK_WIND
from casegraph.loaders.context import InputFile
from casegraph.loaders.parsing.units import NAUTICAL_MILE
from casegraph.loaders.tracks.landing import landing_in
from casegraph.loaders.tracks.points import (
    POSITION,
    PRESSURE,
    category_wind,
    is_only_points,
    observations_in,
    pattern_of,
    positions_in,
    pressure_in,
    unitless_wind,
    wind_in,
)
from casegraph.loaders.tracks.track import FORECASTS, Observation, radius, storm_name

_TIMED_AFTER = pattern_of(rf"(?P<position>{POSITION.pattern})\s+AT\s+(?P<time>\d\d/\d{{4}}Z)")
_MONTHS = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split()  # noqa: SIM905
_MONTH = "|".join(_MONTHS)
_ISSUED = pattern_of(
    rf"\b(?P<month>{_MONTH})\s+(?P<day>\d\d?)\s+(?P<year>\d{{4}})\b|\b(?P<day2>\d\d)(?P<month2>{_MONTH})(?P<year2>\d\d)\b"
)
# Each centre's heading, with the minutes over which it averages the wind.
_HEADINGS = {
    pattern_of(r"\b\d\d[A-Z]\s+\((?P<name>[A-Z -]{1,30})\)\s+WARNING\s+NR|WARNING\s+POSITION:"): 1,
    pattern_of(
        r"(?P<name>[A-Z-]{1,30})\s+(?:(?:SPECIAL|INTERMEDIATE)\s+)?"
        r"(?:FORECAST/ADVISORY|ADVISORY|DISCUSSION)\s+NUMBER\s+\d"
    ): 1,
    pattern_of(
        r"(?P<name>[A-Z-]{1,30})\s+(?P<number>\d{4})\s+\(\d{4}\)\s+INITIAL\s+TIME|SUBJECTIVE\s+FORECAST\s+T?D\b"
    ): 2,
}
_REPEATED = pattern_of(
    rf"(?:REPEAT\D{{0,40}}|AT\s+\S{{1,10}}Z\s+CENTER\s+WAS\D{{0,20}})(?:{POSITION.pattern})(?:\s+AT\s+\S{{1,10}}Z)?"
)
_REMARKS = pattern_of(r"\bREMARKS:")
_RADIUS = pattern_of(
    r"\b0?(30|34|50|64)\s?KTS?(?:\s+WINDS\s*-?|\.{2,})((?:\s*\d{1,4}\s?(?:[NK]M\s+[A-Z]{9}(?:\s+QUADRANT)?|[NS][EW])){1,4})"
)
_FORCES = {"30": 7, "34": 8, "50": 10, "64": 12}
_HEADING_WITHIN = 1500
_LONGEST_FILE = 300_000


def is_forecast(text: str) -> bool:
    """Whether the text is a centre's warning, or nothing but points. Either is of a storm, whatever else it says."""
    text = _plain(text)
    if _heading(text):
        return bool(POSITION.search(text))
    return is_only_points(text)


def read_forecast(text: str, today: date | None = None) -> dict[str, Any] | None:
    """A typhoon's fields from a text about one, or `None` if it says nothing of where the storm is going.

    >>> read_forecast("18.2N 131.4E 90 kt 958 hPa; 19.5N 128.0E 125 kt")["track"][1]
    Fix(latitude=19.5, longitude=128.0, time=None, wind=64.3, pressure=None)
    >>> fields = read_forecast("landfall near Zhuhai tomorrow at 45 m/s", today=date(2031, 7, 18))
    >>> fields["date"], fields["track"]
    ('2031-07-19', [Fix(latitude=22.28, longitude=113.57, time=None, wind=45.0, pressure=None)])
    """
    text = _plain(text)
    try:
        if heading := _heading(text):
            return _warning(text, *heading)
        observations = list(observations_in(text, None))
        are_points = len(observations) > 1 or is_forecast(text)
        fields = _fields(observations) if are_points else _landing(text, observations, today or date.today())
    except (ValueError, OverflowError) as error:
        raise InputError([Problem(str(error), field="track")]) from None
    if fields:
        require_wind_unit(text, "track" if are_points else "wind")
    return fields


def require_wind_unit(text: str, field: str = "wind") -> None:
    """45 m/s is a severe typhoon and 45 knots a mere storm, so a wind's unit is never guessed."""
    if number := unitless_wind(_plain(text)):
        message = f"{number} has no unit; write {number} m/s, {number} kt or {number} km/h, and a pressure with hPa"
        raise InputError([Problem(message, field=field)])


def read_forecast_file(file: InputFile, text: str) -> list[Case] | None:
    """The same from a file that holds a warning or points, or `None` if it holds anything else."""
    if len(text) > _LONGEST_FILE or file.options.kind == "accident" or not is_forecast(text):
        return None
    fields = read_forecast(text) or {}
    digest = hashlib.sha256(" ".join(text.casefold().split()).encode()).hexdigest()[:10]
    case = file.case(fields | {"id": f"forecast-{digest}", "collection": FORECASTS, "summary": text})
    return [case] if case else []


def typed_points(track: Sequence[Fix]) -> str:
    """A track as `read_forecast` reads it back, one fix a line.

    >>> typed_points([Fix(-17.5, 178.2, "2016-02-20T06:00", 62.0, 915.0)])
    '2016-02-20T06:00 17.5S 178.2E 62 m/s 915 hPa'
    """

    def words(fix: Fix) -> Iterator[str | None]:
        yield fix.time
        yield from (f"{abs(d):.7g}{letters[d < 0]}" for d, letters in ((fix.latitude, "NS"), (fix.longitude, "EW")))
        yield from (f"{n:g} {unit}" for n, unit in ((fix.wind, "m/s"), (fix.pressure, "hPa")) if n is not None)

    return "\n".join(" ".join(filter(None, words(fix))) for fix in track)


def _plain(text: str) -> str:
    return re.sub("[−–—]", "-", unicodedata.normalize("NFKC", text.replace("º", "°"))).replace("’", "'")


def _heading(text: str) -> tuple[re.Match[str], int] | None:
    found = ((pattern.search(text[:_HEADING_WITHIN]), minutes) for pattern, minutes in _HEADINGS.items())
    return next(((match, minutes) for match, minutes in found if match), None)


def _fields(observations: Sequence[Observation]) -> dict[str, Any]:
    start = observations[0].time
    track = [seen.fix() for seen in observations]
    return {"kind": "typhoon", "track": track, "date": start and start.date().isoformat(), "attributes": {}}


def _warning(text: str, heading: re.Match[str], minutes: int) -> dict[str, Any] | None:
    body = _TIMED_AFTER.sub(r"\g<time> \g<position>", _REPEATED.sub(" ", _REMARKS.split(text)[0]))
    if not (observations := list(observations_in(body, _issued(text)))):
        return None
    now, fields, positions = observations[0], _fields(observations), positions_in(body)
    # The Joint Typhoon Warning Center gives only the present pressure, and gives it last.
    if last := re.search(rf"PRESSURE\s+AT\s+\d{{6}}Z\s+IS\s+{PRESSURE.pattern}", text, re.IGNORECASE):
        for seen in observations:
            seen.pressure = float(last[1]) if seen is now else None
        fields = _fields(observations)
    if len(observations) == 1:  # Where a storm is does not say where it is going.
        del fields["track"]
    named = heading.groupdict()
    present = body[positions[0].end() : positions[1].start() if len(positions) > 1 else None]
    strength = {PEAK_WIND: now.fix().wind, PEAK_PRESSURE: now.pressure, "Wind averaging period": minutes}
    return fields | {
        "name": storm_name(named.get("name") or ""),
        "number": named.get("number"),
        "date": fields["date"] or (named.get("number") and f"20{named['number'][:2]}"),
        "position": {"latitude": now.latitude, "longitude": now.fix().longitude},
        "attributes": {name: value for name, value in (strength | _radii(present)).items() if value},
    }


def _radii(text: str) -> dict[str, Interval | None]:
    def in_miles(quadrants: str) -> list[float]:
        found = re.findall(r"(\d+)\s?(KM)?", quadrants, re.IGNORECASE)
        return [int(number) / (NAUTICAL_MILE if km else 1) for number, km in found]

    return {f"Force {_FORCES[knots]} radius": radius(in_miles(quadrants)) for knots, quadrants in _RADIUS.findall(text)}


def _landing(text: str, present: list[Observation], today: date) -> dict[str, Any] | None:
    if not (landing := landing_in(text, today)):
        return None
    # What follows the landfall's mention is its strength. If nothing does, the storm is taken to hold its own.
    wind, pressure = wind_in(text[landing.start :]), pressure_in(text[landing.start :])
    stated = {
        "Landfall place": landing.place,
        "Landfall wind speed": wind and round(wind, 1),
        "Landfall pressure": pressure,
    }
    fields: dict[str, Any] = {"kind": "typhoon", "date": landing.day, "country": landing.country}
    fields["attributes"] = {name: value for name, value in stated.items() if value}
    if town := landing.town:
        wind = wind or category_wind(text[landing.start :], town.latitude)
        wind = wind or wind_in(text) or category_wind(text, town.latitude)
        ashore = Observation(None, town.latitude, town.longitude, wind, pressure or pressure_in(text))
        fields["track"] = [seen.fix() for seen in (*present, ashore)]
    return {name: value for name, value in fields.items() if value is not None}


def _issued(text: str) -> date | None:
    if not (found := _ISSUED.search(text)):
        return None
    year, month = found["year"] or f"20{found['year2']}", (found["month"] or found["month2"]).upper()
    return date(int(year), _MONTHS.index(month) + 1, int(found["day"] or found["day2"]))
