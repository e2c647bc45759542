"""The most that a few accidents can score for each of the others, which spares asking each of those in turn."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from casegraph.graph.errors import InputError
from casegraph.graph.model.case import Case, Scenario
from casegraph.graph.model.columns import Codes, Floats
from casegraph.graph.results.fits import Fit
from casegraph.retrieval.evidence.attributes import LAYOUT_KEY, is_settled, scaled_values, weights_of
from casegraph.retrieval.evidence.fusion import Evidence
from casegraph.retrieval.index.features import Feature, features_of
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.index.values import UNKNOWN
from casegraph.retrieval.learned.votes import log_plausibility, to_score
from casegraph.retrieval.query import Options, Query


def score_ceilings(precedents: Precedents, fit: Fit, newcomers: Codes) -> Floats:
    """For each accident as a target, a score that none of the newcomers, in ascending rows, exceeds.

    Each value and known scenario is compared once, for all the cases that state it. The layout is taken to match.
    """
    weights = weights_of(precedents, fit)
    logs = np.zeros((len(precedents), len(newcomers)))
    floors = np.full(len(precedents), log_plausibility(0, weights[LAYOUT_KEY]))
    for feature in features_of(precedents).values():
        if is_settled(fit, feature):
            gauge, theirs = scaled_values(precedents, fit, feature), feature.codes[newcomers]
            codes, places = np.unique(_undisputed(precedents, feature), return_inverse=True)
            similarity = np.ones((len(codes), len(newcomers)))
            for place, code in enumerate(codes.tolist()):
                if (value := feature.values.items[code]) is not None:
                    similarity[place] = gauge.read(value, code).similarity(theirs)
            logs += log_plausibility(similarity, weights[feature.key])[places]
            floors[feature.codes != UNKNOWN] += log_plausibility(0, weights[feature.key])
    for cases, evidence in _known_scenarios(precedents, fit):
        found, found_logs = evidence.nearest(len(newcomers), np.isin(np.arange(len(precedents)), newcomers))
        logs[cases] += found_logs[np.argsort(found)]
        floors[cases] += evidence.floor
    return to_score(logs.max(axis=1), floors)


def _known_scenarios(precedents: Precedents, fit: Fit) -> Iterator[tuple[Codes, Evidence]]:
    """The cases that list a scenario, or rule it out, with the evidence of a target that says only that."""
    everyone = np.ones(len(precedents), dtype=bool)
    for table in ("scenarios", "ruled_out"):
        cases, types = precedents.columns.tables[table]
        for code in np.unique(types).tolist():
            name = precedents.names("scenario")[code]
            stated = {table: [Scenario(type=name) if table == "scenarios" else name]}
            query = Query(Case(id="0", kind="accident").model_copy(update=stated), "", Options(), precedents, everyone)
            with suppress(InputError):  # The fit has nothing to say about it.
                yield cases[types == code], Evidence(query, fit, settled_only=True)


def _undisputed(precedents: Precedents, feature: Feature) -> Codes:
    """The codes, but unknown where a case's scenarios disagree, since as a target it may state another of them."""
    attribute, codes = precedents.attribute("facts", feature.name), feature.codes.copy()
    own = precedents.columns.tables["facts"][2, attribute.entries] == precedents.code("object", feature.reference or "")
    codes[attribute.cases[own & (attribute.codes != codes[attribute.cases])]] = UNKNOWN
    return codes
