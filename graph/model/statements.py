"""What a source says of an accident's scenarios. Tables, agencies, prose and edits all speak in these terms."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple, TypeAlias

from casegraph.graph.model.case import CaseObject, Quotation
from casegraph.graph.model.values import Value, midpoint

Stance: TypeAlias = Literal["stated", "denied", "absent", "unknown"]
"""A denied scenario is ruled out. An absent one has not happened either, but nobody says that it cannot."""
Harm: TypeAlias = Literal["dead", "missing", "dead or missing", "seriously injured", "injured", "casualties", "spilt"]
"""People, or tonnes spilt. "casualties" is harm to people of a kind that is not told."""

TOLL_ATTRIBUTES: dict[str, Harm] = {
    "Number of deaths": "dead",
    "Number of missing": "missing",
    "Number of dead or missing": "dead or missing",
    "Number of serious injuries": "seriously injured",
    "Number of injuries": "injured",
    "Spill quantity": "spilt",
    "Spill volume": "spilt",
}
HEADCOUNTS = ("Crew on board", "Passengers on board", "People on board")
INITIAL_EVENT, OTHER_SHIP = "hazard/Initial event", "hazard/Other vessel"
_TONNES_IN_A_CUBIC_METRE = 0.9  # Of oil. It only tells a major leakage from a general one.


class Statement(NamedTuple):
    scenario: str
    stance: Stance = "stated"
    leads_to: Sequence[str] = ()
    evidence: Quotation | None = None
    """The words that say so, and who or what read them."""
    objects: Sequence[CaseObject] = ()


class Toll(NamedTuple):
    harm: Harm
    count: float | None = None  # type: ignore[assignment]  # No one counts the items of a toll.
    """`None` if there was such harm, but no figure is given."""
    evidence: Quotation | None = None
    least: float = 0
    """Without a figure, the fewest that words such as "dozens" can mean."""


def said(stance: Stance, *scenarios: str) -> list[Statement]:
    """The same of several scenarios."""
    return [Statement(scenario, stance) for scenario in scenarios]


def in_chain(chain: Sequence[str]) -> list[Statement]:
    """Scenarios that happened, each leading to the next.

    >>> [(s.scenario, s.leads_to) for s in in_chain(["Grounding", "Listing"])]
    [('Grounding', ['Listing']), ('Listing', [])]
    """
    return [Statement(first, leads_to=[then] if then else []) for first, then in zip_longest(chain, chain[1:])]


def tolls_in(values: Mapping[str, Value | None]) -> list[Toll]:
    """The tolls among attributes. A spill's volume counts only where its weight is not given.

    >>> [(toll.harm, toll.count) for toll in tolls_in({"Number of deaths": 2, "Spill volume": 10, "Flag": "PAN"})]
    [('dead', 2.0), ('spilt', 9.0)]
    """
    tolls: dict[Harm, Toll] = {}
    for attribute, harm in TOLL_ATTRIBUTES.items():
        value = values.get(attribute)
        if value is not None and (count := midpoint(value)) is not None and not (harm in tolls and tolls[harm].count):
            tolls[harm] = Toll(harm, count * (_TONNES_IN_A_CUBIC_METRE if attribute == "Spill volume" else 1.0))
    return list(tolls.values())


def tolls_of(objects: Iterable[CaseObject]) -> list[Toll]:
    """The tolls that objects hold, such as all those of a case."""
    return [toll for member in objects for toll in tolls_in(member.attributes)]
