"""Latitude and longitude inside lower-case prose, in the notations of logs, radio and phones."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from casegraph.graph.model.case import Position
from casegraph.loaders.parsing.patterns import pattern

# The sign for minutes may stand at the decimal point, as in 18'.5.
_POINT = r"['°]\.|\.'|'?,|(?: degrees| minutes)? (?:decimal|point) "
_FIGURE = rf"\d{{1,7}}+(?:\.\d\d\.\d{{1,3}}+|(?:\.|{_POINT})\d{{1,15}}+(?![.,]\d))?+"
_FIGURES = pattern(_FIGURE, re.ASCII)
_UNIT = r"(?:°|\*|度|分|秒|''|['\"`´]|deg(?:ree)?s?\b\.?|min(?:ute)?s?\b\.?|sec(?:ond)?s?\b\.?|[dmo](?= ?\d))"
_ANGLE = rf"{_FIGURE}(?:(?: ?{_UNIT},? ?(?:and )?| ?[-:] ?| ){_FIGURE}){{0,2}}(?: ?{_UNIT})?"
_LABEL = r"(?:l(?:at(?:itude)?|ong?(?:itude)?|ng)|[经纬]度)[.:= ]{0,3}"
_BETWEEN = rf"(?: lat(?:itude)?)?[\s.,;/、-]{{0,4}}(?:and |by )?(?:{_LABEL})?"
_NORTH, _EAST = r"(?:north|south|[ns])(?![a-z])", r"(?:east|west|[ew])(?![a-z])"
_NORTH_FIRST, _EAST_FIRST = rf"(?:(?<![a-z]){_NORTH}|[南北]纬)", rf"(?:(?<![a-z]){_EAST}|[东西]经)"
_DECIMAL = r"[-+]?\d{1,3}\.\d{1,15}+"
_CALLED_A_POSITION = r"(?:\b(?:position|gps|coordinates|location)|位置|船位|坐标)(?: is)?[.:( ]{0,3}"
_NOTATIONS = (
    rf"(?<![\d.])(?P<y>{_ANGLE}) ?(?P<ns>{_NORTH}){_BETWEEN}(?P<x>{_ANGLE}) ?(?P<ew>{_EAST})",
    rf"(?<![\d.])(?P<x>{_ANGLE}) ?(?P<ew>{_EAST}){_BETWEEN}(?P<y>{_ANGLE}) ?(?P<ns>{_NORTH})",
    rf"(?P<ns>{_NORTH_FIRST})[: ]?(?P<y>{_ANGLE}){_BETWEEN}(?P<ew>{_EAST_FIRST})[: ]?(?P<x>{_ANGLE})",
    rf"(?P<ew>{_EAST_FIRST})[: ]?(?P<x>{_ANGLE}){_BETWEEN}(?P<ns>{_NORTH_FIRST})[: ]?(?P<y>{_ANGLE})",
    # Bare decimals are a position only after a word that says so, or with more places than a measurement has.
    rf"(?:\blat(?:itude)?|纬度)[.:= ]{{0,3}}(?P<y>{_DECIMAL})°?{_BETWEEN}(?P<x>{_DECIMAL})",
    rf"(?:\blong?(?:itude)?|经度)[.:= ]{{0,3}}(?P<x>{_DECIMAL})°?[ ,;/]{{1,3}}(?:lat(?:itude)?|纬度)[.:= ]{{0,3}}"
    rf"(?P<y>{_DECIMAL})",
    rf"(?:{_CALLED_A_POSITION}|(?<![\d.])(?=-?\d+\.\d{{3}}))(?P<y>{_DECIMAL})°?(?:[,;/] ?| )(?P<x>{_DECIMAL})",
)
_LIKELY = pattern(
    r"\d[^a-z]{0,3}(?:[ns]\b|[ns]\d|north|south|deg|min)|\b[ns] ?\d|纬|\d\.\d+°?[,;/ ]+(?:lon|-?\d+\.)|lat"
)


class Located(NamedTuple):
    start: int
    end: int
    position: Position


def positions_in(folded: str) -> list[Located]:
    """From left to right.

    >>> [(p.latitude, p.longitude) for *_, p in positions_in("channel 16 49 36 n 006 48 w, was 4930n 00645w")]
    [(49.6, -6.8), (49.5, -6.75)]
    """
    kept: list[Located] = []
    # "0715 n 26 10 e 056 40" can be read in two ways. The right one has as many parts in each half.
    for _, found in sorted(_readings(folded), key=lambda reading: reading[0]) if _LIKELY.search(folded) else ():
        if all(found.end <= other.start or other.end <= found.start for other in kept[-20:]):
            kept.append(found)
    return sorted(kept, key=lambda found: found.start)


def _readings(folded: str) -> Iterator[tuple[int, Located]]:
    """Each with the difference between the numbers of parts in its halves."""
    for notation in _NOTATIONS:
        for match in re.finditer(notation, folded, re.ASCII):
            halves = {axis: list(_FIGURES.finditer(folded, *match.span(axis))) for axis in "yx"}
            (start, end), (size, most) = match.span(), sorted(map(len, halves.values()))
            # A time or a count may stand next to the position, with only a space between them.
            for axis, parts in halves.items() if most > size else ():
                if len(parts) == size:
                    continue
                if parts[0].start() == start and folded[parts[-size - 1].end() : parts[-size].start()] == " ":
                    halves[axis], start = parts[-size:], parts[-size].start()
                elif parts[-1].end() == end and folded[parts[size].start() - 1] == " ":
                    halves[axis], end = parts[:size], parts[size].start() - 1
            with suppress(ValueError):
                north, east = ([part[0] for part in halves[axis]] for axis in "yx")
                yield most - size, Located(start, end, _position(match, north, east))


def _position(match: re.Match[str], north: list[str], east: list[str]) -> Position:
    sides = match.groupdict()
    # In 493612n 0064830w, as many digits follow the degrees of longitude as follow those of latitude.
    digits = len(re.split(r"\D", north[0])[0])
    packed = digits - 2 if digits > 3 else 0
    latitude, longitude = _degrees(north, packed), _degrees(east, packed)
    return Position(
        latitude=-latitude if sides.get("ns", match["y"])[0] in "s南-" else latitude,
        longitude=-longitude if sides.get("ew", match["x"])[0] in "w西-" else longitude,
    )


def _degrees(figures: list[str], packed: int) -> float:
    parts = [re.sub(_POINT, ".", figure) for figure in figures]
    whole, point, fraction = parts[0].partition(".")
    if packed:
        degrees, rest = whole[:-packed], whole[-packed:] + point + fraction
        parts = [
            degrees,
            *([rest[:2], rest[2:]] if packed == 4 else [f"{rest[:2]}.{rest[2:]}" if packed == 3 else rest]),
        ]
    elif "." in fraction:  # As in 54.41.22, with hundredths of a minute.
        parts = [whole, fraction]
    numbers = list(map(float, parts))
    if any(number >= 60 for number in numbers[1:]) or any("." in part for part in parts[:-1]):
        raise ValueError("not an angle")
    return round(sum(number / 60**place for place, number in enumerate(numbers)), 7)
