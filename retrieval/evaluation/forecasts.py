"""One method's answers to the targets, reduced to the numbers that are scored."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from casegraph.graph.errors import InputError
from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.graph.model.values import fold
from casegraph.graph.results.answers import Estimate, Result
from casegraph.retrieval.evaluation.deviation import deviations
from casegraph.retrieval.evaluation.thresholds import GRIDS, STEPS, Grid
from casegraph.retrieval.evidence.fusion import Similarity, labels_in
from casegraph.retrieval.index.layers import LayerScores
from casegraph.retrieval.index.scenarios import ScenarioIndex
from casegraph.retrieval.methods import METHODS
from casegraph.retrieval.published.cascade import Pool, reaches, score_target
from casegraph.retrieval.query import Query

BASE_RATES = "base-rates"


@dataclass
class Task:
    """One target, with what it is asked. Arrays have an entry for each of `names`."""

    names: list[str]
    truth: Floats
    reference: Floats
    """The base rates, or three rows: the typical estimates, lows and highs."""
    scorings: dict[bool, tuple[LayerScores, Floats]] = field(default_factory=dict)
    """The published similarities, weighted or not, which several methods share."""

    @cached_property
    def scored(self) -> Mask:
        return ~np.isnan(self.truth)

    def counts(self, predicted: Mask, retrieved: Codes) -> Codes:
        """NRS, NRTS and NRSO, from arrays whose first axis is the scenario."""
        scored = self.scored
        return np.array([predicted[scored].sum(0), predicted[self.truth == 1].sum(0), retrieved[scored].sum(0)])


@dataclass
class Forecast:
    values: Floats
    """Laid out like the task's `reference`."""
    answered: bool = True
    predicted: Mask = field(default_factory=lambda: np.zeros(0, dtype=bool))
    counts: Codes = field(default_factory=lambda: np.zeros(3, dtype=np.intp))
    grid: Codes | None = None
    weights: dict[str, float] = field(default_factory=dict)
    deviations: dict[str, float] = field(default_factory=dict)
    match: str | None = None


def forecast(query: Query, task: Task) -> Forecast:
    """A target that the method refuses gets the base rates, with nothing predicted and no range."""
    try:
        if grid := GRIDS.get(query.method):
            return _from_grid(query, task, grid)
        if query.precedents.kind == "typhoon":
            return _from_typhoon(query, task, METHODS[query.method].answer(query))
        if query.method == BASE_RATES:  # Over the cases for which each scenario is scored.
            return Forecast(task.reference, predicted=task.reference >= 0.5)
        return _from_accident(query, task, METHODS[query.method].answer(query))
    except InputError:
        values = task.reference * (np.nan if query.precedents.kind == "typhoon" else 1)
        nothing = np.zeros((3, STEPS, STEPS), dtype=np.int32) if query.method in GRIDS else None
        return Forecast(values, answered=False, predicted=np.zeros(len(task.names), dtype=bool), grid=nothing)


def _from_grid(query: Query, task: Task, grid: Grid) -> Forecast:
    precedents, index = query.precedents, ScenarioIndex.of(query.precedents)
    if grid.weighted not in task.scorings:
        task.scorings[grid.weighted] = score_target(query, grid.weighted)
    layers, case_scores = task.scorings[grid.weighted]
    counted = query.allowed[index.cases]
    first, second = (level[counted] for level in grid.levels(layers, case_scores[index.cases]))
    types, type_count = index.types[counted], len(precedents.names("scenario"))
    codes = [precedents.code("scenario", name) for name in task.names]

    own_first, own_second = (getattr(query.options, name) for name in grid.lowest)
    passing = reaches(first, own_first) & reaches(second, own_second)
    retrieved = np.bincount(types[passing], minlength=type_count)[codes]
    everywhere = grid.passing((first, second), types, type_count)[codes]
    pool = Pool(precedents, precedents.everyone)
    names = [name for member in query.target.objects for name in member.attributes] if grid.weighted else []
    return Forecast(
        np.minimum(retrieved, 1.0),
        predicted=retrieved > 0,
        counts=task.counts(retrieved > 0, retrieved),
        grid=task.counts(everywhere > 0, everywhere).astype(np.int32),
        weights={name: pool.summary(name)[0] for name in names},
    )


def _from_accident(query: Query, task: Task, result: Result) -> Forecast:
    """NRSO counts the scenarios of the precedents that the answer lists: what its reader has to go through."""
    if result.scenarios == {} and METHODS[query.method].fitted:
        raise query.refusal("nothing is like it")
    precedents = query.precedents
    probabilities = {fold(name): probability for name, probability in (result.scenarios or {}).items()}
    predicted = np.isin([fold(name) for name in task.names], [fold(name) for name in result.predicted or ()])
    rows = (precedents.rows[match.key] for match in result.matches)
    listed = Counter(code for row in rows for code in precedents.entries("scenarios", row)[0].tolist())
    retrieved = np.array([listed[precedents.code("scenario", name)] for name in task.names])
    values = np.array([probabilities.get(fold(name), 0.0) for name in task.names])
    return Forecast(values, predicted=predicted, counts=task.counts(predicted, retrieved), weights=_fitted(query))


def _from_typhoon(query: Query, task: Task, result: Result) -> Forecast:
    found = Forecast(estimates_of(result.outcomes or {}, task.names))
    if query.method != BASE_RATES:
        best = result.matches[0]
        attributes = query.precedents.values_of("attributes", query.precedents.rows[best.key])
        found.deviations, found.match = deviations(query.target.attributes, attributes), best.name or best.id
        if METHODS[query.method].fitted:
            found.weights = _fitted(query)
        elif query.method.startswith(("gc", "wao")):  # The other operators treat all attributes alike.
            found.weights = {score.name: score.weight or 0 for score in best.attributes or ()}
    return found


def _fitted(query: Query) -> dict[str, float]:
    """The fit's weights for what the target shows."""
    names = labels_in(query.precedents)
    return {names[piece.label]: piece.weight for piece in Similarity(query).pieces if piece.label in names}


def estimates_of(outcomes: dict[str, Estimate], names: list[str]) -> Floats:
    """Three rows: the estimates, lows and highs, with NaN for an outcome that has none."""
    known = {fold(name): (found.estimate, found.low, found.high) for name, found in outcomes.items()}
    return np.reshape([known.get(fold(name), (np.nan,) * 3) for name in names], (-1, 3)).T
