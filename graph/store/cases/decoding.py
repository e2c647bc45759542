"""A stored subgraph as a case. People edit the graph, so nothing about it is taken on trust."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import neo4j
from neo4j.spatial import WGS84Point
from pydantic import ValidationError

from casegraph.graph.errors import InputError, Problem
from casegraph.graph.model.case import FLAT_FIELDS, QUOTATION_PARTS, QUOTED_FIELDS, Case, problems_in
from casegraph.graph.model.values import from_properties
from casegraph.graph.store.cases.encoding import HYBRID, Properties
from casegraph.graph.store.cases.lists import BrokenError, denials_in, track_in
from casegraph.graph.store.gateway import Transaction


@dataclass(frozen=True)
class Stored:
    node: str
    """Its element id."""
    properties: Properties
    case: Case | None
    """`None` if an edit has broken it; `problems` then say how."""
    problems: Sequence[Problem] = ()

    @property
    def key(self) -> str:
        return str(self.properties.get("key"))

    def whole(self) -> Case:
        if self.case is None:
            raise InputError(self.problems)
        return self.case


def read_cases(transaction: Transaction, nodes: Sequence[str]) -> list[Stored]:
    return [decode(record) for record in transaction.run("cases/read_cases", nodes=nodes)] if nodes else []


def decode(record: neo4j.Record) -> Stored:
    node, _, properties, *_ = record
    where = f"stored case {properties.get('key') or properties.get('id') or node}"
    try:
        return Stored(node, properties, Case.model_validate(_fields(*record[1:])))
    except ValidationError as error:
        return Stored(node, properties, None, problems_in(error, place=where))
    except BrokenError as error:
        return Stored(node, properties, None, [Problem(error.message, place=where, field=error.field)])


def header_fields(case: Properties, is_typhoon: bool, source: Properties | None, lessons: Properties) -> Properties:
    """All but the layers and the quotations of fields."""
    fields = {name: case[name] for name in FLAT_FIELDS if name in case}
    fields.setdefault("kind", "typhoon" if is_typhoon else "accident")
    if isinstance(date := case.get("date"), neo4j.time.Date | neo4j.time.DateTime):
        fields["date"] = date.to_native().isoformat()
    if position := case.get("position"):
        if not isinstance(position, WGS84Point):
            raise BrokenError("position", "must be a point with a latitude and a longitude")
        fields["position"] = {"latitude": position.latitude, "longitude": position.longitude}
    fields["source"] = source and {name: part for name, part in source.items() if part is not None}
    fields["track"] = track_in(case)
    for field, items in lessons.items():
        items.sort(key=lambda item: place(item["order"], (item.get("type"), item["quote"])))
        fields[field] = [{name: part for name, part in item.items() if name != "order"} for item in items]
    return fields


def _fields(
    labels: list[str],
    case: Properties,
    source: Properties | None,
    lessons: Properties,
    attributes: list[Properties],
    outcomes: list[Properties],
    scenarios: list[Any],
    objects: list[Any],
) -> Properties:
    fields = header_fields(case, "Typhoon" in labels, source, lessons)
    evidence = fields["evidence"] = {
        name: _evidence(case, f"{name}_") for name in QUOTED_FIELDS if f"{name}_quote" in case
    } | denials_in(case)
    fields["attributes"], fields["outcomes"] = _values(attributes, evidence), _values(outcomes, evidence)

    listed = [
        {"type": scenario.get("type"), "evidence": _evidence(scenario), "leads_to": [to for _, to in _ordered(edges)]}
        for scenario, edges in sorted(scenarios, key=lambda row: place(row[0].get("order"), row[0].get("type")))
        if not ("Target" in labels and scenario.get("type") == HYBRID)
    ]
    shared = fields["objects"] = []
    own: dict[str, list[Properties]] = {}
    for member, holders, facts, edges in sorted(
        objects, key=lambda row: place(row[0].get("order"), row[0].get("name"))
    ):
        quoted: Properties = {}
        decoded = {
            "role": member.get("role"),
            "name": member.get("name"),
            "attributes": _values(facts, quoted),
            "evidence": quoted,
            "acts_on": [f"{role}/{name}" for _, role, name in _ordered(edges)],
        }
        if member.get("shared") is True or "Target" in labels:
            shared.append(decoded)
        else:
            for holder in holders:
                own.setdefault(str(holder), []).append(decoded)
    fields["scenarios"] = [scenario | {"objects": own.get(str(scenario["type"]))} for scenario in listed]
    return fields


def _values(attributes: list[Properties], evidence: Properties) -> Properties:
    """Values by name, in name order. Their quotations are added to `evidence`."""
    values = {}
    for attribute in sorted(attributes, key=lambda attribute: str(attribute.get("name"))):
        name = attribute.get("name")
        if not isinstance(name, str) or name in values:
            raise BrokenError(str(name), "each attribute needs a name, and one that no other beside it has")
        try:
            value = values[name] = from_properties(attribute)
        except ValueError as error:
            raise BrokenError(name, str(error)) from None
        if "quote" in attribute and value is not None:
            evidence[name] = _evidence(attribute)
    return values


def _evidence(properties: Properties, prefix: str = "") -> Properties | None:
    return {part: properties.get(prefix + part) for part in QUOTATION_PARTS} if f"{prefix}quote" in properties else None


def _ordered(edges: list[list[Any]]) -> Iterable[list[Any]]:
    return sorted(edges, key=lambda edge: place(edge[0], edge[-1])) if len(edges) > 1 else edges


def place(order: object, name: object) -> tuple[float, str]:
    """What was added in Cypher has no order, and goes last."""
    return order if isinstance(order, int | float) else float("inf"), str(name)
