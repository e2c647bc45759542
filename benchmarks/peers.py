"""CBRkit and scikit-learn, set up for the invented cases. They need the `benchmark` dependency group."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import cbrkit
import numpy as np
from invented_cases import GRADES
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import MinMaxScaler

from casegraph import Case
from casegraph.graph.model.values import midpoint

TOP = 10


def numbers(storm: Case, names: Iterable[str]) -> list[float | None]:
    """A grade is its place on the scale, and an interval its midpoint."""
    values = map(storm.attributes.get, names)
    return [None if value is None else GRADES.index(value) if value in GRADES else midpoint(value) for value in values]


class Manhattan:
    """scikit-learn's brute-force neighbours. It takes no gaps, so the storms must be complete."""

    def __init__(self, table: Sequence[Sequence[float]]) -> None:
        self.scale = MinMaxScaler().fit(table).transform
        self._table = self.scale(table)

    def fitted(self) -> NearestNeighbors:
        return NearestNeighbors(n_neighbors=TOP, algorithm="brute", metric="manhattan", n_jobs=-1).fit(self._table)


def attribute_value(storms: Sequence[Case], names: Sequence[str]) -> Callable[[Case], object]:
    """CBRkit's top ten by the mean of linear similarities, in which an unknown value scores 0."""

    def record(storm: Case) -> dict[str, float | None]:
        return dict(zip(names, numbers(storm, names), strict=True))

    casebase = {storm.id: record(storm) for storm in storms}
    table = np.array([list(values.values()) for values in casebase.values()], dtype=float)
    spans = (np.nanmax(table, axis=0) - np.nanmin(table, axis=0)).tolist()
    similarity = cbrkit.sim.attribute_value(
        {name: cbrkit.sim.numbers.linear(span) for name, span in zip(names, spans, strict=True)},
        aggregator=cbrkit.sim.aggregator("fmean"),
        default=0.0,
    )
    retriever = cbrkit.retrieval.dropout(cbrkit.retrieval.build(similarity), limit=TOP)
    return lambda target: cbrkit.retrieval.apply_query(casebase, record(target), retriever)


def graph(accident: Case) -> Any:
    """The case, its scenarios, objects and attributes as nodes that hold a label and a value."""
    nodes: dict[str, tuple[str, object]] = {"": ("case", None)}
    edges = []
    for scenario in accident.scenarios:
        nodes[scenario.type] = scenario.type, None
        edges += [("", scenario.type, "has"), *((scenario.type, later, "leads to") for later in scenario.leads_to)]
    for scenario, member in accident.all_objects():
        owner = scenario.type if scenario else ""
        key = f"{owner}/{member.reference}"
        nodes[key] = member.reference, None
        edges.append((owner, key, "has"))
        for name, value in member.attributes.items():
            nodes[f"{key}/{name}"] = f"{member.reference}/{name}", value
            edges.append((key, f"{key}/{name}", "has"))
    for scenario, member in accident.all_objects():
        owner = scenario.type if scenario else ""
        for other in member.acts_on:
            acted_on = f"{owner}/{other}" if f"{owner}/{other}" in nodes else f"/{other}"
            edges.append((f"{owner}/{member.reference}", acted_on, "acts on"))
    keyed = {str(n): {"source": start, "target": end, "value": kind} for n, (start, end, kind) in enumerate(edges)}
    return cbrkit.model.graph.from_dict({"nodes": nodes, "edges": keyed, "value": None})


def graph_assignment() -> Callable[[Any, Any], object]:
    """CBRkit's similarity of two graphs, in which only nodes and edges with equal labels may be matched."""
    return cbrkit.sim.graphs.lap(
        node_sim_func=cbrkit.sim.generic.equality(),
        node_matcher=lambda one, other: one[0] == other[0],
        edge_matcher=lambda one, other: one == other,
    )
