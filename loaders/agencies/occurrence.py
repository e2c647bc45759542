"""What happened in one row: the coded first event, what the narrative adds, and what nobody recorded."""

import re
from collections.abc import Iterable
from typing import Any

from casegraph.graph.model.assembling import assemble, implied_by
from casegraph.graph.model.case import ALL_OTHERS, CaseObject, Scenario, merge_objects
from casegraph.graph.model.severity import LEAKAGE_SCENARIOS
from casegraph.graph.model.statements import Harm, Stance, Statement, Toll, said
from casegraph.graph.model.values import LONGEST_TEXT, Value
from casegraph.graph.vocabulary import builtin_vocabulary
from casegraph.graph.vocabulary.chains import EVENT_KIND
from casegraph.loaders.agencies.events import coded_events
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.parsing.terms import match_term, texts
from casegraph.loaders.reports import Narrative, read_narrative

_FIRST_EVENT = "hazard/Initial event"
# Every case has these, however little is known of them, so that their presence says nothing about the outcome.
_ALWAYS = (_FIRST_EVENT, "vulnerable/Vessel", "vulnerable/Crew", "environment/Environment")
_KNOWN_AT_FIRST = (*_ALWAYS, "vulnerable/Cargo")
_ENDINGS = ("Hull Flooding", "Listing", "Vessel Capsizing")
_ENGLISH_OR_CHINESE = re.compile(r"\b(?:the|was|were|and|of|with|had|while|whilst)\b|[一-鿿]", re.IGNORECASE)


class Occurrence:
    """Starts from the event and the narrative; the loader then overrules it with the row's other coded columns."""

    def __init__(self, event: str, text: str, options: ReadOptions) -> None:
        self._options = options
        self._narrative = read_narrative(text, options) if text else Narrative()
        self._told = [s.scenario for s in self._narrative.statements if s.stance == "stated"]
        # A narrative that is missing, or in another language, cannot rule anything out by its silence.
        self._silence_counts = bool(self._told or _ENGLISH_OR_CHINESE.search(text))

        kind, self._coded, undecided = coded_events(event, self._told, options.vocabulary)
        self.facts: dict[str, Value | None] = {EVENT_KIND: kind}
        """Coded values by attribute, which overrule the narrative's."""
        self.untrue: set[str] = set()
        """Attributes for which the narrative's value contradicts a coded column."""
        self.assumed = said("unknown", *undecided)
        """What holds unless the narrative says otherwise."""
        self.overruling: list[Statement] = []

    def _statements(self) -> list[Statement]:
        first = said("stated", *self._coded)
        # The narrative may grade the coded pollution, but it cannot deny the coded event.
        told = [s for s in self._narrative.statements if s.stance == "stated" or s.scenario not in self._coded]
        return self.assumed + first + told + self.overruling

    def has(self, scenario: str) -> bool:
        return next((s.stance == "stated" for s in reversed(self._statements()) if s.scenario == scenario), False)

    def told_tolls(self, *harms: Harm) -> list[Toll]:
        return [toll for toll in self._narrative.tolls if toll.harm in harms and toll.count != 0]

    def told_texts(self, attribute: str) -> list[str]:
        return [text for member in self._narrative.objects for text in texts(member.attributes.get(attribute))]

    def term(self, attribute: str, text: str) -> str | None:
        known = self._options.vocabulary.attribute("accident", attribute)
        return match_term(known, text) if known and text else None

    def set_term(self, attribute: str, text: str) -> None:
        """The vocabulary's term for a coded text, or else the text as written."""
        self.facts[attribute] = self.term(attribute, text) or text[:LONGEST_TEXT] or None

    def rule_out(self, *scenarios: str) -> None:
        """Overrules the narrative, but not the coded event."""
        self.overruling += said("denied", *(name for name in scenarios if name not in self._coded))

    def add_tolls(self, tolls: Iterable[Toll], otherwise: Stance = "denied") -> None:
        self.overruling += implied_by(tolls, self._options.thresholds, otherwise)

    def add_leakage(self) -> None:
        """Only a quantity can say whether a leakage was major, and only a narrative gives one."""
        self.add_tolls(self.told_tolls("spilt") or [Toll("spilt")], "absent")

    def fields(self) -> dict[str, Any]:
        """The case's objects, scenarios and response."""
        members = self._all_objects()
        acts_on = {_FIRST_EVENT: ["vulnerable/Vessel", "vulnerable/Crew"]}
        shared = [_acting(m, acts_on.get(m.reference, [])) for m in members if m.reference in _KNOWN_AT_FIRST]
        assembled, ruled_out, unrecorded = assemble(self._statements())
        leads_to = _linked(assembled) if self._coded or self._told else {}
        scenarios: list[Scenario] = []
        for told in assembled:
            own = {member.reference: self._believed(member) for member in told.objects}
            for member in (member for member in members if member.reference not in _KNOWN_AT_FIRST):
                if told.type in LEAKAGE_SCENARIOS if member.reference == "hazard/Pollutant" else not scenarios:
                    own.setdefault(member.reference, member)
            here = {member.reference for member in shared} | own.keys()
            objects = [_acting(m, [other for other in m.acts_on if other in here]) for m in own.values()]
            scenarios.append(told.model_copy(update={"objects": objects, "leads_to": leads_to.get(told.type, [])}))
        return {
            "objects": shared,
            "scenarios": scenarios,
            "ruled_out": ruled_out,
            "unrecorded": unrecorded if self._silence_counts and scenarios else [ALL_OTHERS],
            "response": self._narrative.response,
            "during": self._narrative.during,
            "evidence": self._narrative.evidence,
        }

    def _all_objects(self) -> list[CaseObject]:
        coded: dict[str, dict[str, Value]] = {reference: {} for reference in _ALWAYS}
        for name, value in self.facts.items():
            if value is not None and (known := builtin_vocabulary().attribute("accident", name)) and known.object:
                coded.setdefault(known.object, {})[name] = value
        members = [CaseObject(role=r.split("/")[0], name=r.split("/")[1], attributes=a) for r, a in coded.items()]
        return merge_objects([*members, *map(self._believed, self._narrative.objects)])

    def _believed(self, told: CaseObject) -> CaseObject:
        """Without what the coded columns overrule."""
        kept = [name for name in told.attributes if name not in self.untrue and self.facts.get(name) is None]
        parts = {"attributes": told.attributes, "evidence": told.evidence}
        return told.model_copy(update={part: {n: old[n] for n in kept if n in old} for part, old in parts.items()})


def _acting(member: CaseObject, acts_on: list[str]) -> CaseObject:
    return member.model_copy(update={"acts_on": acts_on})


def _linked(scenarios: list[Scenario]) -> dict[str, list[str]]:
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
