"""A backup file: JSON Lines in gzip. A header, pages of nodes, pages of relationships, and a last line with the counts.

A node is `[labels, properties]`. A relationship is `[type, start, end, properties]`, its ends numbered from 0.
No property of Neo4j's holds a map, so a map stands for a value that JSON lacks, as in `{"date": "2024-12-02"}`.
"""

import gzip
import json
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from neo4j import spatial, time

from casegraph.graph.errors import CasegraphError, Remedy
from casegraph.graph.formats import check_format
from casegraph.graph.store.gateway import UnreadableValueError

MARK = "casegraph backup"
_TEMPORAL: dict[str, Any] = {"date": time.Date, "time": time.Time, "datetime": time.DateTime}


def packed(properties: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _pack(value) for name, value in properties.items()}


def unpacked(properties: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _unpack(value) for name, value in properties.items()}


def _pack(value: Any) -> Any:
    match value:
        case str() | int() | float():
            return value
        case list():
            return list(map(_pack, value))
        case spatial.Point():
            return {"geographic" if isinstance(value, spatial.WGS84Point) else "cartesian": list(value)}
        case time.Duration():
            return {"duration": list(value)}
        case time.DateTime() if zone := getattr(value.tzinfo, "zone", None):
            return {"datetime": value.iso_format(), "zone": zone}
        case time.Date() | time.Time() | time.DateTime():
            return {type(value).__name__.lower(): value.iso_format()}
        case bytes() | bytearray():
            return {"bytes": value.hex()}
        case object(error=cause):
            raise UnreadableValueError(cause)
    raise CasegraphError(f"a property holds a {type(value).__name__}, which a backup cannot carry; store it as a list")


def _unpack(value: Any) -> Any:
    match value:
        case str() | int() | float():
            return value
        case list():
            return list(map(_unpack, value))
        case {"geographic": coordinates}:
            return spatial.WGS84Point(coordinates)
        case {"cartesian": coordinates}:
            return spatial.CartesianPoint(coordinates)
        case {"duration": [months, days, seconds, nanoseconds]}:
            return time.Duration(months=months, days=days, seconds=seconds, nanoseconds=nanoseconds)
        case {"datetime": text, "zone": zone}:
            import pytz  # type: ignore[import-untyped]  # The driver's own time zones.

            return time.DateTime.from_iso_format(text).as_timezone(pytz.timezone(zone))
        case {"bytes": digits}:
            return bytes.fromhex(digits)
        case dict():
            ((kind, text),) = value.items()
            return _TEMPORAL[kind].from_iso_format(text)


def read_pages(path: Path) -> Iterator[dict[str, Any]]:
    """Each line, the header first. Only a reader that gets to the end knows that the file is whole."""
    page: Any = {}
    try:
        with gzip.open(path) as file:
            header = json.loads(file.readline(1000))
            if not isinstance(header, dict) or header.get("is") != MARK:
                raise ValueError
            check_format(header.get("format"), f"The backup {path}")
            yield header
            for line in file:
                yield (page := json.loads(line))
        if "counts" not in page:
            raise EOFError
    except (EOFError, ValueError, zlib.error, gzip.BadGzipFile):
        raise CasegraphError(
            f"{path} is not a whole backup: it is damaged, cut short, or another kind of file",
            Remedy("read an export", command="load"),
        ) from None
    except OSError as error:
        raise CasegraphError(f"{path} cannot be read: {error.strerror or error}") from None
