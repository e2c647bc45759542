"""`cascade` and `gc`: the default methods. They differ only in the evidence that their cases offer."""

from collections import ChainMap
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS
from casegraph.graph.model.values import fold
from casegraph.graph.results.answers import Estimate, Match, Result
from casegraph.retrieval.evidence.fusion import Evidence
from casegraph.retrieval.learned import cautions, course
from casegraph.retrieval.learned.neighbourhood import LISTED, Neighbourhood
from casegraph.retrieval.learned.votes import nearest_first
from casegraph.retrieval.published.base_rates import from_logs
from casegraph.retrieval.query import Query


def answer(query: Query) -> Result:
    precedents, fit = query.precedents, query.fit
    if fit is None:
        raise ValueError("the default methods need Query.fit")
    if len(query.left_out) and (precedents.event_sizes[left_out := precedents.events[query.left_out]] > 1).any():
        # Another record of an event that is left out would give the answer away.
        query = replace(query, allowed=~np.isin(precedents.events, left_out, kind="table"))
    if len(query.left_out) == len(precedents):
        raise query.refusal("nothing to compare: the base holds only records of this same event")
    evidence = Evidence(query, fit)
    nearby = Neighbourhood(evidence)
    known = set(map(fold, [*evidence.known, *_superseded(nearby)]))
    asked = [c for c, name in enumerate(nearby.base.names) if nearby.answers.counts[c] and fold(name) not in known]
    rows, matches = _matches(nearby)
    return query.result(
        matches,
        **(_scenarios(nearby, asked) if precedents.kind == "accident" else {"outcomes": _outcomes(nearby, asked)}),
        support=nearby.support(asked),
        responses=course.responses(precedents, rows, matches),
        population=cautions.population(nearby),
        ask=cautions.most_useful_unknown(nearby, asked),
        warnings=list(cautions.warnings(nearby, matches, asked)),
        model=fit.id,
    )


def _matches(nearby: Neighbourhood) -> tuple[list[int], list[Match]]:
    """The nearest record of each of the nearest events."""
    evidence, precedents, top = nearby.evidence, nearby.evidence.precedents, nearby.evidence.query.options.top
    rows, logs = nearby.rows, nearby.logs
    if top > LISTED:
        rows, logs = evidence.nearest(precedents.records_for(top), evidence.query.allowed)
        order = nearest_first(precedents, rows, logs)[: precedents.records_for(top)]
        rows, logs = rows[order], logs[order]
    firsts: dict[int, int] = {}
    for place, event in enumerate(precedents.events.take(rows[: precedents.records_for(top)]).tolist()):
        firsts.setdefault(event, place)
    events, places = list(firsts)[:top], list(firsts.values())[:top]
    rows, scores = rows.take(places), evidence.scores(logs.take(places)).tolist()
    shares = ((nearby.events == np.array(events)[:, None]) @ nearby.overall_shares).tolist()
    attributes = [clue.explain(rows) for clue in evidence.clues.values()]
    scenarios = evidence.scenario_scores(rows) if precedents.kind == "accident" else None
    matches = []
    for place, row in enumerate(rows.tolist()):
        explained = {"attributes": [own[place] for own in attributes], "scenarios": scenarios and scenarios[place]}
        matches.append(match := precedents.match(row, scores[place], share=shares[place], **explained))
        if precedents.kind == "typhoon" and precedents.event_sizes.item(events[place]) > 1:
            # A best track has none of its storm's outcomes: its share is that of the records that do.
            voters = nearby.rows[nearby.events == events[place]].tolist()
            match.outcomes = dict(ChainMap(*(precedents.values_of("outcomes", other) for other in [*voters, row])))
    return rows.tolist(), matches


def _superseded(nearby: Neighbourhood) -> list[str]:
    """Casualties or leakage known to be major are not general too, unless some stored case lists both."""
    names, table = nearby.base.names, nearby.base.table
    return [
        general
        for general, major in (CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS)
        if nearby.evidence.known.get(major) and general in names
        if major not in names or not (table[:, names.index(general)] * table[:, names.index(major)] == 1).any()
    ]


def _scenarios(nearby: Neighbourhood, asked: Sequence[int]) -> dict[str, Any]:
    known, threshold = nearby.evidence.known, nearby.evidence.fit.threshold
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


def _outcomes(nearby: Neighbourhood, asked: Sequence[int]) -> dict[str, Estimate]:
    precedents, spreads = nearby.evidence.precedents, nearby.tally.spreads(nearby.questions)[0]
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
