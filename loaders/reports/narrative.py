"""What a text says happened, as scenarios and objects."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from casegraph.graph.model.assembling import Assembled, assemble, implied_by
from casegraph.graph.model.case import CaseObject, Quotation, Scenario
from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS, MISSING
from casegraph.graph.model.statements import INITIAL_EVENT, OTHER_SHIP, Statement, Toll
from casegraph.graph.model.values import Value, midpoint
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.reports.account import Account, read_account
from casegraph.loaders.reports.documents import text_lines
from casegraph.loaders.reports.events import Happening, events_in
from casegraph.loaders.reports.facts import Particular, facts_in, ship_facts_in
from casegraph.loaders.reports.harm import PEOPLE, Losses, harm_in
from casegraph.loaders.reports.lexicon_tables import Event
from casegraph.loaders.reports.particulars import identity_of, storm_in
from casegraph.loaders.reports.passages import Passage
from casegraph.loaders.reports.responses import response_in
from casegraph.loaders.reports.ships import Ships, ships_in

_CREW, _ENVIRONMENT = "vulnerable/Crew", "environment/Environment"
_AS_EVENTS = {
    MISSING: Event(scenario=MISSING, acts_on=_CREW),
    **{name: Event(scenario=name, kind="Accident to a person", acts_on=_CREW) for name in CASUALTY_SCENARIOS},
    **{n: Event(scenario=n, kind="Pollution", hazard="Pollutant", acts_on=_ENVIRONMENT) for n in LEAKAGE_SCENARIOS},
}


@dataclass(frozen=True)
class Narrative:
    statements: list[Statement] = field(default_factory=list)
    """What the text denies; then what happened, in order and linked; then the grades of harm that it leaves open."""
    tolls: list[Toll] = field(default_factory=list)
    """The harm that it tells of, which is among the statements already."""
    objects: list[CaseObject] = field(default_factory=list)
    """Facts that hold for the whole accident. Their `acts_on`, and the scenarios' own, point into this list."""
    response: str | None = None
    during: str | None = None
    evidence: dict[str, Quotation] = field(default_factory=dict)
    """For `response` and `during`."""
    ships: Ships = field(default_factory=Ships)

    @cached_property
    def _assembled(self) -> Assembled:
        return assemble(self.statements)

    @property
    def scenarios(self) -> list[Scenario]:
        return self._assembled.scenarios

    @property
    def ruled_out(self) -> list[str]:
        return self._assembled.ruled_out

    @property
    def denials(self) -> dict[str, Quotation]:
        """The words that deny each scenario that is ruled out."""
        last = {statement.scenario: statement for statement in self.statements}
        return {name: said.evidence for name, said in last.items() if said.evidence and said.stance == "denied"}

    @property
    def unsized(self) -> list[str]:
        """Major scenarios that the text leaves open, as it tells of deaths or a spill without a figure."""
        return self._assembled.unrecorded


def read_narrative(text: str, options: ReadOptions) -> Narrative:
    """What a paragraph of prose says happened.

    >>> [s.type for s in read_narrative("The tug sank after a collision.", ReadOptions()).scenarios]
    ['Vessel Collision', 'Vessel Capsizing']
    """
    return narrative_of(read_account(text_lines(text), options))


def narrative_of(account: Account, more_facts: dict[str, Particular] | None = None) -> Narrative:
    ships = ships_in(account)
    harm = harm_in(account)
    events, denied = events_in(account, anyone_harmed=bool(harm.count(*PEOPLE)))
    if account.lexicon.first_report and not any(happening.event.scenario for happening in events):
        events += _accident_at_work(account, harm)
    facts = facts_in(account, harm, lambda sentence, mention: ships.owner(sentence, mention) is ships.subject)
    facts |= identity_of(ships.subject, ships, account) | (more_facts or {})
    tolls = harm.tolls(midpoint(facts["Spill quantity"].value) if "Spill quantity" in facts else None)
    implied = implied_by(tolls, account.options.thresholds)
    consequences = _consequences(harm, implied)
    happenings = events + consequences
    if first := next((happening for happening in happenings if happening.event.kind), None):
        facts["Event kind"] = Particular(first.event.kind or "", first.passage)

    by_object: dict[str, dict[str, Particular]] = {}
    for name, fact in facts.items():
        attribute = account.options.vocabulary.attribute("accident", name)
        if attribute and attribute.object:
            by_object.setdefault(attribute.object, {})[attribute.name] = fact
    if other := ships.other:
        own_facts = ship_facts_in(account, lambda sentence, mention: ships.owner(sentence, mention) is other)
        by_object[OTHER_SHIP] = identity_of(other, ships, account) | own_facts
    # A hazard belongs to its scenario, and without the scenario its attributes describe nothing.
    hazards = {event.hazard for event in account.lexicon.tables.event.values()} | {"Pollutant"}
    own = {hazard: by_object.pop(f"hazard/{hazard}", {}) for hazard in hazards}

    acts_on = account.lexicon.tables.acts_on | ({INITIAL_EVENT: first.event.acts_on} if first else {})
    for happening in happenings:
        by_object.setdefault(happening.event.acts_on, {})
    objects = [
        _object(reference, attributes, acts_on.get(reference) if acts_on.get(reference) in by_object else None)
        for reference, attributes in by_object.items()
    ]
    leads_to = _links([happening for happening in events if happening.event.scenario], consequences)
    stated = [
        Statement(
            event.scenario,
            leads_to=leads_to.get(event.scenario, []),
            objects=[_object(f"hazard/{event.hazard}", own[event.hazard], event.acts_on)] if event.hazard else [],
            evidence=passage.evidence,
        )
        for event, passage in happenings
        if event.scenario
    ]
    denials = [Statement(name, "denied", evidence=p.evidence) for name, p in (denied | _denied_harm(harm)).items()]
    response, storm = response_in(account), storm_in(account, unless_over=True)
    described = {"response": response, "during": storm.passage.evidence if storm else None}
    return Narrative(
        denials + stated + [statement for statement in implied if statement.stance == "unknown"],
        tolls,
        objects,
        response.quote if response else None,
        str(storm.value) if storm else None,
        {name: quotation for name, quotation in described.items() if quotation},
        ships,
    )


def _consequences(harm: Losses, statements: list[Statement]) -> list[Happening]:
    """The harm that was done, as events, each with the passage that tells of it."""
    passages = {toll.passage.evidence.quote: toll.passage for toll in harm.stated.values()}
    return [
        Happening(_AS_EVENTS[statement.scenario], passages[statement.evidence.quote])
        for statement in statements
        if statement.evidence
    ]


def _denied_harm(harm: Losses) -> dict[str, Passage]:
    meanings: dict[str, Sequence[str]] = {"leakage": LEAKAGE_SCENARIOS, "missing": [MISSING]}
    if not harm.count(*PEOPLE):
        meanings["injured"] = CASUALTY_SCENARIOS
    return {
        name: harm.denied[kind].passage for kind, names in meanings.items() if kind in harm.denied for name in names
    }


def _accident_at_work(account: Account, harm: Losses) -> list[Happening]:
    """Where someone is hurt and nothing has befallen the ship, that is what it was, however it is worded."""
    hurt = [harm.stated[kind].passage for kind in ("dead", "seriously injured", "injured") if kind in harm.stated]
    if not hurt or "missing" in harm.stated or any(sentence.markers("not_at_work") for sentence in account.told):
        return []
    return [Happening(account.lexicon.tables.event["accident at work"], hurt[0])]


def _links(events: list[Happening], consequences: list[Happening]) -> dict[str, list[str]]:
    """Each follows from the last event told before it. Abandoning ship and harm are only ever effects."""
    links: dict[str, list[str]] = {}
    causes: list[Happening] = []
    for happening in events:
        if causes:
            # A ship is abandoned before she sinks, though a summary often tells of the sinking first.
            afloat = [cause for cause in causes if cause.event.kind != "Foundering"]
            cause = (afloat if afloat and happening.event.outcome == "Abandon Ship" else causes)[-1]
            links.setdefault(cause.event.outcome, []).append(happening.event.outcome)
        if happening.event.kind:
            causes.append(happening)
    for consequence in consequences if causes else []:
        before = [cause for cause in causes if cause.passage.number <= consequence.passage.number]
        links.setdefault((before or causes[:1])[-1].event.outcome, []).append(consequence.event.outcome)
    return links


def _object(reference: str, facts: dict[str, Particular], acts_on: str | None) -> CaseObject:
    attributes = {attribute: fact.value for attribute, fact in facts.items()}
    evidence = {attribute: fact.passage.evidence for attribute, fact in facts.items()}
    return CaseObject.model_validate(object_fields(reference, attributes, evidence, [acts_on] if acts_on else []))


def object_fields(
    reference: str, attributes: dict[str, Value], evidence: dict[str, Quotation], acts_on: list[str]
) -> dict[str, Any]:
    role, _, name = reference.partition("/")
    return {"role": role, "name": name, "attributes": attributes, "evidence": evidence, "acts_on": acts_on}


def without(told: CaseObject, attributes: Collection[str]) -> CaseObject:
    kept = {name: value for name, value in told.attributes.items() if name not in attributes}
    return told.model_copy(
        update={"attributes": kept, "evidence": {n: q for n, q in told.evidence.items() if n in kept}}
    )
