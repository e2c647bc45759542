"""The cascade's second level as evidence: how well a target's objects and relations fit a case's closest scenario."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from casegraph.graph.model.case import CaseObject
from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.graph.model.values import fold
from casegraph.graph.results.answers import Match
from casegraph.graph.results.fits import LAYOUT, Fit
from casegraph.retrieval.evidence.attributes import StatedAttribute, attributes_among
from casegraph.retrieval.evidence.protocol import Distances, Evidence, HeldOut, Piece, TabledPiece
from casegraph.retrieval.index.features import label_of, opening
from casegraph.retrieval.index.layers import LayerScores, Overlap
from casegraph.retrieval.index.precedents import OTHER
from casegraph.retrieval.index.scenarios import ScenarioIndex
from casegraph.retrieval.query import Query


def completeness(facts: int, usual_facts: float) -> float:
    """From 0 for a bare first report to 1 for a target that says as much as a stored case does.

    >>> [completeness(facts, usual_facts=8) for facts in (1, 6, 12)]
    [0.0, 0.6, 1]
    """
    return round(min(facts / max(usual_facts, 1), 1) ** 2, 1)


def layout_similarity(overlap: Overlap, complete: float) -> Floats:
    """By `Layouts.of_case`, the best Jaccard × adjacency among a case's scenarios. A sum would favour having many.

    An object that only the precedent has counts as far as the target is complete: otherwise a first report
    would be matched with the thinnest records.
    """
    objects = len(overlap.objects)
    by_layout = overlap.shared / np.maximum(objects + complete * (overlap.union - objects), 1) * overlap.adjacency
    return overlap.index.layouts.best(by_layout)


@dataclass
class StatedLayout(TabledPiece):
    overlap: Overlap
    similarities: Floats
    attributes: Mapping[str, StatedAttribute]

    @property
    def codes(self) -> Codes:
        return self.overlap.index.layouts.of_case

    @property
    def table(self) -> Floats:
        return self.similarities

    def matched(self, rows: Codes) -> Mask:
        """Nearly every accident has a ship and a crew, so to share objects is not yet to match."""
        return np.zeros(len(rows), dtype=bool)

    def explain(self, rows: Codes, matches: Sequence[Match]) -> None:
        """Each precedent's scenarios, with their layered similarity to the target."""
        precedents = self.overlap.index.precedents

        def measure(member: CaseObject, name: str) -> tuple[Floats, float]:
            if piece := self.attributes.get(fold(label_of(member.reference, name))):
                return piece.scaled.table, piece.weight
            return np.zeros(len(precedents.attribute("facts", name).values)), 0

        owners, scenarios = precedents.entries_of("scenarios", rows)
        # To be filed under Other is not to have had an event.
        filed = precedents.filed_under_other[rows[owners]]
        named = ~filed | (self.overlap.index.types[scenarios] != precedents.code("scenario", OTHER))
        owners, scenarios = owners[named], scenarios[named]
        layers = LayerScores(self.overlap, measure, among=scenarios)
        starts = owners.searchsorted(np.arange(len(rows) + 1)).tolist()
        for number, match in enumerate(matches):
            match.scenarios = [layers.summary(place) for place in range(starts[number], starts[number + 1])]


class LayerEvidence(Evidence):
    def labels(self) -> dict[str, str]:
        return {LAYOUT: LAYOUT}

    def pieces(self, query: Query, fit: Fit, earlier: Sequence[Piece]) -> Iterator[Piece]:
        attributes, overlap = attributes_among(earlier), Overlap(ScenarioIndex.of(self.precedents), query.objects)
        facts = sum(not piece.feature.hindsight for piece in attributes.values())
        similarities = layout_similarity(overlap, completeness(facts, fit.usual_facts))
        # With no object to compare it weighs nothing, but still lists each precedent's scenarios.
        counted = similarities[overlap.index.layouts.of_case[query.allowed]] if len(query.left_out) else similarities
        weight = self.weights(fit)[fold(LAYOUT)] if counted.any() else 0
        yield StatedLayout(LAYOUT, weight, overlap, similarities, attributes)

    def distances(self, held_out: HeldOut) -> dict[str, Distances]:
        distances = np.empty((len(held_out.targets), len(held_out.pool)), dtype=np.float32)
        pool = ScenarioIndex.of(self.precedents).layouts.of_case[held_out.pool]
        for place, row in enumerate(held_out.targets.tolist()):
            known = [feature.reference or "" for feature, codes in held_out.stated.items() if codes[place]]
            complete = completeness(len(known), held_out.usual_facts)
            distances[place] = 1 - self._as_first_reported(row, known, complete)[pool]
        return {LAYOUT: (np.arange(len(distances)), distances)}

    def _as_first_reported(self, row: int, described: Collection[str], complete: float) -> Floats:
        """`layout_similarity` for a stored case as it began, if only these objects were described."""
        precedents, names = self.precedents, self.precedents.names("object")
        start, stop = precedents.starts("acts_on")[row : row + 2]
        edges = precedents.entries("acts_on", row)[1:, opening(precedents, "acts_on")[start:stop]].T.tolist()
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

        return precedents.kept((LayerEvidence, layout, complete), build)
