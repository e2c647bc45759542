"""The cells that GISIS writes in ways of its own. A parser raises `ValueError`; a placeholder is `None`."""

import re

from casegraph.graph.model.values import Interval
from casegraph.loaders.parsing.cells import parse_coordinate, parse_quantity
from casegraph.loaders.parsing.dates import DateOrder, parse_date

_POSITION = re.compile(r"(\d\d)(\d\d)(\d\d)? ?([NS])[ ,]*(\d{3})(\d\d)(\d\d)? ?([EW])", re.ASCII)
_SHIP_END = re.compile(r"\((?:IMO ?(\d{1,9})|-)\)\"?,?", re.ASCII | re.IGNORECASE)
_NO_NAME = re.compile(r"\W*(?:\[name\]|un(?:known|named|identified)|n/?a|no name)?\W*", re.IGNORECASE)
_FIRST_YEAR = "1950"  # Earlier dates are a database's zero, such as 1900-01-01.


def parse_moment(text: str, order: DateOrder | None) -> str | None:
    """An ISO date, no more precise than what was really known."""
    date = parse_date(text, order)
    # The export shifts its placeholder, midnight, into British Summer Time.
    if date.endswith("T01:00") and "03-25" <= date[5:10] <= "10-31":
        date = date[:10]
    if date < _FIRST_YEAR or date == "1970-01-01":
        return None
    return date[:4] if date[4:] == "-01-01" else date


def parse_position(text: str) -> dict[str, float] | None:
    """From degrees, minutes and perhaps seconds, run together: 180400N 0675500W."""
    if not (found := _POSITION.fullmatch(text.upper())):
        raise ValueError(text)
    parts = found.groups("00")
    # Some states write hundredths of a minute in place of seconds. Where that cannot be told, it costs under 1 km.
    form = "{}°{}.{}'{}" if max(parts[2], parts[6]) >= "60" else "{}°{}'{}\"{}"
    latitude, longitude = (parse_coordinate(form.format(*parts[at : at + 4])) for at in (0, 4))
    if abs(latitude) > 90 or abs(longitude) > 180:
        raise ValueError(text)
    return {"latitude": round(latitude, 5), "longitude": round(longitude, 5)} if latitude or longitude else None


def parse_tonnage(text: str) -> float | None:
    """Nobody measures a ship to a thousandth of a ton, so 67.624 is 67,624."""
    tonnage = int(text) if text.isdecimal() else parse_quantity(str(text), "comma" if "." in text else "point")
    if isinstance(tonnage, Interval) or not 0 <= tonnage < 1_000_000:
        raise ValueError(text)
    return tonnage if tonnage >= 1 else None


def parse_count(text: str) -> int:
    count = int(text) if text.isdecimal() else parse_tonnage(text) or parse_quantity(text, "point")
    if not isinstance(count, int) or not 0 <= count < 100_000:
        raise ValueError(text)
    return count


def parse_ships(text: str) -> tuple[list[str], list[str]]:
    """The names and the IMO numbers in "ALBA (IMO 9074729), BORA (-)"."""
    parts = _SHIP_END.split(text[:10_000])
    names = (" ".join(name.replace('"', " ").split()) for name in parts[::2])
    distinct = {name.casefold(): name for name in names if not _NO_NAME.fullmatch(name[:50])}
    return list(distinct.values()), list(dict.fromkeys(n for n in parts[1::2] if n and len(n) == 7 and int(n)))
