"""`cascade`: the chance of each scenario, from the nearest accidents."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from casegraph.graph.errors import InputError
from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS
from casegraph.graph.model.values import fold
from casegraph.graph.results.answers import Match, Result, Suggestion
from casegraph.graph.vocabulary.chains import EVENT_KIND
from casegraph.retrieval.evidence.attributes import StatedAttribute
from casegraph.retrieval.evidence.scenarios import KnownScenario
from casegraph.retrieval.evidence.text import StatedText
from casegraph.retrieval.index.particulars import add_particulars
from casegraph.retrieval.index.precedents import OTHER
from casegraph.retrieval.learned import course
from casegraph.retrieval.learned.answer import closest, open_questions, result
from casegraph.retrieval.learned.lessons import lessons_of
from casegraph.retrieval.learned.neighbourhood import Neighbourhood
from casegraph.retrieval.query import Query

_SUGGESTED = 3
_NOTHING_ALIKE = "Nothing in the base is like this report, so nothing is predicted."
_NO_EVENT = "No event was read from the text, so the answer rests on its words alone."


def answer(query: Query) -> Result:
    try:
        nearby = Neighbourhood(query)
    except InputError:
        if not query.target.summary:
            raise
        return _unlike_any(query, [])
    rows, matches = closest(nearby)
    for row, match, parts in zip(rows, matches, nearby.similarity.parts(np.array(rows)), strict=True):
        match.parts = parts
        add_particulars(match, query.precedents, row)
    if query.target.summary and not _has_a_like(nearby):
        return _unlike_any(query, [match for match in matches if match.passage])
    asked = open_questions(nearby, [*query.known, *_superseded(nearby)])
    responses = course.responses(matches, [course.mitigations(query.precedents, row) for row in rows])
    lessons = lessons_of(query.precedents, rows, matches)
    found = result(nearby, matches, asked, **_scenarios(nearby, asked), responses=responses, **lessons)
    if _lacks_an_event(query):
        found.suggested = _suggested(matches)
        offer = f" Its closest precedents suggest: {', '.join(s.name for s in found.suggested)}." * bool(
            found.suggested
        )
        found.warnings = [_NO_EVENT + offer, *(found.warnings or ())]
    return found


def _has_a_like(nearby: Neighbourhood) -> bool:
    """Whether some near case shares an event, a fact or a fair part of the text. The time of day is not enough."""
    return any(
        piece.search.finds_any(nearby.rows) if isinstance(piece, StatedText) else piece.matched(nearby.rows).any()
        for piece in nearby.similarity.pieces
        if not (isinstance(piece, StatedAttribute) and piece.feature.period)
        if not isinstance(piece, KnownScenario) or piece.present
    )


def _unlike_any(query: Query, matches: list[Match]) -> Result:
    unread = _lacks_an_event(query)
    warnings = ["No event was read from the text. " * unread + _NOTHING_ALIKE]
    said: dict[str, Any] = {
        "known": query.known,
        "suggested": [] if unread else None,
        "model": query.fit and query.fit.id,
    }
    return query.result(matches, scenarios={}, predicted=[], warnings=warnings, **said)


def _lacks_an_event(query: Query) -> bool:
    kinds = (member.attributes.get(EVENT_KIND) for member in query.objects)
    return bool(query.target.summary) and not any(query.known.values()) and not any(kinds)


def _suggested(matches: Sequence[Match]) -> list[Suggestion]:
    """The commonest events among the matches, leaving out what only sums up an accident."""
    cases: dict[str, list[str]] = defaultdict(list)
    for match in matches:
        for scenario in match.scenarios or ():
            if scenario.type not in (OTHER, *course.AFTERMATH):
                cases[scenario.type].append(match.id)
    commonest = sorted(cases, key=lambda name: -len(cases[name]))[:_SUGGESTED]
    return [
        Suggestion(name=name, cases=cases[name])
        for name in commonest
        if 3 * len(cases[name]) > len(cases[commonest[0]])
    ]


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
        "order": course.likely_order(predicted, steps, nearby.query.target),
        "steps": steps,
    }
