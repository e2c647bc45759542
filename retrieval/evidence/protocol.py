"""The one shape of evidence. A new kind subclasses `Evidence` and `Piece`, and is listed in `fusion.EVIDENCE`.

`retrieve`, `compare`, `link`, `evaluate` and the fit then all use it.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.graph.model.values import fold
from casegraph.graph.results.answers import Match
from casegraph.graph.results.fits import Corpus, Fit, pinned
from casegraph.retrieval.evidence.rule import log_plausibility
from casegraph.retrieval.evidence.scales import ScaledValues
from casegraph.retrieval.index.features import Feature
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.query import Query

MATCHED = 0.85
Distances: TypeAlias = tuple[Codes, NDArray[np.float32]]
"""The places of the held-out targets that state something, and a row for each: 1 − its similarity to the pool."""
Bound: TypeAlias = tuple[Codes | Mask, Floats | float, float]
"""The stored cases that state something; their highest similarity in it to each newcomer; and its weight."""


@dataclass
class Piece(ABC):
    """One thing that a target states, set beside the stored cases."""

    label: str
    weight: float

    @abstractmethod
    def similarity(self, rows: Codes | slice) -> Floats:
        """From 0 to 1. It depends on nothing but the two cases and the fit."""

    def logs(self, rows: Codes | slice) -> Floats:
        """What it adds to these cases' plausibility."""
        return log_plausibility(self.similarity(rows), self.weight)

    def ceilings(self) -> Floats:
        """For every case, `logs` or a little more, if that is quicker to find."""
        return self.logs(slice(None))

    def recorded(self, rows: Codes) -> Mask:
        """The cases that say anything about it. The others are given a usual similarity."""
        return np.ones(len(rows), dtype=bool)

    def matched(self, rows: Codes) -> Mask:
        """The cases that are like the target in it."""
        return self.recorded(rows) & (self.similarity(rows) >= MATCHED)

    def explain(self, rows: Codes, matches: Sequence[Match]) -> None:  # noqa: B027
        """Add to each match whatever shows a reader why it scored so."""


class TabledPiece(Piece):
    """A piece on which cases differ only by a code, so that each code is compared once."""

    @property
    @abstractmethod
    def codes(self) -> Codes:
        """For each case."""

    @property
    @abstractmethod
    def table(self) -> Floats:
        """The similarity for each code."""

    def similarity(self, rows: Codes | slice) -> Floats:
        return self.table.take(self.codes[rows])

    def logs(self, rows: Codes | slice) -> Floats:
        if isinstance(rows, slice):  # There are fewer codes than cases.
            return log_plausibility(self.table, self.weight).take(self.codes[rows])
        return super().logs(rows)


@dataclass(frozen=True)
class HeldOut:
    """Stored cases that the fit puts as targets to a pool of others."""

    targets: Codes
    pool: Codes
    stated: Mapping[Feature, Codes]
    """What each target knows of the attributes that are learned from."""
    scales: Mapping[str, ScaledValues]
    """By feature key, as learned without the targets."""
    usual_facts: float
    corpus: Corpus | None


class Evidence(ABC):
    """One kind of evidence in a base. It is made once, so it can keep an index, built when first needed."""

    usual_weight: float | None = None
    """From which its weights are learned, if not an attribute's."""

    def __init__(self, precedents: Precedents) -> None:
        self.precedents = precedents

    def labels(self) -> dict[str, str]:
        """The label of each weight that it has in this base, with the short name by which it can be pinned too."""
        return {}

    @abstractmethod
    def pieces(self, query: Query, fit: Fit, earlier: Sequence[Piece]) -> Iterator[Piece]:
        """Score a target. `earlier` holds its pieces of the kinds that are listed before this one."""

    def distances(self, held_out: HeldOut) -> dict[str, Distances]:
        """By label, for the weights that the fit is to learn."""
        return {}

    def stating(self, fit: Fit) -> dict[str, Mask]:
        """By folded label, the stored cases that would give that piece as the target of a link."""
        return dict.fromkeys(self.weights(fit), self.precedents.everyone)

    def bounds(self, fit: Fit, newcomers: Codes) -> Iterator[Bound]:
        """Bound the score of a few cases for all the others at once. It is always safe to take a piece to match."""
        return ((cases, 1.0, self.weights(fit)[key]) for key, cases in self.stating(fit).items())

    def weights(self, fit: Fit) -> dict[str, float]:
        """By folded label: as pinned, or else as learned, or else the usual weight."""

        def build() -> dict[str, float]:
            fitted = {fold(label): weight for label, weight in fit.weights.items()}
            pins = {fold(label): pinned(fit.pins, label, name) for label, name in self.labels().items()}
            usual = self.usual_weight or fit.usual_weight
            return {key: fitted.get(key, usual) if pin is None else pin for key, pin in pins.items()}

        return self.precedents.kept((type(self), fit.id), build)
