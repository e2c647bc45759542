"""What happened in one row: the coded first event, what the narrative adds, and what nobody recorded."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeAlias

from casegraph.graph.model.assembling import assemble, implied_by
from casegraph.graph.model.case import ALL_OTHERS, CaseObject
from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS
from casegraph.graph.model.statements import INITIAL_EVENT, OTHER_SHIP, Harm, Stance, Statement, Toll, said
from casegraph.graph.model.values import Value
from casegraph.graph.vocabulary import builtin_vocabulary
from casegraph.graph.vocabulary.chains import EVENT_KIND
from casegraph.loaders.agencies.events import coded_events, linked
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.parsing.terms import texts
from casegraph.loaders.reports.account import read_account
from casegraph.loaders.reports.causes import causes_in
from casegraph.loaders.reports.documents import text_lines
from casegraph.loaders.reports.narrative import Narrative, narrative_of, object_fields
from casegraph.loaders.reports.ships import Ships

_Fields: TypeAlias = dict[str, Any]
"""Of an object. It is checked once, with its case."""

# Every case has these, however little is known of them, so that their presence says nothing about the outcome.
_ALWAYS = (INITIAL_EVENT, "vulnerable/Vessel", "vulnerable/Crew", "environment/Environment")
_KNOWN_AT_FIRST = (*_ALWAYS, "vulnerable/Cargo")
_TO_A_PERSON = ("Occupational Accident", "Person Overboard")
_ENGLISH_OR_CHINESE = re.compile(r"\b(?:the|was|were|and|of|with|had|while|whilst)\b|[一-鿿]", re.IGNORECASE)


@lru_cache(maxsize=20_000)
def narrative_in(text: str, options: ReadOptions) -> tuple[Narrative, dict[str, Any]]:
    """What happened, and why. Each text is read once, though the MAIB repeats it in three tables."""
    if not text:
        return Narrative(), {}
    account = read_account(text_lines(text), options)
    return replace(narrative_of(account), ships=Ships()), causes_in(account)  # Its ships would keep every sentence.


def told_fields(narrative: Narrative, causes: dict[str, Any], ruled_out: Collection[str]) -> dict[str, Any]:
    """The fields that only prose gives, and the quotations for them and for what it rules out."""
    fields = {"response": narrative.response, "during": narrative.during}
    evidence = narrative.evidence | {name: quote for name, quote in narrative.denials.items() if name in ruled_out}
    return fields | causes | {"evidence": evidence}


class Occurrence:
    """Starts from the event and the narrative; the loader then overrules it with the row's other coded columns."""

    def __init__(self, event: str, text: str, options: ReadOptions) -> None:
        self._options = options
        self._narrative, self._causes = narrative_in(text, options)
        self._told = [s.scenario for s in self._narrative.statements if s.stance == "stated"]
        # A narrative that is missing, or in another language, cannot rule anything out by its silence.
        self._silence_counts = bool(self._told or _ENGLISH_OR_CHINESE.search(text))

        kind, self._coded, undecided = coded_events(event, self._told, options.vocabulary)
        self.facts: dict[str, Value | None] = {EVENT_KIND: kind}
        """Coded values by attribute, which overrule the narrative's."""
        self.other_ship: dict[str, Value | None] = {}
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

    def add_date(self, date: str | None) -> None:
        month, hour = (date or "")[5:7], (date or "")[11:13]
        self.facts |= {"Month": int(month) if month else None, "Hour": int(hour) if hour else None}

    def rule_out(self, *scenarios: str) -> None:
        """Overrules the narrative, but not the coded event."""
        self.overruling += said("denied", *(name for name in scenarios if name not in self._coded))

    def add_tolls(self, tolls: Iterable[Toll], otherwise: Stance = "denied") -> None:
        self.overruling += implied_by(tolls, self._options.thresholds, otherwise)

    def apply_severity(self, severity: str) -> None:
        """The IMO's classes, which the MAIB uses too. Very serious is a total loss, a death or severe pollution."""
        severity, sank = severity.casefold(), self.has("Vessel Capsizing")
        if severity.startswith("very serious"):
            if not self.has("Total Loss") and self._coded and {*self._coded} <= {*_TO_A_PERSON} and not self._has_toll:
                self.add_tolls(self.told_tolls("dead", "missing") or [Toll("dead or missing")], "absent")
        elif severity.startswith(("serious", "less serious", "marine casualty", "marine incident")) and not sank:
            self.assumed += said("denied", "Total Loss")

    @property
    def _has_toll(self) -> bool:
        return any(statement.scenario in CASUALTY_SCENARIOS for statement in self.overruling)

    def add_leakage(self) -> None:
        """Only a quantity can say whether a leakage was major, and only a narrative gives one."""
        self.add_tolls(self.told_tolls("spilt") or [Toll("spilt")], "absent")

    def fields(self) -> dict[str, Any]:
        """The case's objects, scenarios and response."""
        members = self._all_objects()
        shared = {reference: member for reference, member in members.items() if reference in _KNOWN_AT_FIRST}
        for reference, member in shared.items():
            member["acts_on"] = ["vulnerable/Vessel", "vulnerable/Crew"] if reference == INITIAL_EVENT else []
        assembled, ruled_out, unrecorded = assemble(self._statements())
        leads_to = linked(assembled) if self._coded or self._told else {}
        scenarios: list[dict[str, Any]] = []
        for told in assembled:
            own = {member.reference: self._believed(member) for member in told.objects}
            for reference in (reference for reference in members if reference not in shared):
                if told.type in LEAKAGE_SCENARIOS if reference == "hazard/Pollutant" else not scenarios:
                    own[reference] = _merged(own.get(reference), members[reference])
            objects = [m | {"acts_on": [r for r in m["acts_on"] if r in shared or r in own]} for m in own.values()]
            links = leads_to.get(told.type, [])
            scenarios.append({"type": told.type, "evidence": told.evidence, "objects": objects, "leads_to": links})
        return {
            "objects": list(shared.values()),
            "scenarios": scenarios,
            "ruled_out": ruled_out,
            "unrecorded": unrecorded if self._silence_counts and scenarios else [ALL_OTHERS],
        } | told_fields(self._narrative, self._causes, ruled_out)

    def _all_objects(self) -> dict[str, _Fields]:
        coded: dict[str, dict[str, Value]] = {reference: {} for reference in _ALWAYS}
        for name, value in self.facts.items():
            if value is not None and (known := builtin_vocabulary().attribute("accident", name)) and known.object:
                coded.setdefault(known.object, {})[name] = value
        if other_ship := {name: value for name, value in self.other_ship.items() if value is not None}:
            coded[OTHER_SHIP] = other_ship
        members = {reference: object_fields(reference, attributes, {}, []) for reference, attributes in coded.items()}
        for told in self._narrative.objects:
            members[told.reference] = _merged(members.get(told.reference), self._believed(told))
        return members

    def _believed(self, told: CaseObject) -> _Fields:
        """Without what the coded columns overrule."""
        coded = self.other_ship if told.reference == OTHER_SHIP and self.other_ship else self.facts
        kept = {n: value for n, value in told.attributes.items() if coded.get(n) is None and n not in self.untrue}
        evidence = {name: quotation for name, quotation in told.evidence.items() if name in kept}
        return object_fields(told.reference, kept, evidence, told.acts_on)


def _merged(earlier: _Fields | None, later: _Fields) -> _Fields:
    if not earlier:
        return later
    both = {part: earlier[part] | later[part] for part in ("attributes", "evidence")}
    return later | both | {"acts_on": earlier["acts_on"] + later["acts_on"]}
