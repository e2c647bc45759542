"""`cascade` and `gc`: the default methods. They differ only in the evidence that their cases offer."""

from collections import ChainMap
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS
from casegraph.graph.model.values import fold
from casegraph.graph.results.answers import Estimate, Match, Result
from casegraph.retrieval.defaults import cautions, course
from casegraph.retrieval.defaults.evidence import Evidence
from casegraph.retrieval.defaults.poll import LISTED, Poll
from casegraph.retrieval.defaults.votes import nearest_first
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
    poll = Poll(evidence)
    known = set(map(fold, [*evidence.known, *_superseded(poll)]))
    asked = [c for c, name in enumerate(poll.base.names) if poll.answers.counts[c] and fold(name) not in known]
    rows, matches = _matches(poll)
    return query.result(
        matches,
        **(_scenarios(poll, asked) if precedents.kind == "accident" else {"outcomes": _outcomes(poll, asked)}),
        support=poll.support(asked),
        responses=course.responses(precedents, rows, matches),
        population=cautions.population(poll),
        ask=cautions.most_useful_unknown(poll, asked),
        warnings=list(cautions.warnings(poll, matches, asked)),
        model=fit.id,
    )


def _matches(poll: Poll) -> tuple[list[int], list[Match]]:
    """The nearest record of each of the nearest events."""
    evidence, precedents, top = poll.evidence, poll.evidence.precedents, poll.evidence.query.options.top
    rows, logs = poll.rows, poll.logs
    if top > LISTED:
        rows, logs = evidence.nearest(precedents.records_for(top), evidence.query.allowed)
        order = nearest_first(precedents, rows, logs)[: precedents.records_for(top)]
        rows, logs = rows[order], logs[order]
    firsts: dict[int, int] = {}
    for place, event in enumerate(precedents.events.take(rows[: precedents.records_for(top)]).tolist()):
        firsts.setdefault(event, place)
    events, places = list(firsts)[:top], list(firsts.values())[:top]
    rows, scores = rows.take(places), evidence.scores(logs.take(places)).tolist()
    shares = ((poll.events == np.array(events)[:, None]) @ poll.overall_shares).tolist()
    attributes = [clue.explain(rows) for clue in evidence.clues.values()]
    scenarios = evidence.scenario_scores(rows) if precedents.kind == "accident" else None
    matches = []
    for place, row in enumerate(rows.tolist()):
        explained = {"attributes": [own[place] for own in attributes], "scenarios": scenarios and scenarios[place]}
        matches.append(match := precedents.match(row, scores[place], share=shares[place], **explained))
        if precedents.kind == "typhoon" and precedents.event_sizes.item(events[place]) > 1:
            # A best track has none of its storm's outcomes: its share is that of the records that do.
            voters = poll.rows[poll.events == events[place]].tolist()
            match.outcomes = dict(ChainMap(*(precedents.values_of("outcomes", other) for other in [*voters, row])))
    return rows.tolist(), matches


def _superseded(poll: Poll) -> list[str]:
    """Casualties or leakage known to be major are not general too, unless some stored case lists both."""
    names, table = poll.base.names, poll.base.table
    return [
        general
        for general, major in (CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS)
        if poll.evidence.known.get(major) and general in names
        if major not in names or not (table[:, names.index(general)] * table[:, names.index(major)] == 1).any()
    ]


def _scenarios(poll: Poll, asked: Sequence[int]) -> dict[str, Any]:
    known, threshold = poll.evidence.known, poll.evidence.fit.threshold
    chances = poll.base.from_level(poll.levels)
    found = {poll.base.names[column]: float(chances[column]) for column in asked}
    spellings = {fold(name): name for name in poll.base.names}
    facts = {spellings.get(fold(name), name): present for name, present in known.items()}
    found |= dict.fromkeys(_superseded(poll), 0.0)
    found |= {name: float(present) for name, present in facts.items()}
    scenarios = dict(sorted(found.items(), key=lambda pair: (-pair[1], fold(pair[0]))))
    predicted = [name for name, chance in scenarios.items() if chance >= threshold]
    steps = course.steps(poll, predicted)
    return {
        "scenarios": scenarios,
        "predicted": predicted,
        "threshold": threshold,
        "known": facts,
        "order": course.likely_order(predicted, steps),
        "steps": steps,
    }


def _outcomes(poll: Poll, asked: Sequence[int]) -> dict[str, Estimate]:
    precedents, spreads = poll.evidence.precedents, poll.tally.spreads(poll.questions)[0]
    lowest = precedents.kept(_outcomes, lambda: np.where((poll.base.table < 0).any(axis=0), -np.inf, 0)[:, None])
    ends = np.array([(0, question.below, question.above) for question in poll.questions]).reshape(-1, 3)
    logs = poll.levels[:, None] + spreads[:, None] * ends
    amounts, estimates = from_logs(np.maximum(logs, lowest)).tolist(), {}
    for column in asked:
        name = poll.questions[column].name
        estimate, low, high = (float(f"{amount:.12g}") for amount in amounts[column])
        unit = precedents.attribute("outcomes", name).values.unit
        estimates[name] = Estimate(estimate=estimate, low=low, high=high, unit=unit)
    return estimates
