"""What happened in one row: the coded first event, what the narrative adds, and what nobody recorded."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from casegraph.graph.model.case import ALL_OTHERS, CaseObject, Quotation, Scenario
from casegraph.graph.model.severity import LEAKAGE_SCENARIOS
from casegraph.graph.model.values import LONGEST_TEXT, Value, midpoint
from casegraph.graph.vocabulary import builtin_vocabulary
from casegraph.loaders.agencies.events import EVENT_KIND, coded_events
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.parsing.terms import match_term, texts
from casegraph.loaders.reports import Narrative, read_narrative

_FIRST_EVENT = "hazard/Initial event"
# Every case has these, however little is known of them, so that their presence says nothing about the outcome.
_ALWAYS = (_FIRST_EVENT, "vulnerable/Vessel", "vulnerable/Crew", "environment/Environment")
_KNOWN_AT_FIRST = (*_ALWAYS, "vulnerable/Cargo")
_ENDINGS = ("Hull Flooding", "Listing", "Vessel Capsizing")
_ENGLISH_OR_CHINESE = re.compile(r"\b(?:the|was|were|and|of|with|had|while|whilst)\b|[一-鿿]", re.IGNORECASE)


class Account:
    """Starts from the event and the narrative; the loader then overrules it with the row's other coded columns."""

    def __init__(self, event: str, text: str, options: ReadOptions) -> None:
        self._vocabulary = options.vocabulary
        self._narrative = read_narrative(text, options) if text else Narrative()
        self._told = {scenario.type: scenario for scenario in self._narrative.scenarios}
        # A narrative that is missing, or in another language, cannot rule anything out by its silence.
        self._silence_counts = bool(self._told or _ENGLISH_OR_CHINESE.search(text))
        self._objects = {member.reference: member for member in self._narrative.objects}

        kind, self._coded, undecided = coded_events(event, list(self._told), options.vocabulary)
        self.facts: dict[str, Value | None] = {EVENT_KIND: kind}
        """Coded values by attribute, which overrule the narrative's."""
        self.untrue: set[str] = set()
        """Attributes for which the narrative's value contradicts a coded column."""
        self._present = dict.fromkeys([*self._coded, *self._told])
        self._absent = dict.fromkeys(self._narrative.ruled_out)
        self._unrecorded = dict.fromkeys(undecided + self._narrative.unsized)

    def has(self, scenario: str) -> bool:
        return scenario in self._present

    def told_number(self, attribute: str) -> float:
        """What the narrative gives for a count, or 0."""
        return midpoint(self._told_value(attribute) or 0) or 0

    def told_texts(self, attribute: str) -> list[str]:
        return texts(self._told_value(attribute))

    def term(self, attribute: str, text: str) -> str | None:
        known = self._vocabulary.attribute("accident", attribute)
        return match_term(known, text) if known and text else None

    def set_term(self, attribute: str, text: str) -> None:
        """The vocabulary's term for a coded text, or else the text as written."""
        self.facts[attribute] = self.term(attribute, text) or text[:LONGEST_TEXT] or None

    def add(self, scenario: str) -> None:
        self._present[scenario] = None

    def rule_out(self, *scenarios: str) -> None:
        """Overrules the narrative, but not the coded event."""
        self._present = {name: None for name in self._present if name in self._coded or name not in scenarios}
        self._absent |= dict.fromkeys(scenarios)

    def rule_out_unless_told(self, *scenarios: str) -> None:
        self._absent |= dict.fromkeys(scenarios)

    def leave_unrecorded(self, *scenarios: str) -> None:
        """For scenarios that the row does not settle, unless its narrative does."""
        self._unrecorded |= dict.fromkeys(scenarios)

    def choose(self, scenario: str, among: Iterable[str]) -> None:
        """One degree of casualties or leakage, in place of whichever the narrative gave."""
        for other in set(among) - {scenario}:
            if told := self._told.pop(other, None):
                self._told.setdefault(scenario, told.model_copy(update={"type": scenario}))
            self._present.pop(other, None)
        self.add(scenario)

    def add_leakage(self) -> None:
        """Only a quantity can say whether a leakage was major, and only a narrative gives one."""
        general, major = LEAKAGE_SCENARIOS
        self.choose(major if self.has(major) else general, LEAKAGE_SCENARIOS)
        if not self.told_number("Spill quantity"):
            self._absent.pop(major, None)
            self.leave_unrecorded(major)

    def fields(self) -> dict[str, Any]:
        """The case's objects, scenarios and response."""
        shared, later = self._split_objects()
        ruled_out = [name for name in self._absent if not self.has(name)]
        unrecorded = [name for name in self._unrecorded if not self.has(name) and name not in self._absent]
        return {
            "objects": shared,
            "scenarios": self._scenarios(shared, later),
            "ruled_out": ruled_out,
            "unrecorded": unrecorded if self._silence_counts and self._present else [ALL_OTHERS],
            "response": self._narrative.response,
            "during": self._narrative.during,
            "evidence": self._narrative.evidence,
        }

    def _told_value(self, attribute: str) -> Value | None:
        members = [*self._objects.values(), *(member for told in self._told.values() for member in told.objects)]
        return next((member.attributes[attribute] for member in members if attribute in member.attributes), None)

    def _split_objects(self) -> tuple[list[CaseObject], list[CaseObject]]:
        """Those known from the first report on, and those that only the course of the accident brought in."""
        coded: dict[str, dict[str, Value]] = {reference: {} for reference in _ALWAYS}
        for name, value in self.facts.items():
            if value is not None and (known := builtin_vocabulary().attribute("accident", name)) and known.object:
                coded.setdefault(known.object, {})[name] = value
        shared, later = [], []
        for reference in coded | self._objects:
            member = self._object(reference, self._objects.get(reference), coded.get(reference, {}))
            if reference in _KNOWN_AT_FIRST:
                acts_on = ["vulnerable/Vessel", "vulnerable/Crew"] if reference == _FIRST_EVENT else []
                shared.append(member.model_copy(update={"acts_on": acts_on}))
            else:
                later.append(member)
        return shared, later

    def _object(self, reference: str, told: CaseObject | None, coded: Mapping[str, Value]) -> CaseObject:
        role, _, name = reference.partition("/")
        overruled = self.untrue | {name for name, value in self.facts.items() if value is not None}
        attributes = {n: value for n, value in (told.attributes if told else {}).items() if n not in overruled}
        evidence: dict[str, Quotation] = {n: e for n, e in (told.evidence if told else {}).items() if n in attributes}
        fields = {"attributes": {**coded, **attributes}, "evidence": evidence, "acts_on": told.acts_on if told else []}
        return CaseObject.model_validate({"role": role, "name": name, **fields})

    def _scenarios(self, shared: list[CaseObject], later: list[CaseObject]) -> list[Scenario]:
        scenarios: list[Scenario] = []
        leads_to = self._order()
        for name in self._present:
            told = self._told.get(name) or Scenario(type=name)
            own = {member.reference: self._object(member.reference, member, {}) for member in told.objects}
            for member in later:
                is_spill = member.reference == "hazard/Pollutant"
                if name in LEAKAGE_SCENARIOS if is_spill else not scenarios:
                    own.setdefault(member.reference, member)
            here = {member.reference for member in shared} | own.keys()
            objects = [m.model_copy(update={"acts_on": [r for r in m.acts_on if r in here]}) for m in own.values()]
            scenarios.append(told.model_copy(update={"objects": objects, "leads_to": leads_to[name]}))
        return scenarios

    def _order(self) -> dict[str, list[str]]:
        """The narrative's own links. What it leaves unlinked follows from the first event."""
        first = next((name for name in [*self._coded, *self._told] if self.has(name)), None)
        leads_to: dict[str, list[str]] = {name: [] for name in self._present}
        for name in filter(self.has, self._told):
            # Agencies code a sinking as the first event, and pass over an engine's failure. Otherwise the code wins.
            may_precede = first in _ENDINGS or name == "Machinery Failure"
            leads_to[name] = [s for s in self._told[name].leads_to if self.has(s) and (may_precede or s != first)]

        def reaches(start: str, end: str) -> bool:
            seen = [start]
            for name in seen:
                seen += [later for later in leads_to[name] if later not in seen]
            return end in seen

        for name in self._present if first else ():
            cause = "Vessel Capsizing" if name == "Total Loss" and self.has("Vessel Capsizing") else first
            if cause and not any(name in later for later in leads_to.values()) and not reaches(name, cause):
                leads_to[cause].append(name)
        return leads_to
