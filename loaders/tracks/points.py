"""Points in a text: each position, with the time, wind and pressure that stand by it."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta

from casegraph.graph.model.track import MOST_FIXES
from casegraph.loaders.parsing.cells import parse_coordinate
from casegraph.loaders.parsing.patterns import pattern
from casegraph.loaders.tracks.track import WIND_UNITS, Observation


def pattern_of(regex: str) -> re.Pattern[str]:
    return pattern(regex, re.IGNORECASE | re.ASCII | re.MULTILINE)


_NUMBER = r"(?<![\d.])\d{1,3}(?:\.\d{1,6})?"
_SPEED = rf"({_NUMBER})\s?({'|'.join(WIND_UNITS)})(?![a-z])"
_WIND = pattern_of(_SPEED)
_NAMED_WIND = pattern_of(rf"winds?(?: speed)?(?: of| near| up to|:)?\s{{0,3}}{_SPEED}")
_GREATEST_WIND = pattern_of(rf"(?:max(?:imum)?\s+(?:sustained\s+)?winds?|mxwd|最大风[力速]).{{0,25}}?{_SPEED}")
_NOT_THE_WIND = pattern_of(
    rf"(?:mov(?:e|ing|ement)|gust|radius|阵风|移动|时速)[^,;\n]{{0,40}}?{_SPEED}|{_SPEED}\s?的速度"
)
_CATEGORY = pattern_of(r"\bcat(?:egory|\.)?[\s-]*(?:(1|one)|(2|two)|(3|three)|(4|four)|(5|five))\b")
_SAFFIR_SIMPSON, _AUSTRALIAN = (37.5, 46.0, 53.5, 64.0, 75.0), (21.0, 28.5, 38.5, 49.5, 60.0)
PRESSURE = pattern_of(r"(?<![\d.])(\d{3,4}(?:\.\d+)?)\s?(?:hpa|mb|mbar|millibars?|百帕)(?![a-z])")
_DEGREES = rf"{_NUMBER}(?:\s?[°度](?:\s?\d\d?(?:\.\d{{1,4}})?['′分]?)?|-\d\d(?:\.\d{{1,4}})?)?"
POSITION = pattern_of(
    rf"({_DEGREES}\s?[NS])[\s,/]{{0,5}}({_DEGREES}\s?[EW])(?![a-z])"
    rf"|([北南]纬\s?{_DEGREES})[\s,、]{{0,3}}([东西]经\s?{_DEGREES})"
)
_CLAUSES = pattern_of(r"[;\n]")
# Without letters, two numbers are a position only at the start of a line or clause, or after a time.
_BARE_POSITION = pattern_of(
    rf"(?:^|(?<=[;(\[>→])|(?<=\D:)|(?<=\d:\d\d)|(?<=\dZ)|(?<=then)|(?<=to))"
    rf"[ \t,]{{0,5}}(-?{_NUMBER})(?:\s?,\s?|[ \t]{{1,5}})(-?{_NUMBER})"
    r"(?=[ \t]{0,5}(?:$|[,;)\]→]|->|then|to\b|at\b)|[ \t]{1,5}\d)"
)
_ISO_TIME = pattern_of(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?(?:Z|[+-]\d\d:\d\d)?)?")
_DAY_TIME = pattern_of(r"(?<!\d)(\d\d)/?(\d\d)(\d\d)\s?(?:Z|UTC)")
_HOURS_ON = pattern_of(r"(?:\+\s?|(?<![\d.]))(\d{1,3})\s?(?:h|hrs?|hours?)\b")
_AMOUNT = pattern_of(r"(?<![\d.:])(?P<amount>\d{2,4}(?:\.\d+)?)(?![\d:]|\.\d)")
_AFTER_POINT = pattern_of(
    rf"(?:[ \t,:]|at\b|winds?\b|{_SPEED}|{PRESSURE.pattern}){{1,12}}{_AMOUNT.pattern}"
    r"(?=[ \t]*(?:[,;\r\n]|$)|[ \t]+(?:\d|then))"
)
_WIND_WITHOUT_UNIT = pattern_of(
    r"(?:\bwinds?(?: speeds?)?|\bvmax|风速)(?:[ :=]|of|is|are|at|near|up to|about|around|[为达约]){0,8}"
    rf"{_AMOUNT.pattern}(?!\s?(?:bft|beaufort|级))"
)
_BLOWING_AT = pattern_of(r"\bat (?P<amount>(?:[3-9]|[12]\d)\d)(?=\s*(?:$|[,;]|\.(?!\d)|to(?:day|night|morrow)))")
_LINKING = pattern_of(r"\b(?:then|to|at|and|track|forecast|points?|utc|now|winds?)\b|[\W_]")


def is_only_points(text: str) -> bool:
    """Whether it holds several points, or one with a strength, and no words but those that link them."""
    positions = positions_in(text)
    is_storm = len(positions) > 1 or _WIND.search(text) or PRESSURE.search(text)
    text = positions[0].re.sub(" ", text) if positions else ""
    for part in (_ISO_TIME, _DAY_TIME, _WIND, PRESSURE, _HOURS_ON, _AMOUNT, _LINKING):
        text = part.sub(" ", text)
    return bool(positions and is_storm and not text.strip())


def positions_in(text: str) -> list[re.Match[str]]:
    return list(POSITION.finditer(text)) or list(_BARE_POSITION.finditer(text))


def observations_in(text: str, issued: date | None) -> Iterator[Observation]:
    """Raises `ValueError`, naming the point. `issued` gives a month to times such as 190600Z."""
    if len(positions := positions_in(text)) > MOST_FIXES:
        raise ValueError(f"over the limit of {MOST_FIXES:,} points")
    edges = [0, *(edge for position in positions for edge in position.span()), len(text)]
    between = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    # The first point shows whether times stand before their positions, and the last whether strengths do.
    times_lead = bool(_time_in(_CLAUSES.split(between[0])[-1], issued, None))
    strengths = ([read(words) for words in between] for read in (wind_in, pressure_in))
    winds, pressures = (own if all(own[:-1]) and not own[-1] else own[1:] for own in strengths)
    start = None
    for place, position in enumerate(positions):
        before, after = _CLAUSES.split(between[place]), _CLAUSES.split(between[place + 1])
        own = [before[-1]] if times_lead or len(before) > 1 else []
        own += [after[0]] if not times_lead or len(after) > 1 or position is positions[-1] else []
        try:
            time = next(filter(None, (_time_in(words, issued, start) for words in own)), None)
            start = start or time
            latitude, longitude = (parse_coordinate(part) for part in position.groups() if part)
            yield Observation(time, latitude, longitude, winds[place], pressures[place])
        except ValueError as error:
            raise ValueError(f"point {place + 1}, {position[0].strip()!r}: {error}") from None


def wind_in(text: str) -> float | None:
    """In m/s: neither a gust nor the speed at which the storm moves."""
    first_line = _NOT_THE_WIND.sub(" ", text.partition("\n")[0])
    if not (found := _GREATEST_WIND.search(text) or _WIND.search(first_line) or _NAMED_WIND.search(text)):
        return None
    return float(found[1]) * WIND_UNITS[found[2].lower()] or None


def category_wind(text: str, latitude: float) -> float | None:
    """The middle of a category's band, in m/s. South of the equator a cyclone's is on the Australian scale.

    >>> category_wind("Cat 4 hurricane", latitude=28), category_wind("category four cyclone", latitude=-19)
    (64.0, 49.5)
    """
    if not (found := _CATEGORY.search(text)):
        return None
    is_australian = latitude < 0 and not re.search("hurricane|saffir", text, re.IGNORECASE)
    return (_AUSTRALIAN if is_australian else _SAFFIR_SIMPSON)[(found.lastindex or 1) - 1]


def unitless_wind(text: str) -> str | None:
    """A number that can only be a wind, after a point or in a text that gives no other.

    >>> unitless_wind("18.2N 131.4E 90 958 hPa"), unitless_wind("winds of 120"), unitless_wind("winds 45 to 55 kt")
    ('90', '120', None)
    """
    found = [_AFTER_POINT.match(text, position.end()) for position in positions_in(text)[:MOST_FIXES]]
    if not wind_in(text):
        found += [_WIND_WITHOUT_UNIT.search(text), _BLOWING_AT.search(text)]
    return next((number["amount"] for number in found if number), None)


def pressure_in(text: str) -> float | None:
    return float(found[1]) if (found := PRESSURE.search(text)) else None


def _time_in(words: str, issued: date | None, start: datetime | None) -> datetime | None:
    """A warning times its points by the day of the month. If it names no month, they are left without times."""
    if found := _ISO_TIME.search(words):
        time = datetime.fromisoformat(found[0].upper())
        return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time
    if issued and (found := _DAY_TIME.search(words)):
        day, hour, minute = map(int, found.groups())
        days = (issued + timedelta(later) for later in range(-2, 12))
        if not (valid := next((near for near in days if near.day == day), None)):
            raise ValueError(f"{found[0]} is not within days of the warning's date, {issued}")
        return datetime(valid.year, valid.month, valid.day, hour, minute)
    return start + timedelta(hours=int(found[1])) if start and (found := _HOURS_ON.search(words)) else None
