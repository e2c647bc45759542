"""From the text of a coded event to its kind and its scenarios."""

import re
from typing import NamedTuple

from casegraph.graph.model.case import Scenario
from casegraph.graph.model.values import LONGEST_TEXT
from casegraph.graph.vocabulary import Vocabulary
from casegraph.graph.vocabulary.chains import EVENT_KIND, SCENARIO_OF_KIND
from casegraph.loaders.parsing.terms import match_term, terms_in

DISAPPEARANCE = "Disappearance"

# One code for two things. Where the narrative does not say which, the first stands: the milder, or far the commoner.
_EITHER = {
    "Fire or explosion": ("Fire", "Explosion"),
    "Flooding or foundering": ("Flooding", "Foundering"),
    "Capsizing or listing": ("Listing", "Capsizing"),
    "Loss of control": ("Machinery failure", "Pollution"),
    "Accident to a person": ("Occupational accident", "Person overboard"),
}
# Here the second is where the first may end, so a kind narrowed by the narrative would give the outcome away.
_STAGES = ("Flooding or foundering", "Capsizing or listing")
_ENDINGS = ("Hull Flooding", "Listing", "Vessel Capsizing")
_SAYS_NOTHING = re.compile(r"\W*(others?|(marine )?(accident|incident|casualty)( not named.*)?|.*unknown)?\W*", re.I)


class CodedEvents(NamedTuple):
    kind: str | None
    scenarios: list[str]
    undecided: list[str]
    """Scenarios that the code may or may not mean."""


def coded_events(text: str, told: list[str], vocabulary: Vocabulary) -> CodedEvents:
    """`told` holds the narrative's scenarios, in order."""
    attribute = vocabulary.attribute("accident", EVENT_KIND)
    kind = attribute and match_term(attribute, text)
    if not attribute or not kind:
        written = None if _SAYS_NOTHING.fullmatch(text[:200]) else text[:LONGEST_TEXT]
        # Free text here often tells the outcome too, so the narrative's first event is the better kind.
        return CodedEvents(None if told else written, ["Other"] if text and not told else [], [])

    if kind == DISAPPEARANCE:  # Of a ship or of a person: only the rest of the row can say.
        return CodedEvents(kind, [], [])
    first, undecided = SCENARIO_OF_KIND.get(kind), []
    if choices := {SCENARIO_OF_KIND[choice]: choice for choice in _EITHER.get(kind, ())}:
        first = next((scenario for scenario in told if scenario in choices), None)
        if first is None:
            first, rarer = choices
            undecided = [rarer] if kind in _STAGES or kind == "Fire or explosion" else []
        elif kind not in _STAGES:
            kind = choices[first]
    # In "Sinking and loss of life" the last words give an outcome, not an accident at work.
    later = [s for name in terms_in(attribute, text) if (s := SCENARIO_OF_KIND.get(name)) != "Occupational Accident"]
    return CodedEvents(kind, list(dict.fromkeys([first or "Other", *filter(None, later)])), undecided)


def narrower_event(first: str, second: str, vocabulary: Vocabulary) -> str:
    """Of a code's two levels, the second where it narrows the first, as "Foundering" does and "Drift" does not."""
    kinds = vocabulary.attribute("accident", EVENT_KIND)
    if not kinds or not (narrow := match_term(kinds, second)):
        return first
    return second if match_term(kinds, first) in (None, "Loss of control", *kinds.lineage(narrow)) else first


def linked(scenarios: list[Scenario]) -> dict[str, list[str]]:
    """The narrative's own links. What it leaves unlinked follows from the first event."""
    leads_to: dict[str, list[str]] = {}
    for scenario in scenarios:
        first = scenarios[0].type
        # Agencies code a sinking as the first event, and pass over an engine's failure. Otherwise the code wins.
        may_precede = first in _ENDINGS or scenario.type == "Machinery Failure"
        leads_to[scenario.type] = [later for later in scenario.leads_to if may_precede or later != first]

    def reaches(start: str, end: str) -> bool:
        seen = [start]
        for name in seen:
            seen += [later for later in leads_to[name] if later not in seen]
        return end in seen

    for name in leads_to:
        cause = "Vessel Capsizing" if name == "Total Loss" and "Vessel Capsizing" in leads_to else first
        if not any(name in later for later in leads_to.values()) and not reaches(name, cause):
            leads_to[cause].append(name)
    return leads_to


def is_total_loss(fate: str) -> bool | None:
    """Whether a ship's fate, in a few words, is her loss. `None` if it does not say.

    >>> [is_total_loss(fate) for fate in ("Vessel lost", "No vessel loss", "Minor damage", "Crew treated")]
    [True, False, False, None]
    """
    fate = fate[:200].casefold()
    if re.search(r"\bno(t| vessel| ship| total)? los[st]|not a total", fate):
        return False
    if re.search(r"total loss|(vessel|ship|boat) (loss|lost)|loss of (the )?(ship|vessel)|destroyed|全损", fate):
        return True
    return False if re.match(r"(no|minor|slight|material|vessel|ship) damage|undamaged|fit to", fate) else None
