"""How the precedents went on: the order of their events, and what responders did."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from casegraph.graph.model.case import Case
from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS, MISSING
from casegraph.graph.model.values import Interval, Value, fold, format_value, midpoint
from casegraph.graph.results.answers import Match, Response, Step
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.index.values import firsts
from casegraph.retrieval.learned.neighbourhood import Neighbourhood

AFTERMATH = (MISSING, *CASUALTY_SCENARIOS, *LEAKAGE_SCENARIOS, "Total Loss")
"""The scenarios that sum up an accident."""
_ENDINGS = {"Vessel Capsizing": (*AFTERMATH, "Person Overboard"), "Total Loss": ()}
"""What ends a ship's story, with all that can still follow. Vessel Capsizing includes sinking."""


def can_follow(first: str, then: str) -> bool:
    """Whether one scenario can come after another.

    >>> can_follow("Vessel Capsizing", "Total Loss"), can_follow("Total Loss", "Contact")
    (True, False)
    """
    return first not in _ENDINGS or then in _ENDINGS[first]


def steps(nearby: Neighbourhood, scenarios: Sequence[str]) -> list[Step]:
    """The voters' `leads_to` edges among these scenarios, likeliest first."""
    precedents, top = nearby.precedents, nearby.query.options.top
    names = {precedents.code("scenario", name): name for name in scenarios}
    once = firsts(nearby.events)
    rows, shares = nearby.rows[once], nearby.votes[once] / nearby.votes[once].sum()
    voters, entries = precedents.entries_of("leads_to", rows)
    found: dict[tuple[str, str], dict[int, float]] = defaultdict(dict)
    for (row, first, later), share in zip(
        precedents.columns.tables["leads_to"][:, entries].T.tolist(), shares[voters].tolist(), strict=True
    ):
        if first in names and later in names and can_follow(names[first], names[later]):
            found[names[first], names[later]][row] = share
    ids = precedents.columns.fields["id"]
    listed = [
        Step(first=first, then=later, share=sum(voters.values()), cases=[ids[row] for row in list(voters)[:top]])
        for (first, later), voters in found.items()
    ]
    return sorted(listed, key=lambda step: (-step.share, step.first, step.then))


def likely_order(scenarios: Sequence[str], chain: Sequence[Step], target: Case) -> list[str]:
    """What has happened, and then those that some step links and that can still follow."""
    spellings = {fold(name): name for name in scenarios}
    known = [spellings[fold(scenario.type)] for scenario in target.scenarios if fold(scenario.type) in spellings]
    told = [
        Step(first=spellings[fold(scenario.type)], then=spellings[fold(later)], share=2, cases=[])
        for scenario in target.scenarios
        for later in scenario.leads_to
        if {fold(scenario.type), fold(later)} <= spellings.keys()
    ]
    linked = {name for step in chain for name in (step.first, step.then)}.difference(known)
    ahead = [name for name in scenarios if name in linked and all(can_follow(past, name) for past in known)]
    return _in_order(known, [*told, *chain]) + _in_order(ahead, chain)


def _in_order(scenarios: Sequence[str], chain: Sequence[Step]) -> list[str]:
    """Each is placed once the least weight of the others still leads to it. Failing any step, the aftermath is last."""
    waiting, order = sorted(scenarios, key=lambda name: name in AFTERMATH), []
    while waiting:
        free = [name for name in waiting if all(can_follow(name, other) for other in waiting if other != name)]
        before = [sum(s.share for s in chain if s.then == name != s.first and s.first in waiting) for name in free]
        order.append(free[int(np.argmin(before))])
        waiting.remove(order[-1])
    return order


def responses(matches: Sequence[Match], done: Sequence[Sequence[tuple[str, Value]]]) -> list[Response]:
    """What was done in the matches, the most widely shared first. Amounts of one thing are given as their range."""
    doers: dict[str, dict[int, Match]] = defaultdict(dict)
    amounts: dict[str, list[float]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for place, (match, facts) in enumerate(zip(matches, done, strict=True)):
        for label, value in facts:
            for part in value if isinstance(value, list) else [value]:
                amount = midpoint(part)
                if part is False or amount == 0:  # No rescue ships, or "no", is not something that was done.
                    continue
                action = label if amount is not None else f"{label}: {format_value(part)}"
                action = spellings.setdefault(fold(action), action)
                doers[action][place] = match
                if amount is not None:
                    amounts[action] += part.ends if isinstance(part, Interval) else [amount]
    found = [
        Response(
            action=f"{action}: {_range(amounts[action])}" if action in amounts else action,
            share=sum(match.share or 0 for match in own.values()),
            cases=[match.id for match in own.values()],
        )
        for action, own in doers.items()
    ]
    return sorted(found, key=lambda response: (-response.share, fold(response.action)))


def _range(amounts: list[float]) -> str:
    return "–".join(dict.fromkeys(format_value(end) for end in (min(amounts), max(amounts))))


def mitigations(precedents: Precedents, row: int) -> list[tuple[str, Value]]:
    """What an accident's mitigation objects say was done."""
    labels, values = precedents.kept(mitigations, lambda: _labels(precedents)), precedents.names("value")
    facts = zip(*precedents.entries("facts", row)[1:].tolist(), strict=True)
    return [(label, values[code]) for member, name, code in facts if (label := labels.get((member, name)))]


def _labels(precedents: Precedents) -> dict[tuple[int, int], str]:
    """By the codes of an object and its attribute. A bare quantity does not say what was done."""
    labels = {}
    for member, attributes in precedents.attributes_by_object.items():
        role, name = precedents.names("object")[member].split("/", 1)
        for attribute in attributes if role == "mitigation" else ():
            if precedents.is_compared(label := precedents.names("attribute")[attribute]) and fold(label) != "quantity":
                labels[member, attribute] = label if fold(label) == fold(name) else f"{name}, {label}"
    return labels
