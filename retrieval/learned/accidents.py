"""`cascade`: the chance of each scenario, from the nearest accidents."""

from collections.abc import Sequence
from typing import Any

from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS
from casegraph.graph.model.values import fold
from casegraph.graph.results.answers import Result
from casegraph.retrieval.learned import course
from casegraph.retrieval.learned.answer import closest, open_questions, result
from casegraph.retrieval.learned.neighbourhood import Neighbourhood
from casegraph.retrieval.query import Query


def answer(query: Query) -> Result:
    nearby = Neighbourhood(query)
    asked, (rows, matches) = open_questions(nearby, [*query.known, *_superseded(nearby)]), closest(nearby)
    responses = course.responses(matches, [course.mitigations(query.precedents, row) for row in rows])
    return result(nearby, matches, asked, **_scenarios(nearby, asked), responses=responses)


def _superseded(nearby: Neighbourhood) -> list[str]:
    """Casualties or leakage known to be major are not general too, unless some stored case lists both."""
    names, table = nearby.base.names, nearby.base.table
    return [
        general
        for general, major in (CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS)
        if nearby.query.known.get(major) and general in names
        if major not in names or not (table[:, names.index(general)] * table[:, names.index(major)] == 1).any()
    ]


def _scenarios(nearby: Neighbourhood, asked: Sequence[int]) -> dict[str, Any]:
    known, threshold = nearby.query.known, nearby.fit.threshold
    chances = nearby.base.from_level(nearby.levels)
    found = {nearby.base.names[column]: float(chances[column]) for column in asked}
    spellings = {fold(name): name for name in nearby.base.names}
    facts = {spellings.get(fold(name), name): present for name, present in known.items()}
    found |= dict.fromkeys(_superseded(nearby), 0.0)
    found |= {name: float(present) for name, present in facts.items()}
    scenarios = dict(sorted(found.items(), key=lambda pair: (-pair[1], fold(pair[0]))))
    predicted = [name for name, chance in scenarios.items() if chance >= threshold]
    steps = course.steps(nearby, predicted)
    return {
        "scenarios": scenarios,
        "predicted": predicted,
        "threshold": threshold,
        "known": facts,
        "order": course.likely_order(predicted, steps),
        "steps": steps,
    }
