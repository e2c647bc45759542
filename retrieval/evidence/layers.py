"""The cascade's second level: how well a target's objects and relations fit each case's closest scenario."""

from collections.abc import Collection

import numpy as np

from casegraph.graph.model.case import CaseObject
from casegraph.graph.model.columns import Floats
from casegraph.retrieval.index.features import opening
from casegraph.retrieval.index.layers import Overlap
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.index.scenarios import ScenarioIndex


def completeness(facts: int, usual_facts: float) -> float:
    """From 0 for a bare first report to 1 for a target that says as much as a stored case does."""
    return round(min(facts / max(usual_facts, 1), 1) ** 2, 1)


def layout_similarity(overlap: Overlap, complete: float) -> Floats:
    """For each case, the best Jaccard × adjacency among its scenarios. A sum would favour cases for having many.

    An object that only the precedent has counts as far as the target is complete: otherwise a first report
    would be matched with the thinnest records.
    """
    index, objects = overlap.index, len(overlap.objects)
    by_layout = overlap.shared / np.maximum(objects + complete * (overlap.union - objects), 1) * overlap.adjacency
    return np.maximum.reduceat(by_layout.take(index.layouts.of_scenario), index.starts[:-1])


def first_reported_layout(precedents: Precedents, row: int, described: Collection[str], complete: float) -> Floats:
    """`layout_similarity` for a stored case as it was first reported, if only these objects were described."""
    names, tables = precedents.names("object"), precedents.columns.tables
    start, stop = np.searchsorted(tables["acts_on"][0], [row, row + 1])
    edges = tables["acts_on"][2:, start:stop][:, opening(precedents, "acts_on")[start:stop]].T.tolist()
    layout = frozenset(
        (reference, frozenset(names[other] for source, other in edges if names[source] == reference))
        for reference in described
    )

    def build() -> Floats:
        objects = [
            CaseObject.model_validate({"role": role, "name": name, "acts_on": list(others)})
            for reference, others in layout
            for role, name in [reference.split("/", 1)]
        ]
        return layout_similarity(Overlap(ScenarioIndex.of(precedents), objects), complete)

    return precedents.kept((first_reported_layout, layout, complete), build)
