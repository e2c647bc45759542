"""The rows of a user's query as plain data."""

import json
import math
from typing import Any

import neo4j
from neo4j.graph import Node, Path, Relationship
from neo4j.spatial import Point, WGS84Point

from casegraph.graph.store.gateway import UnreadableValueError
from casegraph.graph.support.display import Displayed


class Rows(Displayed, list[dict[str, Any]]):
    """What a query returns."""


def plain(value: Any) -> Any:
    """A value as JSON can hold it. A node is its properties and `_labels`; a relationship, its own and `_type`.

    >>> plain([WGS84Point((114.2, 22.3)), neo4j.time.Date(2018, 9, 16)])
    [{'longitude': 114.2, 'latitude': 22.3}, '2018-09-16']
    """
    match value:
        case None | bool() | int() | str():
            return value
        case float():
            return value if math.isfinite(value) else str(value)
        case Node():
            return {"_labels": sorted(value.labels), **plain(dict(value))}
        case Relationship():
            return {"_type": value.type, **plain(dict(value))}
        case Path():
            steps = zip(value.relationships, value.nodes[1:], strict=True)
            return plain([value.start_node, *(part for step in steps for part in step)])
        case WGS84Point():
            return dict(zip(("longitude", "latitude", "height"), value, strict=False))
        case Point():
            return dict(zip("xyz", value, strict=False))
        case neo4j.Record() | dict():
            return {name: plain(part) for name, part in value.items()}
        case list():
            return [plain(part) for part in value]
        case bytes():
            return value.hex()
        case object(error=cause):  # What the driver leaves inside a list or a node, in place of the value.
            raise UnreadableValueError(cause)
        case _:
            return value.iso_format() if hasattr(value, "iso_format") else str(value)


def cell_text(value: Any) -> str:
    """A plain value for a person to read. A path is shortened to the names along it."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float() if 0.001 <= abs(value) < 1:
            return f"{value:.4g}"
        case [{"_labels": _}, {"_type": _}, *_] if all(isinstance(step, dict) for step in value):
            return " ".join(map(_step_text, value))
        case list() if all(isinstance(part, str) for part in value):
            return ", ".join(value)
        case list() | dict():
            return json.dumps(value, ensure_ascii=False)
        case _:
            return str(value)


def _step_text(step: dict[str, Any]) -> str:
    if "_type" in step:
        return f"-{step['_type']}-"
    name = step.get("name") or step.get("type") or step.get("id") or step.get("_labels")
    return f"({cell_text(name)}: {cell_text(step['value'])})" if "value" in step else f"({cell_text(name)})"
