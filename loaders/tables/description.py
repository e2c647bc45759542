"""The fields that describe a case of either kind: its id, name, date, position and source."""

import hashlib
import math
from collections import Counter
from collections.abc import Iterable
from typing import Any

from casegraph.loaders.parsing.sheet import Row
from casegraph.loaders.tables.columns import JOINED_FIELDS
from casegraph.loaders.tables.facts import CellValue
from casegraph.loaders.tables.table import Table


def describe(table: Table, row: Row, facts: Iterable[CellValue]) -> dict[str, Any]:
    """The case's fields from its facts. Raises `ValueError` if they contradict each other."""
    stated: dict[str, list[Any]] = {}
    for column, value in facts:
        if column.field and value not in stated.setdefault(column.field, []):
            stated[column.field].append(value)
    fields: dict[str, Any] = {"kind": table.kind, "source": {"file": table.file.name, "row": row.number}}
    for name, values in stated.items():
        if len(values) > 1 and name not in JOINED_FIELDS:
            raise ValueError(f"the {name} of one case is given as both {values[0]!r} and {values[1]!r}")
        fields[name] = "\n".join(values) if name in JOINED_FIELDS else values[0]

    year, month, day = (fields.pop(part, None) for part in ("year", "month", "day"))
    if year and len(fields.get("date", "")) <= 4:
        fields["date"] = str(year) + (f"-{month:02}" if month else "") + (f"-{day:02}" if month and day else "")
    if (time := fields.pop("time", "")) and len(fields.get("date", "")) == len("2024-12-02"):
        fields["date"] += time

    latitude, longitude = _with_minutes(fields, "latitude"), _with_minutes(fields, "longitude")
    hemispheres = fields.pop("hemisphere", "")
    if latitude is None or longitude is None:
        lenient = any(c.lenient for c in table.columns.values() if c.field in ("latitude", "longitude"))
        if (latitude or longitude) and not lenient:
            raise ValueError("a position needs both a latitude and a longitude")
    elif latitude or longitude:  # 0, 0 is a placeholder.
        east = -abs(longitude) if "W" in hemispheres else longitude - 360 if longitude > 180 else longitude
        fields["position"] = {"latitude": -abs(latitude) if "S" in hemispheres else latitude, "longitude": east}
    return fields


def _with_minutes(fields: dict[str, Any], name: str) -> float | None:
    degrees: float | None = fields.pop(name, None)
    minutes = fields.pop(f"{name}_minutes", 0)
    return degrees if degrees is None or degrees % 1 else round(degrees + math.copysign(minutes / 60, degrees), 7)


class NamelessIds:
    """Ids for rows with nothing to name them by. They come from the content, so sorting a table changes none."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def make(self, facts: Iterable[CellValue]) -> str:
        digest = digest_of(facts)
        self._uses[digest] += 1
        return digest if self._uses[digest] == 1 else f"{digest}-{self._uses[digest]}"


def digest_of(facts: Iterable[CellValue]) -> str:
    content = sorted(f"{column.field or column.name or column.scenario}={value}" for column, value in facts)
    return hashlib.sha256(ascii(content).encode()).hexdigest()[:12]
