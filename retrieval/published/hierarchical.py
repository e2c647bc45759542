"""The cascade paper's baseline HCBR-EW: filter scenarios by their hazards, then by their vulnerable entities."""

import numpy as np

from casegraph.graph.model.case import ROLES
from casegraph.graph.model.columns import Floats
from casegraph.graph.results.answers import Result
from casegraph.retrieval.index.layers import LayerScores
from casegraph.retrieval.index.scenarios import ScenarioIndex
from casegraph.retrieval.published.cascade import predicted_by, reaches, score_target
from casegraph.retrieval.query import Query


def tiers(layers: LayerScores) -> tuple[Floats, Floats]:
    """For each stored scenario, the similarities that α and β apply to."""
    return layers.roles[ROLES.index("hazard")], layers.roles[ROLES.index("vulnerable")]


def answer(query: Query) -> Result:
    """Cases rank by the summed similarity of the scenarios that pass both tiers."""
    precedents, options = query.precedents, query.options
    index = ScenarioIndex.of(precedents)
    layers, _ = score_target(query, weighted=True)
    hazards, vulnerable = tiers(layers)
    passing = reaches(hazards, options.hazard_threshold) & reaches(vulnerable, options.vulnerable_threshold)
    passing &= query.allowed[index.cases]
    predicted = predicted_by(index, passing)

    scores = np.bincount(index.cases, layers.scores * passing, minlength=len(precedents)).astype(float)
    matches = []
    for row in precedents.best(scores, options.top, query.allowed).tolist():
        scenarios = [layers.explain(scenario) for scenario in index.scenarios_of(row)]
        for scenario, explained in zip(index.scenarios_of(row), scenarios, strict=True):
            explained.scenario_check = bool(passing[scenario])
        matches.append(precedents.match(row, scores[row], scenarios=scenarios))
    return query.result(matches, scenarios=dict.fromkeys(predicted, 1.0), predicted=predicted)
