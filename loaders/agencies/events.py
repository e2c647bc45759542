"""From the text of a coded event to its kind and its scenarios."""

import re
from typing import NamedTuple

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
    later = [SCENARIO_OF_KIND.get(name) for name in terms_in(attribute, text) if name != "Occupational accident"]
    return CodedEvents(kind, list(dict.fromkeys([first or "Other", *filter(None, later)])), undecided)
