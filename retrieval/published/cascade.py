"""Cascade retrieval as published: `cascade-paper` with entropy weights, and `cascade-mean` with equal ones."""

from collections.abc import Sequence

import numpy as np

from casegraph.graph.model.case import CaseObject
from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.graph.model.values import Interval, Value, fold, midpoint
from casegraph.graph.results.answers import Result
from casegraph.retrieval.index.layers import LayerScores, Overlap
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.index.scenarios import ScenarioIndex
from casegraph.retrieval.index.values import DistinctValues, Spans, word_overlap
from casegraph.retrieval.published.entropy import divergence
from casegraph.retrieval.published.expectation import expected_distance, expected_ratio
from casegraph.retrieval.query import Query

_TOLERANCE = 1e-12  # A score that equals a threshold passes it, however its sum was rounded.


class Pool:
    """The stored values from which weights and observed ranges come."""

    def __init__(self, precedents: Precedents, allowed: Mask) -> None:
        self._precedents = precedents
        self._allowed = None if allowed.all() else allowed

    def counts(self, name: str) -> tuple[DistinctValues, Codes]:
        attribute = self._precedents.attribute("facts", name)
        codes = attribute.codes if self._allowed is None else attribute.codes[self._allowed[attribute.cases]]
        return attribute.values, np.bincount(codes, minlength=len(attribute.values))

    def summary(self, name: str) -> tuple[float, list[float]]:
        """An attribute's divergence coefficient, and its lowest and highest number if it has any."""

        def build() -> tuple[float, list[float]]:
            values, counts = self.counts(name)
            return divergence(values, counts), _extent(values, counts > 0)

        return self._precedents.kept((Pool, name), build) if self._allowed is None else build()


def score_layers(
    stored: Precedents, objects: Sequence[CaseObject], pool: Pool, weighted: bool, beside: Sequence[CaseObject] = ()
) -> LayerScores:
    """Compare objects with every stored scenario. The values of those `beside` them count in observed ranges."""
    at_hand: dict[str, list[Value]] = {}
    for member in (*objects, *beside):
        for name, value in member.attributes.items():
            at_hand.setdefault(fold(name), []).append(value)

    def measure(member: CaseObject, name: str) -> tuple[Floats, float]:
        values = stored.attribute("facts", name).values
        weight, extent = pool.summary(name)
        observed = extent + [end for value in at_hand[fold(name)] for end in _ends(value)]
        return similarity(values.like(member.attributes[name]), values, observed), weight if weighted else 1

    return LayerScores(Overlap(ScenarioIndex.of(stored), objects), measure)


def _ends(value: Value) -> list[float]:
    if isinstance(value, Interval):
        return list(value.ends)
    return [end for end in map(midpoint, value if isinstance(value, list) else [value]) if end is not None]


def similarity(target: DistinctValues, values: DistinctValues, observed: list[float]) -> Floats:
    """Tables 5 and 6."""
    if not np.isnan(target.ranks[1]):
        steps = np.arange(len(values.grades))
        closeness = 1 - np.abs(steps[:, None] - steps) / max(len(steps) - 1, 1)
        return np.asarray(values.grade_probabilities @ closeness @ target.grade_probabilities[1])
    if np.isnan(target.midpoints[1]):
        return word_overlap(target, values)
    scale = values.definition.range if values.definition else None
    if scale is None and min(observed) < 0:
        scale = min(observed), max(observed)
    if scale is None:
        return np.nan_to_num(values.mean(values.spans, _over_parts(target.spans, values.spans, ratios=True)))
    distance = values.mean(values.spans, _over_parts(target.spans, values.spans, ratios=False))
    span = scale[1] - scale[0]
    return np.nan_to_num(np.maximum(1 - (distance / span if span else distance * 0), 0))


def _over_parts(target: Spans, stored: Spans, ratios: bool) -> Floats:
    """For each stored span, the expectation over the target's."""
    own = target.low[:, None], target.high[:, None]
    if ratios:  # A negative number here belongs to a case that does not count.
        expected = expected_ratio(own, (np.maximum(stored.low, 0), np.maximum(stored.high, 0)))
    else:
        expected = expected_distance(own, (stored.low, stored.high))
    return np.asarray(np.einsum("i,ij->j", target.weight, expected))


def _extent(values: DistinctValues, among: Mask | slice) -> list[float]:
    ends = np.concatenate([side[among] for side in values.hull])
    ends = ends[~np.isnan(ends)]
    return [ends.min(), ends.max()] if len(ends) else []


def score_target(query: Query, weighted: bool) -> tuple[LayerScores, Floats]:
    """The target's hybrid scenario against each stored scenario, and each case's sum of these (Eq. 23)."""
    precedents = query.precedents
    index = ScenarioIndex.of(precedents)
    layers = score_layers(precedents, query.objects, Pool(precedents, query.allowed), weighted)
    counted = layers.layouts[query.allowed.take(index.cases)] if len(query.left_out) else slice(None)
    if not layers.overlap.shared[counted].any():
        raise query.refusal("nothing to compare: no stored accident has an object with the role and name of one here")
    return layers, np.bincount(index.cases, layers.scores, minlength=len(precedents)).astype(float, copy=False)


def reaches(scores: Floats, threshold: float) -> Mask:
    return scores >= threshold - _TOLERANCE


def predicted_by(index: ScenarioIndex, passing: Mask) -> list[str]:
    """The types of the scenarios that pass."""
    precedents = index.precedents
    counts = np.bincount(index.types.compress(passing), minlength=len(precedents.names("scenario")))
    return sorted((precedents.names("scenario")[code] for code in np.flatnonzero(counts).tolist()), key=fold)


def answer(query: Query, weighted: bool) -> Result:
    """Eq. 27: a scenario is predicted when both it and its case are similar enough."""
    precedents, options = query.precedents, query.options
    index = ScenarioIndex.of(precedents)
    layers, case_scores = score_target(query, weighted)
    scenario_checks = reaches(layers.scores, options.scenario_threshold)
    case_checks = reaches(case_scores, options.case_threshold)
    predicted = predicted_by(index, scenario_checks & (case_checks & query.allowed).take(index.cases))

    matches = []
    for row in precedents.best(case_scores, options.top, query.allowed).tolist():
        scenarios = []
        for scenario in index.scenarios_of(row):
            scenarios.append(explained := layers.explain(scenario))
            explained.scenario_check, explained.case_check = bool(scenario_checks[scenario]), bool(case_checks[row])
        matches.append(precedents.match(row, case_scores[row], scenarios=scenarios))
    return query.result(
        matches,
        scenarios=dict.fromkeys(predicted, 1.0),
        predicted=predicted,
        scenario_threshold=options.scenario_threshold,
        case_threshold=options.case_threshold,
    )
