"""A case as the nodes and relationships that store it."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from neo4j.spatial import WGS84Point

from casegraph.graph.model.case import (
    FLAT_FIELDS,
    QUOTED_FIELDS,
    Case,
    CaseObject,
    Factor,
    Quotation,
    Scenario,
    merge_objects,
)
from casegraph.graph.model.values import Value, fold, to_properties
from casegraph.graph.store.cases.lists import to_lists

HYBRID = "Hybrid"
TARGET_PREFIX = "target/"

Properties: TypeAlias = dict[str, Any]
Edge: TypeAlias = tuple[str, str, str]
"""A relationship's type, and the keys of its start and end."""


@dataclass
class Subgraph:
    key: str
    nodes: dict[str, tuple[tuple[str, ...], Properties]] = field(default_factory=dict)
    """Labels and properties by key, the case's own node first."""
    edges: dict[Edge, Properties] = field(default_factory=dict)
    factors: Sequence[Factor] = ()
    """Their nodes are shared with other cases."""


def child_key(parent: str, edge_type: str, name: str) -> str:
    """A key that follows from a node's place in its case. Neo4j stores so short a text without a record of its own."""
    return hashlib.blake2b(f"{parent}\0{edge_type}\0{fold(name)}".encode(), digest_size=8).hexdigest()


def target_key(target: Case) -> str:
    return TARGET_PREFIX + target.key


def encode(case: Case, as_target: bool = False) -> Subgraph:
    """The nodes and relationships of a precedent, or of a target.

    >>> graph = encode(Case(id="74", kind="typhoon", outcomes={"Deaths": 89}))
    >>> [labels for labels, _ in graph.nodes.values()], [edge_type for edge_type, _, _ in graph.edges]
    ([('Case', 'Typhoon'), ('Attribute',)], ['HAS_OUTCOME'])
    """
    graph = Subgraph(target_key(case) if as_target else case.key)
    graph.nodes[graph.key] = ("Case", "Target" if as_target else case.kind.title()), _case_properties(case, graph.key)
    _add_attributes(graph, graph.key, "HAS_ATTRIBUTE", case.attributes, case.evidence)
    _add_attributes(graph, graph.key, "HAS_OUTCOME", case.outcomes, case.evidence)
    _add_quotations(graph, "FOUND", "Finding", case.findings)
    _add_quotations(graph, "RECOMMENDED", "Recommendation", case.recommendations)
    if case.kind == "typhoon":
        return graph
    graph.factors = case.factors
    if as_target:
        known = [s.model_copy(update={"objects": []}) for s in case.scenarios if fold(s.type) != fold(HYBRID)]
        hybrid = merge_objects(member for _, member in case.all_objects())
        _add_scenarios(graph, [Scenario(type=HYBRID), *known], hybrid, holders=1)
    else:
        _add_scenarios(graph, case.scenarios, case.objects, holders=len(case.scenarios))
    return graph


def _case_properties(case: Case, key: str) -> Properties:
    properties = {"key": key} | {name: value for name in FLAT_FIELDS if (value := getattr(case, name))}
    if case.position:
        properties["position"] = WGS84Point((case.position.longitude, case.position.latitude))
    for name in case.evidence.keys() & QUOTED_FIELDS - case.attributes.keys() - case.outcomes.keys():
        properties |= _quoted(case.evidence[name], f"{name}_")
    return properties | to_lists(case)


def _add_quotations(graph: Subgraph, edge_type: str, label: str, items: Sequence[Quotation]) -> None:
    repeats: Counter[str] = Counter()
    for order, item in enumerate(items):
        key = child_key(graph.key, edge_type, item.quote + "\0" * repeats[fold(item.quote)])
        repeats[fold(item.quote)] += 1
        graph.nodes[key] = (label,), {"key": key, "order": order} | _quoted(item)
        graph.edges[edge_type, graph.key, key] = {}


def _add_scenarios(graph: Subgraph, scenarios: list[Scenario], shared: list[CaseObject], holders: int) -> None:
    """The case-level objects are linked from the first `holders` scenarios."""
    keys = {fold(scenario.type): child_key(graph.key, "HAS_SCENARIO", scenario.type) for scenario in scenarios}
    shared_keys = _add_objects(graph, graph.key, shared, {"shared": True})
    own_keys = []
    for order, (scenario, key) in enumerate(zip(scenarios, keys.values(), strict=True)):
        graph.nodes[key] = (
            ("Scenario",),
            {"key": key, "type": scenario.type, "order": order} | _quoted(scenario.evidence),
        )
        graph.edges["HAS_SCENARIO", graph.key, key] = {}
        for place, later in enumerate(scenario.leads_to):
            graph.edges["LEADS_TO", key, keys[fold(later)]] = {"order": place}
        own_keys.append(own := _add_objects(graph, key, scenario.objects, {}))
        for member in (*own.values(), *(shared_keys.values() if order < holders else ())):
            graph.edges["HAS_OBJECT", key, member] = {}
        _add_actions(graph, scenario.objects, own, [shared_keys | own], {"scenario": scenario.type})
    _add_actions(graph, shared, shared_keys, [own | shared_keys for own in own_keys], {})


def _add_objects(graph: Subgraph, parent: str, objects: list[CaseObject], marks: Properties) -> dict[str, str]:
    keys = {}
    for order, member in enumerate(objects):
        key = keys[fold(member.reference)] = child_key(parent, "HAS_OBJECT", member.reference)
        properties = {"key": key, "role": member.role, "name": member.name, "order": order, **marks}
        graph.nodes[key] = ("Object", member.role.title()), properties
        _add_attributes(graph, key, "HAS_ATTRIBUTE", member.attributes, member.evidence)
    return keys


def _add_actions(
    graph: Subgraph, objects: list[CaseObject], keys: dict[str, str], scopes: list[dict[str, str]], marks: Properties
) -> None:
    for member in objects:
        for order, other in enumerate(map(fold, member.acts_on)):
            for scope in scopes:
                if other in scope:
                    graph.edges["ACTS_ON", keys[fold(member.reference)], scope[other]] = {"order": order, **marks}


def _add_attributes(
    graph: Subgraph, parent: str, edge_type: str, attributes: dict[str, Value], evidence: dict[str, Quotation]
) -> None:
    for name, value in attributes.items():
        key = child_key(parent, edge_type, name)
        properties = {"key": key, "name": name, **to_properties(value)}
        if name in evidence:
            properties |= _quoted(evidence[name])
        graph.nodes[key] = ("Attribute",), properties
        graph.edges[edge_type, parent, key] = {}


def _quoted(evidence: Quotation | None, prefix: str = "") -> Properties:
    return {prefix + part: value for part, value in evidence or () if value is not None}
