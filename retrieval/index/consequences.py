"""What followed in each case, as one table: the questions that the default methods answer."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.graph.model.values import fold
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.published.base_rates import outcome_table, scenario_table, to_logs

_SUREST = 1e-4


@dataclass(frozen=True)
class Consequences:
    """A column for each scenario (1 or 0) or outcome (its log), NaN where unrecorded."""

    names: list[str]
    table: Floats
    are_chances: bool

    @classmethod
    def of(cls, precedents: Precedents) -> "Consequences":
        def build() -> Consequences:
            if precedents.kind == "accident":
                return cls(*scenario_table(precedents), are_chances=True)
            names, amounts = outcome_table(precedents)
            return cls(names, to_logs(amounts), are_chances=False)

        return precedents.kept("consequences", build)

    @cached_property
    def recorded(self) -> Mask:
        return ~np.isnan(self.table)

    @cached_property
    def counts(self) -> Codes:
        return np.asarray(self.recorded.sum(axis=0))

    @cached_property
    def means(self) -> Floats:
        return np.asarray(np.nansum(self.table, axis=0) / np.maximum(self.counts, 1))

    @cached_property
    def levels(self) -> Floats:
        """Of an average case. Half a case each way keeps a scenario that every case has short of certain."""
        if not self.are_chances:
            return self.means
        return self.to_level((self.means * self.counts + 0.5) / (self.counts + 1))

    @cached_property
    def deviations(self) -> Floats:
        return np.asarray(np.sqrt(np.nansum((self.table - self.means) ** 2, axis=0) / np.maximum(self.counts - 1, 1)))

    @cached_property
    def varied(self) -> Mask:
        """The questions on which some cases disagree."""
        return self.deviations > 1e-9

    @cached_property
    def rates(self) -> dict[str, float]:
        """As `Fit.rates` has them."""
        return dict(sorted(zip(map(fold, self.names), self.means.tolist(), strict=True))) if self.are_chances else {}

    def column(self, name: str) -> Floats | None:
        return next((self.table[:, n] for n, known in enumerate(self.names) if fold(known) == fold(name)), None)

    def part(self, rows: Codes, columns: Codes | None = None) -> "Consequences":
        if columns is None:
            return Consequences(self.names, self.table[rows], self.are_chances)
        return Consequences(
            [self.names[column] for column in columns], self.table[np.ix_(rows, columns)], self.are_chances
        )

    def to_level(self, means: Floats) -> Floats:
        """The scale on which effects add up: log odds for a scenario; an outcome is in logs already.

        >>> Consequences([], np.zeros(0), are_chances=True).to_level(np.array([0.5, 0.9])).round(2).tolist()
        [0.0, 2.2]
        """
        if not self.are_chances:
            return means
        chances = np.minimum(np.maximum(means, _SUREST), 1 - _SUREST)
        return np.asarray(np.log(chances / (1 - chances)))

    def from_level(self, levels: Floats) -> Floats:
        return (1 + np.tanh(levels / 2)) / 2 if self.are_chances else levels
