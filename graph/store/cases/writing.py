"""Making the graph hold given subgraphs, by the fewest changes, so that what users attached to them survives."""

import hashlib
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from casegraph.graph.model.case import Source
from casegraph.graph.store.cases.encoding import Edge, Properties, Subgraph, child_key
from casegraph.graph.store.cases.sharing import link_shared, unlink_shared
from casegraph.graph.store.gateway import Transaction
from casegraph.graph.store.schema import LAYER_LABELS, LAYER_TYPES, PROPERTIES, QUOTING_LABELS, TWINS_LABEL, TYPES

_OWN_LABELS = frozenset([*LAYER_LABELS, *QUOTING_LABELS, "Removed"])
_OF_THE_CASE = {"row", "parts"}  # The parts of a source that stand on FROM.


@dataclass(frozen=True)
class _Node:
    id: str
    labels: list[str]
    properties: Properties
    edges: list[tuple[str, str, str, Properties]]
    """Each outgoing layer relationship's id, type, end and properties."""
    has_users_edges: bool


@dataclass
class _New:
    """What is to be created. A relationship's ends are numbered from 0 up in `nodes`, and from -1 down in `kept`."""

    kept: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    nodes: list[Properties] = field(default_factory=list)
    types: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    edges: list[Properties | None] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.nodes) + len(self.edges)

    def add(self, graph: Subgraph, kept: Mapping[str, _Node], kept_edges: Container[Edge]) -> None:
        places = {}
        for key, (labels, properties) in graph.nodes.items():
            if key in kept:
                self.kept.append(kept[key].id)
                places[key] = -len(self.kept)
            else:
                places[key] = len(self.nodes)
                self.labels.append(":".join(labels))
                self.nodes.append(properties)
        edges = [edge for edge in graph.edges if edge not in kept_edges] if kept else graph.edges
        self.types += [edge_type for edge_type, _, _ in edges]
        self.starts += [places[start] for _, start, _ in edges]
        self.ends += [places[end] for _, _, end in edges]
        self.edges += [graph.edges[edge] or None for edge in edges]


@dataclass
class _Plan:
    """What is to be changed."""

    dropped_edges: list[str] = field(default_factory=list)
    changed_edges: list[Properties] = field(default_factory=list)
    changed_nodes: list[Properties] = field(default_factory=list)
    dropped_nodes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return sum(map(len, vars(self).values()))


def write_subgraphs(transaction: Transaction, graphs: Sequence[Subgraph], sources: Mapping[str, Source | None]) -> None:
    """Write each case's subgraph and link it to its source. An empty subgraph deletes its case."""
    found = transaction.run(
        "cases/read_skeletons", keys=[graph.key for graph in graphs], layer_types=LAYER_TYPES, own_types=TYPES
    )
    skeletons = {key: [_Node(*node) for node in nodes] for key, nodes in found}
    if skeletons:
        transaction.require_lock()
    plan, new, replaced = _Plan(), _New(), []
    for graph in graphs:
        if graph.key in skeletons:
            before = len(plan) + len(new)
            new.add(graph, *_plan_change(plan, graph, skeletons[graph.key]))
            source, changed = _source_key(sources.get(graph.key)), len(plan) + len(new) > before
            replaced.append({"key": graph.key, "source": source, "changed": changed, "deleted": not graph.nodes})
        else:
            new.add(graph, {}, ())
    if replaced:
        transaction.run("cases/outdate_links", cases=replaced)
        unlink_shared(transaction, [graph.key for graph in graphs if not graph.nodes])
    # Each query takes its lists in one map, as Neo4j would plan it again for each new mix of their sizes.
    if plan:
        transaction.run("cases/change_nodes", changes=vars(plan))
    if new:
        transaction.run("cases/create_nodes", new=vars(new))
    transaction.lock()  # What follows is shared between cases.
    _link_sources(transaction, sources)
    link_shared(transaction, graphs, skeletons)


def _plan_change(plan: _Plan, graph: Subgraph, skeleton: list[_Node]) -> tuple[dict[str, _Node], set[Edge]]:
    """Returns the nodes, by key, and the relationships that stay."""
    keys = _keys_by_place(graph.key, skeleton)
    kept: dict[str, _Node] = {}
    for node in sorted(skeleton, key=lambda node: "Removed" in node.labels):
        key = keys.get(node.id, "")
        if key in graph.nodes and key not in kept:
            kept[key] = node
            labels, properties = graph.nodes[key]
            _plan_update(plan, node, labels, dict.fromkeys([*PROPERTIES[labels[0]], "removed_from"]) | properties)
        elif "Removed" in node.labels:
            continue
        elif _is_annotated(node):
            # Out of sight but not lost: it comes back, with the user's additions, if its fact does.
            _plan_update(plan, node, ("Removed",), {"removed_from": graph.key, "key": key, TWINS_LABEL: None})
        else:
            plan.dropped_nodes.append(node.id)

    kept_keys = {node.id: key for key, node in kept.items()}
    kept_edges = set()
    for node in skeleton:
        for edge_id, edge_type, end, properties in node.edges:
            edge = edge_type, kept_keys.get(node.id, ""), kept_keys.get(end, "")
            if edge in graph.edges and edge not in kept_edges:
                kept_edges.add(edge)
                if changes := _changes(properties, {"order": None, "scenario": None} | graph.edges[edge]):
                    plan.changed_edges.append({"edge": edge_id, "properties": changes})
            else:
                plan.dropped_edges.append(edge_id)
    return kept, kept_edges


def _plan_update(plan: _Plan, node: _Node, labels: Sequence[str], properties: Properties) -> None:
    old_labels = _OWN_LABELS.intersection(node.labels)
    if (changes := _changes(node.properties, properties)) or old_labels != set(labels):
        plan.changed_nodes.append(
            {"node": node.id, "old_labels": list(old_labels - set(labels)), "labels": labels, "properties": changes}
        )


def _changes(old: Properties, new: Properties) -> Properties:
    return {name: value for name, value in new.items() if not _same(old.get(name), value)}


def _same(old: Any, new: Any) -> bool:
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_same, old, new))
    is_nan = old != old and new != new
    return is_nan or (old == new and isinstance(old, bool) == isinstance(new, bool))


def _keys_by_place(case_key: str, skeleton: list[_Node]) -> dict[str, str]:
    """The key that each node's place in the case calls for, so that one made in Cypher is recognised too."""
    nodes = {node.id: node for node in skeleton}
    keys = {node.id: node.properties["key"] for node in skeleton if {"Case", "Removed"} & set(node.labels)}
    parents = [node for node in skeleton if "Case" in node.labels]
    for parent in parents:
        for _, edge_type, end, _ in parent.edges:
            if edge_type not in ("LEADS_TO", "ACTS_ON") and end in nodes and end not in keys:
                child = nodes[end].properties
                name = {
                    "HAS_SCENARIO": child.get("type"),
                    "HAS_OBJECT": f"{child.get('role')}/{child.get('name')}",
                    "FOUND": child.get("quote"),
                    "RECOMMENDED": child.get("quote"),
                }.get(edge_type, child.get("name"))
                keys[end] = child_key(case_key if child.get("shared") else keys[parent.id], edge_type, str(name))
                parents.append(nodes[end])
    return keys


def _is_annotated(node: _Node) -> bool:
    own = frozenset([TWINS_LABEL]).union(*(PROPERTIES.get(label, ()) for label in node.labels))
    return node.has_users_edges or not (_OWN_LABELS.issuperset(node.labels) and own.issuperset(node.properties))


def _source_key(source: Source | None) -> str:
    return hashlib.sha256(source.model_dump_json(exclude=_OF_THE_CASE).encode()).hexdigest()[:32] if source else ""


def _link_sources(transaction: Transaction, sources: Mapping[str, Source | None]) -> None:
    rows: dict[str, Properties] = {}
    for case_key, source in sources.items():
        if source:
            if (key := _source_key(source)) not in rows:
                rows[key] = {"key": key, "properties": source.model_dump(exclude=_OF_THE_CASE), "cases": []}
            rows[key]["cases"].append((case_key, source.model_dump(include=_OF_THE_CASE)))
    if rows:
        transaction.run("cases/link_sources", sources=list(rows.values()))
