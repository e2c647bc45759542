"""A track, and the quotations of denials, as parallel lists on their case's node.

Neo4j's lists cannot hold null, so a filler stands for what is unknown. A list of nothing else is left out.
"""

from collections.abc import Mapping, Sequence
from math import nan
from typing import Any

from neo4j.spatial import WGS84Point

from casegraph.graph.geography.sphere import gaps_in
from casegraph.graph.model.case import Case

# Each part's filler. NaN is neither above nor below any number, so a filter in Cypher passes it over.
_FILLERS: dict[str, dict[str, Any]] = {
    "track": {"time": "", "wind": nan, "pressure": nan},
    "denied": {"quote": "", "page": 0, "read_by": ""},
}
_GAPS = "track_gaps"  # The places of the fixes after which the track has a gap, for queries. It is never read back.
LIST_PROPERTIES = (*_FILLERS, *(f"{lead}_{part}" for lead, parts in _FILLERS.items() for part in parts), _GAPS)


class BrokenError(Exception):
    """An edit in Cypher has left a field unreadable."""

    def __init__(self, field: str, message: str) -> None:
        self.field, self.message = field, message


def to_lists(case: Case) -> dict[str, list[Any]]:
    """The properties that hold a case's track and denials.

    >>> fixes = [{"latitude": 10.6, "longitude": 126.9, "wind": 64}, {"latitude": 11, "longitude": 124.8}]
    >>> lists = to_lists(Case(id="1", kind="typhoon", track=fixes))
    >>> list(lists), lists["track_wind"]
    (['track', 'track_wind'], [64.0, nan])
    """
    points = [WGS84Point((fix.longitude, fix.latitude)) for fix in case.track]
    denied = [name for name in case.ruled_out if name in case.evidence]
    lists = _beside("track", points, case.track) | _beside("denied", denied, [case.evidence[name] for name in denied])
    if points and (gaps := gaps_in([fix.latitude for fix in case.track], [fix.longitude for fix in case.track])):
        lists[_GAPS] = gaps
    return lists


def track_in(properties: Mapping[str, Any]) -> list[dict[str, Any]]:
    rows = _rows("track", properties)
    if not all(isinstance(point, WGS84Point) for point, _ in rows):
        raise BrokenError("track", "must be a list of points, each with a latitude and a longitude")
    return [fix | {"longitude": point[0], "latitude": point[1]} for point, fix in rows]


def denials_in(properties: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """A quotation lapses once its scenario is no longer ruled out."""
    ruled_out = properties.get("ruled_out")
    return {
        name: said for name, said in _rows("denied", properties) if isinstance(ruled_out, list) and name in ruled_out
    }


def _beside(lead: str, leading: list[Any], items: Sequence[object]) -> dict[str, list[Any]]:
    lists = {lead: leading} if leading else {}
    for part, filler in _FILLERS[lead].items():
        values = [getattr(item, part) for item in items]
        if any(value is not None for value in values):
            lists[f"{lead}_{part}"] = [filler if value is None else type(filler)(value) for value in values]
    return lists


def _rows(lead: str, properties: Mapping[str, Any]) -> list[tuple[Any, dict[str, Any]]]:
    if not isinstance(leading := properties.get(lead, []), list):
        raise BrokenError(lead, "must be a list")
    rows: list[tuple[Any, dict[str, Any]]] = [(item, {}) for item in leading]
    for part, filler in _FILLERS[lead].items():
        if (values := properties.get(f"{lead}_{part}")) is None:
            continue
        if not isinstance(values, list) or len(values) != len(leading):
            raise BrokenError(f"{lead}_{part}", f"must be a list as long as `{lead}`")
        for (_, row), value in zip(rows, values, strict=True):
            if value != filler and value == value:  # NaN equals nothing.
                row[part] = value
    return rows
