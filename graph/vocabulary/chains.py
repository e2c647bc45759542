"""Scenarios as people write them: by name or kind of event, in lists, and in chains such as "Grounding > Listing"."""

import re

from casegraph.graph.vocabulary import Vocabulary

EVENT_KIND = "Event kind"
SCENARIO_OF_KIND = {
    "Collision": "Vessel Collision",
    "Contact": "Contact",
    "Grounding": "Grounding",
    "Fire": "Vessel Fire",
    "Explosion": "Vessel Explosion",
    "Flooding": "Hull Flooding",
    "Foundering": "Vessel Capsizing",
    "Hull failure": "Hull Rupture",
    "Listing": "Listing",
    "Capsizing": "Vessel Capsizing",
    "Machinery failure": "Machinery Failure",
    "Occupational accident": "Occupational Accident",
    "Enclosed-space accident": "Occupational Accident",
    "Mooring accident": "Occupational Accident",
    "Life-saving appliance accident": "Occupational Accident",
    "Person overboard": "Person Overboard",
    "Pollution": "General Pollutant Leakage",
}
# Each of these covers two kinds, of which one is far the commoner.
_NEARLY_ALWAYS = {"Loss of control": "Machinery failure", "Accident to a person": "Occupational accident"}


def scenario_named(vocabulary: Vocabulary, text: str) -> str | None:
    """The scenario that goes by this name, or that this kind of event starts: "Fire" is Vessel Fire."""
    if entry := vocabulary.scenario(text):
        return entry.name
    kinds = vocabulary.attribute("accident", EVENT_KIND)
    kind = kinds.term(text) if kinds else None
    return SCENARIO_OF_KIND.get(_NEARLY_ALWAYS.get(kind.name, kind.name)) if kind else None


def listed(text: str) -> list[str]:
    return [name for part in re.split(r"[,;|，；、\n]", text) if (name := part.strip())]


def scenario_names(vocabulary: Vocabulary, text: str) -> list[str]:
    """A list of scenarios, under the vocabulary's names where it has them."""
    return [scenario_named(vocabulary, name) or name for name in listed(text)]


def chains_in(vocabulary: Vocabulary, text: str) -> list[list[str]]:
    """Each chain in a list. A scenario alone is a chain of one.

    >>> from casegraph.graph.vocabulary import builtin_vocabulary
    >>> chains_in(builtin_vocabulary(), "Grounding => flooding; Fire")
    [['Grounding', 'Hull Flooding'], ['Vessel Fire']]
    """
    steps = (re.split(r"[-=]{0,3}>|→|⇒", chain) for chain in listed(text))
    return list(
        filter(None, ([name for step in chain for name in scenario_names(vocabulary, step)] for chain in steps))
    )
