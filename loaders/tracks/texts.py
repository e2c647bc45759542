"""The three text formats. In each, a storm is a header line and then a line for each fix."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime

from casegraph.graph.identity.storm_names import storm_number
from casegraph.graph.identity.storms import BASINS
from casegraph.graph.model.case import Case
from casegraph.graph.tracks.strength import GRADES
from casegraph.loaders.context import InputFile
from casegraph.loaders.parsing.units import KNOT
from casegraph.loaders.tracks.points import pattern_of
from casegraph.loaders.tracks.track import (
    ALL_MARKED_FROM,
    NOT_TROPICAL,
    Agency,
    Observation,
    ObservedStorm,
    radius,
    storm_cases,
)

_LONGEST_LINE = 400
_TITLE_LINES = 10
_SUB_CENTRE = re.compile(r"\(-\)\d*$")


@dataclass(frozen=True)
class _Format:
    """The patterns match a line whose fields are parted by single spaces."""

    label: str
    agency: Agency
    header: re.Pattern[str]
    fix: re.Pattern[str]
    read_fix: Callable[[re.Match[str]], Observation]
    read_header: Callable[[re.Match[str], int, list[Observation]], ObservedStorm]


def read_best_tracks(file: InputFile, text: str) -> list[Case] | None:
    """The storms of a CMA, JMA or HURDAT2 file, or `None` if the text is none of these."""
    form = _format_of(text)
    if form is None:
        return None
    storms: dict[str, ObservedStorm] = {}
    for track in _tracks(file, form, text):
        if not _SUB_CENTRE.search(track.name):
            if storms.setdefault(track.id, track).observations[: len(track.observations)] != track.observations:
                where = f"line {storms[track.id].line}"
                file.error(f"storm {track.id} is also at {where}, with another track", f"line {track.line}")
        elif track.id in storms:  # A centre that split off is still the same storm.
            storms[track.id].branches += track.observations
        else:
            file.notice(f"left out: a sub-centre of storm {track.id}, which is not above it", f"line {track.line}")
    return storm_cases(file, form.agency, storms.values())


def _format_of(text: str) -> _Format | None:
    lines = [line for _, line in _lines(text[: _LONGEST_LINE * _TITLE_LINES])]
    forms = [form for form in _FORMATS if any(map(form.header.fullmatch, lines[:_TITLE_LINES]))]
    # CMA took its header from JMA, so only the fixes tell the two apart.
    return max(forms, key=lambda form: sum(bool(form.fix.fullmatch(line)) for line in lines), default=None)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.splitlines(), 1):
        if fields := re.sub(r'[\s,;"\x1a\ufeff]+', " ", line[:_LONGEST_LINE]).strip():
            yield number, fields


def _tracks(file: InputFile, form: _Format, text: str) -> Iterator[ObservedStorm]:
    blocks: list[tuple[int, re.Match[str], list[tuple[int, str]]]] = []
    for number, line in _lines(text):
        if header := form.header.fullmatch(line):
            blocks.append((number, header, []))
        elif blocks:
            blocks[-1][2].append((number, line))
        elif form.fix.fullmatch(line):
            file.error("this fix has no storm's header above it", f"line {number}")

    for start, header, lines in blocks:
        fixes = []
        for number, line in lines:
            try:
                if not (found := form.fix.fullmatch(line)):
                    raise ValueError(f"{line[:60]!r} is neither a header nor a fix in the {form.label} format")
                fixes.append(form.read_fix(found))
            except ValueError as error:
                file.error(str(error), f"line {number}")
        # The missing fix may be the peak, so a storm that is not whole is left out.
        if len(lines) < int(header["count"]) or not lines:
            file.error(f"the header announces {int(header['count'])} fixes, but {len(lines)} follow", f"line {start}")
        elif len(fixes) == len(lines):
            yield form.read_header(header, start, fixes)


def _time(year: int, month_day_hour: str, minute: int = 0) -> datetime:
    month, day, hour = (int(month_day_hour[start : start + 2]) for start in (0, 2, 4))
    try:
        return datetime(year, month, day, hour, minute)
    except ValueError:
        raise ValueError(f"{year}-{month:02}-{day:02} {hour:02}:{minute:02} is no time") from None


def _cma_fix(line: re.Match[str]) -> Observation:
    wind, grade = int(line["wind"]), int(line["grade"])
    return Observation(
        time=_time(int(line["year"]), line["time"]),
        latitude=int(line["latitude"]) / 10,
        longitude=int(line["longitude"]) / 10,
        wind=None if wind in (0, 9) else wind,  # 0 is unknown, and 9 is anything under 10 m/s.
        pressure=int(line["pressure"]) or None,
        averaging_minutes=2,
        tropical=grade != 9,
        grade=GRADES[grade - 1] if 1 <= grade <= len(GRADES) else None,
    )


def _cma_track(header: re.Match[str], line: int, fixes: list[Observation]) -> ObservedStorm:
    number = storm_number(header["national"]) or storm_number(header["international"])
    serial, born = int(header["serial"] or 0), fixes[0].time or datetime.min
    # A season's first storm can form in the December before it, and its last in the January after.
    season = born.year + (born.month == 12 and serial <= 2) - (born.month == 1 and serial > 10)
    return ObservedStorm(number or f"{season}-{serial:04}", header["name"] or "", number, BASINS["WP"], line, fixes)


def _jma_fix(line: re.Match[str]) -> Observation:
    year, grade = int(line["year"]), int(line["grade"])
    radii = [int(miles[-4:]) for miles in (line["radii"] or "").split()]  # A direction stands before the longest.
    return Observation(
        time=_time(year + (1900 if year > 50 else 2000), line["time"]),  # The record begins in 1951.
        latitude=int(line["latitude"]) / 10,
        longitude=int(line["longitude"]) / 10,
        wind=int(line["wind"] or 0) * KNOT or None,
        pressure=int(line["pressure"]) or None,
        averaging_minutes=10,
        tropical=grade != 6,
        landfall=bool(line["landfall"]),
        # JMA's Typhoon spans three of China's grades, so without a wind it is none of them.
        grade=GRADES[grade - 2] if 2 <= grade <= 4 else None,
        radii={"Force 7 radius": radius(radii[2:]), "Force 10 radius": radius(radii[:2])},
    )


def _jma_track(header: re.Match[str], line: int, fixes: list[Observation]) -> ObservedStorm:
    number = header["international"]
    return ObservedStorm(number, header["name"] or "", storm_number(number), BASINS["WP"], line, fixes)


def _hurdat_fix(line: re.Match[str]) -> Observation:
    hour, minute = divmod(int(line["time"]), 100)
    radii = [int(miles) for miles in line["radii"].split()]
    return Observation(
        time=_time(int(line["year"]), f"{line['day']}{hour:02}", minute),
        latitude=float(line["latitude"]) * (-1 if line["north"].upper() == "S" else 1),
        longitude=float(line["longitude"]) * (-1 if line["east"].upper() == "W" else 1),
        wind=max(int(line["wind"]), 0) * KNOT or None,  # -99 and -999 are unknown.
        pressure=max(int(line["pressure"]), 0) or None,
        averaging_minutes=1,
        tropical=line["status"].upper() not in NOT_TROPICAL,
        landfall=line["record"] in ("L", "l"),
        radii={f"Force {force} radius": radius(radii[at : at + 4]) for force, at in ((8, 0), (10, 4), (12, 8))},
    )


def _hurdat_track(header: re.Match[str], line: int, fixes: list[Observation]) -> ObservedStorm:
    storm_id = header["id"].upper()
    all_marked = int(storm_id[4:]) >= ALL_MARKED_FROM
    return ObservedStorm(storm_id, header["name"] or "", None, BASINS[storm_id[:2]], line, fixes, None, all_marked)


_NAME = r"(?: (?P<name>\D.*?))?"
_CENTRE = r"(?P<grade>\d) (?P<latitude>-?\d{1,3}) (?P<longitude>\d{1,4}) (?P<pressure>\d{1,4})"
_FORMATS = (
    _Format(
        "CMA",
        Agency("cma", "China Meteorological Administration"),
        pattern_of(
            r"66666 (?P<international>\d{4})(?: \d{4})? (?P<count>\d{1,3}) (?P<serial>\d{4}) (?P<national>\d{4})"
            rf"(?: \d{{4}})* \d \d{_NAME}(?: \d{{8}})?"
        ),
        pattern_of(rf"(?P<year>\d{{4}})(?P<time>\d{{6}}) {_CENTRE} (?P<wind>\d{{1,3}})(?: \d{{1,3}})?"),
        _cma_fix,
        _cma_track,
    ),
    _Format(
        "JMA",
        Agency("jma", "Japan Meteorological Agency"),
        # Older storms lack the serial number and the repeated international one.
        pattern_of(rf"66666 (?P<international>\d{{4}}) (?P<count>\d{{1,3}})(?: \d{{1,4}}){{0,4}}{_NAME}(?: \d{{8}})?"),
        pattern_of(
            rf"(?P<year>\d\d)(?P<time>\d{{6}}) 002 {_CENTRE}"
            r"(?: (?P<wind>\d{1,3}))?(?P<radii>(?: \d{5} \d{4}){2})?(?P<landfall> #)?"
        ),
        _jma_fix,
        _jma_track,
    ),
    _Format(
        "HURDAT2",
        Agency("hurdat2", "NOAA National Hurricane Center"),
        pattern_of(rf"(?P<id>(?:AL|EP|CP)\d{{6}}){_NAME} (?P<count>\d{{1,3}})"),
        pattern_of(
            r"(?P<year>\d{4})(?P<day>\d{4}) (?P<time>\d{1,4})(?: (?P<record>[A-Z]))? (?P<status>[A-Z]{2})"
            r" (?P<latitude>\d{1,2}(?:\.\d+)?)(?P<north>[NS]) (?P<longitude>-?\d{1,3}(?:\.\d+)?)(?P<east>[EW])"
            r" (?P<wind>-?\d{1,3}) (?P<pressure>-?\d{1,4})(?P<radii>(?: -?\d{1,4}){0,13})"
        ),
        _hurdat_fix,
        _hurdat_track,
    ),
)
