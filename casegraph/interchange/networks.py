"""Cases and their similarity as NetworkX graphs, and those as GraphML."""

import json
import re
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import networkx as nx

from casegraph.graph.errors import UsageError
from casegraph.graph.model.case import Case
from casegraph.graph.store.cases.encoding import encode
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.store.rows import plain

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_networkx(cases: Case | Iterable[Case]) -> "nx.DiGraph[str]":
    """The nodes and relationships that store the cases, under the same keys and with the same properties."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    for case in [cases] if isinstance(cases, Case) else cases:
        if not isinstance(case, Case):
            raise UsageError("to_networkx takes a case or cases; for precedents, use Base.similarity_graph")
        # A target's objects have no scenario of their own to hang from.
        stored = encode(case, as_target=case.kind == "accident" and not case.scenarios)
        for key, (labels, properties) in stored.nodes.items():
            fields = plain(properties)
            position = fields.pop("position", {})
            label = fields.get("type") or fields.get("name") or fields.get("quote") or fields["id"]
            graph.add_node(key, layer=labels[0], label=label, **fields, **position)
        for (kind, start, end), properties in stored.edges.items():
            graph.add_edge(start, end, type=kind, **properties)
        for factor in stored.factors:
            graph.add_node(shared := f"factor/{factor.type}", layer="Factor", label=factor.type, name=factor.type)
            quoted = factor.model_dump(exclude={"type"}, exclude_defaults=True)
            graph.add_edge(stored.key, shared, type="CAUSED_BY", **quoted)
    return graph


def similarity_graph(gateway: Gateway, method: str | None = None) -> "nx.MultiDiGraph[str]":
    links, cases = plain(list(gateway.read("runs/similarity_graph", method=method)[0].values()))
    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()
    for case in cases:
        known = {name: value for name, value in case.items() if value is not None}
        graph.add_node(case["key"], label=case["name"] or case["id"], **known)
    for first, second, properties in links:
        graph.add_edges_from([(first, second, properties | {"weight": properties["score"]})])
    return graph


def graphml(graph: "nx.Graph[Any]") -> str:
    """GraphML gives each property one plain type, so lists, and properties of mixed type, become text."""
    # Escaped, so that two ids which differ only in such a character stay two nodes.
    flat = nx.relabel_nodes(graph, lambda node: _NOT_XML.sub(lambda found: f"%{ord(found[0]):02X}", str(node)))
    edges = [properties for *_, properties in flat.edges(data=True)]
    for group in (list(flat.nodes.values()), edges):
        types = _types(group)
        for properties in group:
            plain_values = {_as(str, name): _as(types[name], value) for name, value in properties.items()}
            properties.clear()
            properties.update(plain_values)
    if flat.is_multigraph():  # NetworkX would give every pair's first edge the id 0.
        for number, properties in enumerate(edges):
            properties["id"] = f"e{number}"
    lines = nx.generate_graphml(flat, named_key_ids=False, edge_id_from_attribute="id")
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + "\n".join(lines)


def write_graphml(graph: "nx.Graph[Any] | Case | Iterable[Case]", path: str | PathLike[str]) -> None:
    """Save a graph, or cases, for Gephi, Cytoscape or yEd."""
    Path(path).write_text(graphml(graph if isinstance(graph, nx.Graph) else to_networkx(graph)), encoding="utf-8")


def _types(group: Iterable[Mapping[str, Any]]) -> dict[str, type]:
    seen: dict[str, set[type]] = {}
    for properties in group:
        for name, value in properties.items():
            seen.setdefault(name, set()).add(float if isinstance(value, float) else type(value))
    return {
        name: next(iter(types)) if types in ({bool}, {int}) else float if types <= {int, float} else str
        for name, types in seen.items()
    }


def _as(wanted: type, value: Any) -> Any:
    if wanted is not str:
        return wanted(value)
    return _NOT_XML.sub(" ", value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str))
