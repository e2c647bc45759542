"""The scenarios that a target lists or rules out, as evidence. Their weights follow from their rates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.graph.model.values import fold
from casegraph.graph.results.fits import Fit
from casegraph.retrieval.evidence.protocol import Bound, Evidence, Piece
from casegraph.retrieval.evidence.rule import SHARPNESS
from casegraph.retrieval.index.consequences import Consequences
from casegraph.retrieval.index.precedents import OTHER
from casegraph.retrieval.query import Query

_DISSENT = 0.03  # All else equal, what the cases that contradict a known scenario weigh against those that agree.


@dataclass
class KnownScenario(Piece):
    present: bool
    states: Floats
    unrecorded: float
    """The similarity of a case that leaves it unrecorded, which so keeps a vote by the chance that it agrees."""

    def similarity(self, rows: Codes | slice) -> Floats:
        return np.where(np.isnan(self.states[rows]), self.unrecorded, self.states[rows] == self.present)

    def recorded(self, rows: Codes) -> Mask:
        return ~np.isnan(self.states[rows])


class ScenarioEvidence(Evidence):
    def pieces(self, query: Query, fit: Fit, earlier: Sequence[Piece]) -> Iterator[Piece]:
        for name, present in query.known.items():
            yield from self._piece(name, present, fit, None if query.settled_only else query.allowed)

    def bounds(self, fit: Fit, newcomers: Codes) -> Iterator[Bound]:
        for table in ("scenarios", "ruled_out"):
            cases, types = self.precedents.columns.tables[table]
            for code in np.unique(types).tolist():
                for piece in self._piece(self.precedents.names("scenario")[code], table == "scenarios", fit, None):
                    yield cases[types == code], piece.similarity(newcomers), piece.weight

    def _piece(self, name: str, present: bool, fit: Fit, counted: Mask | None) -> Iterator[Piece]:
        """If the fit has not seen the scenario both happen and not, its rate is that among the `counted` cases."""
        states, rate = Consequences.of(self.precedents).column(name), fit.rates.get(fold(name), 0)
        if states is None or fold(name) == fold(OTHER):
            return
        if not 0 < rate < 1:
            if counted is None or not (states == present).any(where=counted):
                return
            rate = states[~np.isnan(states) & counted].mean()
        chance = rate if present else 1 - rate
        weight = 1 - (_DISSENT * chance) ** (1 / SHARPNESS)
        label = name if present else f"No {name}"
        yield KnownScenario(label, weight, present, states, 1 - (1 - chance ** (1 / SHARPNESS)) / weight)
