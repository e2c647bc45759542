"""How the precedents went on: the order of their events, and what responders did."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from casegraph.graph.model.severity import CASUALTY_SCENARIOS
from casegraph.graph.model.values import Interval, Value, fold, format_value, midpoint
from casegraph.graph.results.answers import Match, Response, Step
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.learned.neighbourhood import Neighbourhood

_LATE = {**dict.fromkeys(CASUALTY_SCENARIOS, 1), "Total Loss": 2}
"""Where no step orders two scenarios, what sums up an accident comes after what happened in it."""


def steps(nearby: Neighbourhood, scenarios: Sequence[str]) -> list[Step]:
    """The voters' `leads_to` edges among these scenarios, likeliest first."""
    precedents, top = nearby.precedents, nearby.query.options.top
    names = {precedents.code("scenario", name): name for name in scenarios}
    once = np.sort(np.unique(nearby.events, return_index=True)[1])
    rows, shares = nearby.rows[once], nearby.votes[once] / nearby.votes[once].sum()
    voters, entries = precedents.entries_of("leads_to", rows)
    found: dict[tuple[str, str], dict[int, float]] = defaultdict(dict)
    for (row, first, later), share in zip(
        precedents.columns.tables["leads_to"][:, entries].T.tolist(), shares[voters].tolist(), strict=True
    ):
        if first in names and later in names:
            found[names[first], names[later]][row] = share
    ids = precedents.columns.fields["id"]
    listed = [
        Step(first=first, then=later, share=sum(voters.values()), cases=[ids[row] for row in list(voters)[:top]])
        for (first, later), voters in found.items()
    ]
    return sorted(listed, key=lambda step: (-step.share, step.first, step.then))


def likely_order(scenarios: Sequence[str], chain: Sequence[Step]) -> list[str]:
    """Those that some step links, each placed once the least weight of the others still leads to it."""
    waiting = [name for name in scenarios if any(name in (step.first, step.then) for step in chain)]
    waiting.sort(key=lambda name: _LATE.get(name, 0))
    order = []
    while waiting:
        before = [sum(s.share for s in chain if s.then == name != s.first and s.first in waiting) for name in waiting]
        order.append(waiting.pop(int(np.argmin(before))))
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
