"""The cascade paper's seven metrics, and its study of two thresholds over a 16 × 16 grid (section 5)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from casegraph.graph.model.columns import Codes, Floats
from casegraph.retrieval.evaluation.results import PaperMetrics, ThresholdStudy
from casegraph.retrieval.index.layers import LayerScores
from casegraph.retrieval.index.values import ratio
from casegraph.retrieval.published.cascade import reaches
from casegraph.retrieval.published.hierarchical import tiers

STEPS = 16
SATISFACTORY_JPI = 0.65
SATISFACTORY_RE = 0.5


@dataclass(frozen=True)
class Grid:
    """A method that predicts the scenarios which pass two thresholds."""

    weighted: bool
    lowest: dict[str, float]
    """Each threshold's first step, by the name of its option."""
    levels: Callable[[LayerScores, Floats], tuple[Floats, Floats]]
    """From the stored scenarios' scores and their cases', to what the two thresholds apply to."""

    @property
    def steps(self) -> dict[str, list[float]]:
        return {name: [round(first + step / 100, 2) for step in range(STEPS)] for name, first in self.lowest.items()}

    def passing(self, levels: tuple[Floats, Floats], types: Codes, type_count: int) -> Codes:
        """How many stored scenarios of each type pass each pair of thresholds, from one scoring of them."""
        first, second = (
            np.sum([reaches(level, step) for step in steps], axis=0)
            for level, steps in zip(levels, self.steps.values(), strict=True)
        )
        shape = (type_count, STEPS + 1, STEPS + 1)
        exactly = np.bincount(np.ravel_multi_index((types, first, second), shape), minlength=np.prod(shape))
        at_least: Codes = exactly.reshape(shape)[:, ::-1, ::-1].cumsum(axis=1).cumsum(axis=2)[:, ::-1, ::-1]
        return at_least[:, 1:, 1:]


_CASCADE = {"scenario_threshold": 0.30, "case_threshold": 0.70}
GRIDS = {
    "cascade-paper": Grid(True, _CASCADE, lambda layers, cases: (layers.scores, cases)),
    "cascade-mean": Grid(False, _CASCADE, lambda layers, cases: (layers.scores, cases)),
    "hierarchical": Grid(True, {"hazard_threshold": 0.01, "vulnerable_threshold": 0.01}, lambda own, _: tiers(own)),
}


def paper_metrics(nts: float, nrs: float, nrts: float, nrso: float) -> PaperMetrics:
    recall_ratio, accuracy = (nrs / nts, nrts / nts) if nts else (0, 0)
    return PaperMetrics(
        nts=nts,
        nrs=nrs,
        nrts=nrts,
        nrso=nrso,
        recall_ratio=recall_ratio,
        accuracy=accuracy,
        re=nrts / nrso if nrso else 0,
        jpi=recall_ratio * accuracy,
    )


def jpi_central(jpi: float) -> float:
    """1 at the ideal JPI of 1, and less on either side.

    >>> jpi_central(0.75), jpi_central(1.25)
    (0.75, 0.75)
    """
    return 1 - abs(1 - jpi)


def study(grid: Grid, nts: float, counts: Floats) -> ThresholdStudy:
    """`counts` holds the grids of mean NRS, NRTS and NRSO."""
    pairs = [paper_metrics(nts, *cell) for cell in counts.reshape(3, -1).T.tolist()]
    central = np.reshape([jpi_central(pair.jpi) for pair in pairs], (STEPS, STEPS))
    efficiency = np.reshape([pair.re for pair in pairs], (STEPS, STEPS))
    grids = {"jpi_central": central, "re": efficiency, "f1": ratio(2 * counts[1], counts[0] + nts)}
    best = max(range(len(pairs)), key=lambda pair: (round(central.flat[pair], 12), pairs[pair].re))
    satisfactory = central >= SATISFACTORY_JPI
    return ThresholdStudy(
        thresholds=grid.steps,
        best={name: steps[place] for (name, steps), place in zip(grid.steps.items(), divmod(best, STEPS), strict=True)},
        optimum=pairs[best],
        satisfactory=int(satisfactory.sum()),
        efficient=int((satisfactory & (efficiency >= SATISFACTORY_RE)).sum()),
        sensitivity={
            metric: {name: float(np.ptp(cells, axis=axis).mean()) for axis, name in enumerate(grid.lowest)}
            for metric, cells in grids.items()
        },
        grids={metric: cells.tolist() for metric, cells in grids.items()},
    )
