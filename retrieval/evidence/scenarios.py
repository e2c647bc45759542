"""The scenarios that a target lists or rules out, as evidence. Their weights follow from their rates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.graph.model.values import fold
from casegraph.graph.results.fits import Fit
from casegraph.retrieval.evidence.protocol import Bound, Evidence, Piece, TabledPiece
from casegraph.retrieval.evidence.rule import SHARPNESS
from casegraph.retrieval.index.consequences import Consequences
from casegraph.retrieval.index.precedents import OTHER
from casegraph.retrieval.query import Query

_UNRECORDED = 2
_DISSENT = 0.03  # All else equal, what the cases that contradict a known scenario weigh against those that agree.


@dataclass
class KnownScenario(TabledPiece):
    present: bool
    states: Codes
    """For each case, 0 if it lacks the scenario, 1 if it has it, and 2 if it leaves it unrecorded."""
    unrecorded: float
    """The similarity of a case that leaves it unrecorded, which so keeps a vote by the chance that it agrees."""

    @property
    def codes(self) -> Codes:
        return self.states

    @property
    def table(self) -> Floats:
        return np.array([not self.present, self.present, self.unrecorded], dtype=float)

    def recorded(self, rows: Codes) -> Mask:
        return self.states[rows] < _UNRECORDED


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
        codes = self.precedents.kept((KnownScenario, name), lambda: np.nan_to_num(states, nan=_UNRECORDED).astype(int))
        yield KnownScenario(label, weight, present, codes, 1 - (1 - chance ** (1 / SHARPNESS)) / weight)
