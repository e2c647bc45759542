"""One cell as the value of an attribute or a field. Each parser raises `ValueError`."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from pydantic import ValidationError

from casegraph.graph.model.values import Distribution, Interval, Value
from casegraph.graph.vocabulary import AttributeType
from casegraph.loaders.mapping import CellType
from casegraph.loaders.parsing import cells, dates
from casegraph.loaders.parsing.cells import DecimalMark, shown
from casegraph.loaders.parsing.sheet import StoredNumber
from casegraph.loaders.parsing.terms import match_term
from casegraph.loaders.parsing.units import Unit

_NEVER_NEGATIVE = ("person", "person/km2", "room", "yuan", "Beaufort", "hPa", "m/s", "km", "hectare", "tonne")
_ZERO_IS_UNKNOWN = ("Gross tonnage", "Length", "Year built", "Central pressure", "Landfall pressure")
_FREELY_SPELT = ("Ship type", "Cargo type", "Event kind", "Waters")
_SHARE = re.compile(r"(.+?)[ :(]*(\d+(?:\.\d+)?) ?%\)?")


@dataclass(frozen=True)
class Notation:
    """How numbers are written in one column."""

    decimal: DecimalMark | None
    point_is_decimal: bool
    """Nothing suggests the countries in which "1.200" is twelve hundred."""

    def number(self, text: str, unit: Unit, target: str | None) -> int | float | Interval:
        mark = self.decimal or ("point" if self.point_is_decimal and "," not in text else None)
        mark = "point" if "$" in text or "£" in text else mark
        is_count = target in ("person", "room") and not unit.power and not isinstance(text, StoredNumber)
        if is_count and mark == "comma" and re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
            raise ValueError(f"{shown(text)} is a count, but commas start decimals here; write it without the comma")
        return cells.parse_quantity(text, mark, unit, target)


def known_type(entry: AttributeType | None) -> CellType | None:
    return None if entry is None else "text" if entry.type == "grade" else entry.type


def parse_cell(
    text: str, entry: AttributeType | None, kind: CellType, unit: Unit, target: str | None, notation: Notation
) -> Value | None:
    if kind == "boolean":
        return cells.parse_truth(text)
    if kind == "text":
        return _text(text, entry)
    if cells.is_nil(text):
        return 0 if entry is None or entry.hindsight or entry.outcome else None
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        raise ValueError(f"{text} is a date; a spreadsheet turns a range such as 8-9 into one, so type 8~9")
    items = re.split(r"[;；、]\s*|[,，]\s+", text)
    values = [notation.number(item, unit, target) for item in (items if len(items) > 1 else [text])]
    ends = [end for value in values for end in (value.ends if isinstance(value, Interval) else [value])]
    if target in _NEVER_NEGATIVE and min(ends) < 0:
        raise ValueError(f"{shown(text)} is negative; leave the cell blank if the value is unknown")
    if len(values) == 1:
        return None if values == [0] and entry and entry.name in _ZERO_IS_UNKNOWN else values[0]
    if len(ends) > len(values):
        raise ValueError(f"{shown(text)} is a list with a range in it")
    return ends


def _text(text: str, entry: AttributeType | None) -> Value:
    if entry and entry.type == "grade":
        return parse_grade(text, entry)
    if entry is None or entry.identifier:
        return str(text)
    items = [
        item
        for part in re.split("[;；、|]" if entry.name in _FREELY_SPELT else "[;；、]", text)
        if (item := part.strip())
    ]
    if entry.name in _FREELY_SPELT:
        items = [match_term(entry, item) or item for item in items]
    terms = [entry.term(item) or entry.term(cells.plain(item).rstrip(".")) for item in items]
    names = list(dict.fromkeys(term.name if term else item for term, item in zip(terms, items, strict=True)))
    return names[0] if len(names) == 1 else names


def parse_grade(text: str, entry: AttributeType) -> Value:
    def name(written: str) -> str:
        bare = " ".join(re.sub(r"\(.*|[-_.]", " ", cells.plain(written)).split())
        for spelling in (written, bare, bare.removesuffix("级"), bare.replace(" ", ""), f"Level {bare}"):
            if term := entry.term(spelling):
                return term.name
        raise ValueError(f"{shown(written)} is not one of {', '.join(term.name for term in entry.terms)}")

    shares = [_SHARE.fullmatch(part.strip()) for part in re.split("[,;，；、]", text[:1000])]
    if not all(shares):
        return name(text)
    with suppress(ValidationError):
        return Distribution(terms={name(share[1]): float(f"{share[2]}e-2") for share in shares if share})
    raise ValueError(f"the shares in {shown(text)} do not add up to 100%")


def _whole_number(text: str) -> int:
    if not (match := re.fullmatch(r"(\d{1,4})(?:[.,]0+|[年月日])?", _ungrouped(text))):
        raise ValueError(f"{shown(text)} is not a whole number")
    return int(match[1])


def _month(text: str) -> int:
    return _whole_number(text) if text[0].isdigit() else int(dates.parse_date(f"{text} 2000")[5:7])


def _ungrouped(text: str) -> str:
    """A year or storm number, which a spreadsheet may show as 2,020 or a data frame save as 1409.0."""
    return _label(re.sub(r"^(\d{1,3})[,. ](\d{3})$", r"\1\2", text))


def _label(text: str) -> str:
    return re.sub(r"^(\d+)\.0$", r"\1", text)


def _degrees(text: str, most: int) -> float:
    if abs(degrees := cells.parse_coordinate(text)) > most:
        raise ValueError(f"{shown(text)} is beyond {most}")
    return degrees


def _hemisphere(text: str) -> str:
    if not re.fullmatch("[nsew]|north|south|east|west", cells.plain(text)):
        raise ValueError(f"{shown(text)} is none of N, S, E and W")
    return text[0].upper()


FIELD_PARSERS: dict[str, Callable[[str], object]] = {
    "id": _label,
    "number": _ungrouped,
    "time": dates.parse_time,
    "year": _whole_number,
    "month": _month,
    "day": _whole_number,
    "position": cells.parse_position,
    "latitude": partial(_degrees, most=90),
    "longitude": partial(_degrees, most=360),
    "latitude_minutes": partial(_degrees, most=60),
    "longitude_minutes": partial(_degrees, most=60),
    "hemisphere": _hemisphere,
    "invented": cells.parse_truth,
}
