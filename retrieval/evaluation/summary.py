"""From each target's forecasts to each method's scores."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from casegraph.graph.model.columns import Floats
from casegraph.retrieval.evaluation.deviation import average
from casegraph.retrieval.evaluation.forecasts import BASE_RATES, Forecast
from casegraph.retrieval.evaluation.results import CalibrationBin, MethodScores, ScenarioFigures
from casegraph.retrieval.evaluation.scores import Bootstrap, score_outcomes, score_scenarios
from casegraph.retrieval.evaluation.thresholds import GRIDS, paper_metrics, study


@dataclass(frozen=True)
class Sample:
    """Some targets. Arrays have a row for each, and their last axis is for `names`."""

    names: list[str]
    truth: Floats
    reference: Floats
    bootstrap: Bootstrap

    @property
    def recorded(self) -> dict[str, list[int]]:
        """The scenarios or outcomes that some target records, each with its column."""
        return {name: [n] for n, name in enumerate(self.names) if not np.isnan(self.truth[:, n]).all()}


def summarise_accidents(method: str, forecasts: Sequence[Forecast], sample: Sample) -> MethodScores:
    scores = MethodScores(method=method, unanswered=sum(not found.answered for found in forecasts))
    if not sample.recorded:
        return scores
    probabilities, predicted = np.array([f.values for f in forecasts]), np.array([f.predicted for f in forecasts])

    def score(columns: slice | list[int]) -> tuple[ScenarioFigures, list[CalibrationBin]]:
        truth, rates = sample.truth[:, columns], sample.reference[:, columns]
        return score_scenarios(truth, probabilities[:, columns], predicted[:, columns], rates, sample.bootstrap)

    scores.all_scenarios, scores.calibration = score(slice(None))
    scores.scenarios = {name: score(column)[0] for name, column in sample.recorded.items()}
    nts = float((sample.truth == 1).sum(axis=1).mean())
    if method != BASE_RATES:
        scores.paper = paper_metrics(nts, *np.mean([found.counts for found in forecasts], axis=0).tolist())
    if grids := [found.grid for found in forecasts if found.grid is not None]:
        scores.study = study(GRIDS[method], nts, np.mean(grids, axis=0))
    return scores


def summarise_typhoons(method: str, forecasts: Sequence[Forecast], sample: Sample, order: list[str]) -> MethodScores:
    scores = MethodScores(method=method, unanswered=sum(not found.answered for found in forecasts))
    match = forecasts[0].match if len(forecasts) == 1 else None
    scores.deviations = average([found.deviations for found in forecasts], order, match)
    if sample.recorded:
        said, typical = np.stack([found.values for found in forecasts], axis=1), sample.reference.swapaxes(0, 1)
        scores.all_outcomes = score_outcomes(sample.truth, said, typical, sample.bootstrap)
        scores.outcomes = {
            name: score_outcomes(sample.truth[:, column], said[..., column], typical[..., column], sample.bootstrap)
            for name, column in sample.recorded.items()
        }
    return scores


def mean_weights(forecasts: Sequence[Forecast]) -> dict[str, float]:
    """Each attribute's mean weight where it was compared, as a share of them all; heaviest first."""
    weights: dict[str, list[float]] = defaultdict(list)
    for found in forecasts:
        for name, weight in found.weights.items():
            weights[name].append(weight)
    means = {name: fmean(own) for name, own in weights.items()}
    total = sum(means.values())
    return {name: means[name] / total for name in sorted(means, key=lambda name: (-means[name], name)) if total}
