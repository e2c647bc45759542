"""`gc`: an estimate of each outcome, from the nearest storms."""

from collections import ChainMap
from collections.abc import Iterator, Sequence

import numpy as np

from casegraph.graph.model.values import format_value, midpoint
from casegraph.graph.results.answers import Estimate, Result
from casegraph.retrieval.learned import course
from casegraph.retrieval.learned.answer import closest, open_questions, result
from casegraph.retrieval.learned.neighbourhood import Neighbourhood
from casegraph.retrieval.published.base_rates import from_logs
from casegraph.retrieval.query import Query

_WIND_PERIOD = "Wind averaging period"


def answer(query: Query) -> Result:
    precedents, nearby = query.precedents, Neighbourhood(query)
    asked, (rows, matches) = open_questions(nearby), closest(nearby)
    for row, match in zip(rows, matches, strict=True):
        if precedents.event_sizes[event := precedents.events[row]] > 1:
            # A best track has none of its storm's outcomes: its share is that of the records that do.
            voters = nearby.rows[nearby.events == event].tolist()
            match.outcomes = dict(ChainMap(*(precedents.values_of("outcomes", other) for other in [*voters, row])))
    # What responders did is told by the outcomes that are no amounts, such as a response level.
    done = [
        [(n, v) for n, v in (m.outcomes or {}).items() if type(v) is not int and midpoint(v) is None] for m in matches
    ]
    found = result(nearby, matches, asked, outcomes=_outcomes(nearby, asked), responses=course.responses(matches, done))
    found.warnings = [*(found.warnings or ()), *_mixed_winds(nearby)]
    return found


def _outcomes(nearby: Neighbourhood, asked: Sequence[int]) -> dict[str, Estimate]:
    precedents, spreads = nearby.precedents, nearby.tally.spreads(nearby.questions)[0]
    lowest = precedents.kept(_outcomes, lambda: np.where((nearby.base.table < 0).any(axis=0), -np.inf, 0)[:, None])
    ends = np.array([(0, question.below, question.above) for question in nearby.questions]).reshape(-1, 3)
    logs = nearby.levels[:, None] + spreads[:, None] * ends
    amounts, estimates = from_logs(np.maximum(logs, lowest)).tolist(), {}
    for column in asked:
        name = nearby.questions[column].name
        estimate, low, high = (float(f"{amount:.12g}") for amount in amounts[column])
        unit = precedents.attribute("outcomes", name).values.unit
        estimates[name] = Estimate(estimate=estimate, low=low, high=high, unit=unit)
    return estimates


def _mixed_winds(nearby: Neighbourhood) -> Iterator[str]:
    precedents = nearby.precedents
    if any(piece.feature.values.unit == "m/s" for piece in nearby.similarity.attributes.values()):
        stored = precedents.attribute("attributes", _WIND_PERIOD).values.items
        periods = {format_value(p) for p in [*stored, nearby.query.target.attributes.get(_WIND_PERIOD)] if p}
        if len(periods) > 1:
            listed = " and ".join(sorted(periods, key=lambda period: (len(period), period)))
            yield f"Wind speeds here are averaged over {listed} minutes, and a shorter period reads higher."
