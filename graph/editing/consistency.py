"""A case agrees with itself: its scenarios with its tolls, its totals with their parts, its month with its date."""

from collections.abc import Collection, Sequence
from functools import reduce
from operator import getitem
from typing import Any, NamedTuple

from casegraph.graph.errors import InputError, Problem
from casegraph.graph.model.assembling import implied_by, revised
from casegraph.graph.model.case import ALL_OTHERS, Case
from casegraph.graph.model.facts import Fact, attribute_facts, checked
from casegraph.graph.model.limits import beyond, is_count, limits_of
from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS, MISSING, Thresholds
from casegraph.graph.model.statements import TOLL_ATTRIBUTES, Harm, Statement, Toll, tolls_of
from casegraph.graph.model.values import Distribution, Value, format_value, midpoint, numbers_in
from casegraph.graph.settings import Settings
from casegraph.graph.tracks.derived import with_derived
from casegraph.graph.vocabulary import AttributeType, Vocabulary

TYPE_WORDS = {"number": "a number", "text": "a text", "grade": "a grade", "boolean": "yes or no"}
_DEAD, _MISSING, _LOST = "Number of deaths", "Number of missing", "Number of dead or missing"
_WEIGHT, _VOLUME = "Spill quantity", "Spill volume"
_DATE_PARTS = {"Month": slice(5, 7), "Hour": slice(11, 13)}


class _Family(NamedTuple):
    """Scenarios, the lesser first, and the tolls that decide between them."""

    scenarios: tuple[str, ...]
    harms: tuple[Harm, ...]

    def tolls(self, case: Case) -> list[Toll]:
        return sorted(toll for toll in tolls_of(m for _, m in case.all_objects()) if toll.harm in self.harms)

    def listed(self, case: Case) -> list[str]:
        return [name for name in self.scenarios if any(scenario.type == name for scenario in case.scenarios)]

    def states(self, case: Case) -> list[list[str]]:
        return [
            self.listed(case),
            *([n for n in self.scenarios if n in own] for own in (case.ruled_out, case.unrecorded)),
        ]

    def implied(self, tolls: Sequence[Toll], thresholds: Thresholds) -> list[Statement]:
        return [statement for statement in implied_by(tolls, thresholds) if statement.scenario in self.scenarios]


_CASUALTIES = _Family(CASUALTY_SCENARIOS, ("dead", "missing", "dead or missing", "seriously injured", "injured"))
_LEAKAGE = _Family(LEAKAGE_SCENARIOS, ("spilt",))
_FAMILIES = _CASUALTIES, _Family((MISSING,), ("missing",)), _LEAKAGE


class Contradiction(NamedTuple):
    facts: tuple[str, ...]
    """The names of the scenarios, attributes and fields that it is between."""
    message: str


def impossible(value: Value, entry: AttributeType) -> str | None:
    """Why an attribute cannot have a value, if it cannot.

    >>> deaths = AttributeType(name="Deaths", kind="typhoon", type="number", unit="person")
    >>> [impossible(value, deaths) for value in (2, -5, 2.5, True)]
    [None, 'below 0', 'not a whole number', 'not a number']
    """
    if entry.type and type_of(value) != ("text" if entry.type == "grade" else entry.type):
        # A scale may be put in words, as the cascade paper does.
        return None if entry.range and type_of(value) == "text" else f"not {TYPE_WORDS[entry.type]}"
    items = value.terms if isinstance(value, Distribution) else value if isinstance(value, list) else [value]
    if entry.type == "grade" and not all(entry.term(str(item)) for item in items):
        return f"not one of {', '.join(term.name for term in entry.terms)}"
    if is_count(entry.name, entry.unit) and any(number % 1 for number in numbers_in(value)):
        return "not a whole number"
    return beyond(value, limits_of(entry.name, entry.unit) or entry.range)


def type_of(value: Value) -> str:
    item = value[0] if isinstance(value, list) else value
    return "boolean" if isinstance(item, bool) else "text" if isinstance(item, str | Distribution) else "number"


def contradictions(case: Case, thresholds: Thresholds) -> list[Contradiction]:
    """Where a case cannot be right, whichever of two facts is at fault.

    >>> crew = {"role": "vulnerable", "name": "Crew", "attributes": {"Number of deaths": 45}}
    >>> contradictions(Case(id="1", kind="accident", objects=[crew]), Thresholds())[0].message
    'Number of deaths 45 means Major Personnel Casualties'
    """
    if case.kind == "typhoon":
        return []
    found = [wrong for family in _FAMILIES if (wrong := _against_tolls(case, family, thresholds))]
    found += [
        Contradiction((scenario.type,), f"{scenario.type} cannot lead to itself")
        for scenario in case.scenarios
        if scenario.type in scenario.leads_to
    ]
    figures = _figures(case)
    if figures.get(_LOST, parts := figures.get(_DEAD, 0) + figures.get(_MISSING, 0)) < parts:
        message = f"{_LOST} is {figures[_LOST]:g}, but the deaths and the missing come to {parts:g}"
        found.append(Contradiction((_LOST, _DEAD, _MISSING), message))
    for name in _DATE_PARTS.keys() & figures.keys():
        if (part := _date_part(case, name)) is not None and abs(part - figures[name]) >= 1:
            found.append(Contradiction((name, "date"), f"{name} is {figures[name]:g}, but the date is {case.date}"))
    return found


def agreed(
    before: Case, after: Case, vocabulary: Vocabulary, named: Collection[str] = (), afresh: bool = False
) -> Case:
    """A person's edit, with what follows from it. Raises `InputError` if it is impossible or contradicts the case.

    What they set stands: `named` holds the scenarios that they restated. A fault that the case had before is left be,
    unless its scenarios are being settled `afresh`.
    """
    thresholds = Settings.from_environment().thresholds
    known = [(fact.attribute, fact.value) for fact in attribute_facts(before)]
    wrong = [
        Contradiction((entry.name,), f"{format_value(fact.value)} is {reason}")
        for fact in attribute_facts(after)
        if (fact.attribute, fact.value) not in known
        and (entry := vocabulary.attribute(after.kind, str(fact.attribute)))
        and (reason := impossible(fact.value, entry))
    ]
    if not wrong:
        after = _restated(before, after)
        for family in _FAMILIES:
            is_set = family.states(before) != family.states(after) or not set(named).isdisjoint(family.scenarios)
            is_stale = afresh and _against_tolls(after, family, thresholds)
            if not is_set and (is_stale or family.tolls(before) != family.tolls(after)):
                after = _following(before, after, family, thresholds)
        old = [fault for fault in contradictions(before, thresholds) if set(named).isdisjoint(fault.facts)]
        wrong = [fault for fault in contradictions(after, thresholds) if fault not in old]
    if wrong:
        fields = (next((name for name in fault.facts if name in named), fault.facts[0]) for fault in wrong)
        raise InputError([Problem(w.message, "", f"case {after.id}", f) for w, f in zip(wrong, fields, strict=True)])
    return after


def mended(before: Case, other: Case, after: Case) -> Case:
    """A case that has taken facts from another. Where the two parts disagree, tolls and the date prevail."""
    thresholds = Settings.from_environment().thresholds
    after = _restated(before, after)
    old = contradictions(before, thresholds) + contradictions(other, thresholds)
    stale = [fault.facts[0] for fault in contradictions(after, thresholds) if fault not in old]
    figures = _figures(after)
    derived = {name: _date_part(after, name) for name in _DATE_PARTS}
    derived[_LOST] = round(figures.get(_DEAD, 0) + figures.get(_MISSING, 0))
    after = _with_values(after, {name: value for name, value in derived.items() if name in stale})
    for family in _FAMILIES:
        listed, tolls = family.listed(after), family.tolls(after)
        is_mixed = all((listed, tolls) != (family.listed(case), family.tolls(case)) for case in (before, other))
        if is_mixed and (listed != family.listed(before) or _against_tolls(after, family, thresholds)):
            after = _following(before, after, family, thresholds)
    return after


def _against_tolls(case: Case, family: _Family, thresholds: Thresholds) -> Contradiction | None:
    if not (tolls := family.tolls(case)):
        return None
    implied = next((s.scenario for s in family.implied(tolls, thresholds) if s.stance == "stated"), None)
    listed = family.listed(case)
    if implied in listed or not (implied or listed):
        return None
    if listed and implied != family.scenarios[-1] and family is not _LEAKAGE:
        # Worse than its figures, which injuries that nobody counted can explain. Nor need the missing stay missing.
        counted = {toll.harm for toll in tolls}
        all_counted = counted & {"dead", "dead or missing"} and ("injured" in counted or "seriously injured" in counted)
        hurt = sum(toll.count or 0 for toll in tolls if toll.harm == "injured")
        may_be_hurt = "injured" not in counted and listed == [family.scenarios[0]]
        may_be_grave = "seriously injured" not in counted and hurt >= thresholds.major_serious_injuries
        if not all_counted or may_be_hurt or may_be_grave:
            return None
    facts = [fact for fact in attribute_facts(case) if TOLL_ATTRIBUTES.get(str(fact.attribute)) in family.harms]
    figures = " with ".join(dict.fromkeys(f"{fact.attribute} {format_value(fact.value)}" for fact in facts))
    message = f"{figures} means {implied or 'no ' + listed[0]}" + (f", not {listed[0]}" if implied and listed else "")
    return Contradiction((*(listed or family.scenarios[::-1]), *family.scenarios), message)


def _following(before: Case, after: Case, family: _Family, thresholds: Thresholds) -> Case:
    """The scenarios as the tolls have them."""
    if not (tolls := family.tolls(after)):
        return after
    uncounted = family is _CASUALTIES and family.listed(before) and not any(t.count for t in family.tolls(before))
    if uncounted and all(toll.harm != "injured" for toll in tolls):
        tolls.append(Toll("casualties"))  # That nobody died does not undo injuries for which there is no figure.
    statements = family.implied(tolls, thresholds)
    if ALL_OTHERS in after.unrecorded:  # There, silence would leave them unknown.
        statements = [s._replace(stance="denied") if s.stance == "absent" else s for s in statements]
    return revised(after, statements)


def _restated(before: Case, after: Case) -> Case:
    """The values that restate a changed one follow it, unless they were changed too."""
    after = with_derived(after)
    old, new = _figures(before), _figures(after)
    changed = {name for name in {*old, *new} if old.get(name) != new.get(name)}
    derived: dict[str, Value | None] = {}
    for name in _DATE_PARTS if before.date != after.date else ():
        was, now = _date_part(before, name), _date_part(after, name)
        restated = was is not None and old.get(name) == was  # Otherwise it may be known from elsewhere.
        if restated or (now is not None and after.kind == "accident"):
            derived[name] = now
    if changed & {_DEAD, _MISSING} and _LOST in new and {_DEAD, _MISSING} & new.keys():
        was_sum, total = (figures.get(_DEAD, 0) + figures.get(_MISSING, 0) for figures in (old, new))
        if total > new[_LOST] or was_sum == new[_LOST] or {_DEAD, _MISSING} <= new.keys():
            derived[_LOST] = round(total)
    if len(spills := changed & {_WEIGHT, _VOLUME}) == 1 and spills <= new.keys() & old.keys():
        derived |= dict.fromkeys({_WEIGHT, _VOLUME} - spills)  # The other measured the spill as it was thought to be.
    return _with_values(after, {name: value for name, value in derived.items() if name not in changed})


def _figures(case: Case) -> dict[str, float]:
    """The largest number that the case gives under each name."""
    numbers = ((midpoint(fact.value), str(fact.attribute)) for fact in attribute_facts(case))
    return {name: number for number, name in sorted((n, name) for n, name in numbers if n is not None)}


def _date_part(case: Case, name: str) -> int | None:
    digits = (case.date or "")[_DATE_PARTS[name]]
    return int(digits) if digits else None


def _with_values(case: Case, values: dict[str, Value | None]) -> Case:
    """The case with attributes that it has set afresh. An hour joins its month."""
    facts: list[Fact] = [fact for fact in attribute_facts(case) if fact.attribute in values]
    if values.get("Hour") is not None and all(fact.attribute != "Hour" for fact in facts):
        facts += [fact._replace(attribute="Hour", value="") for fact in facts if fact.attribute == "Month"]
    if not (facts := [fact for fact in facts if fact.value != values[str(fact.attribute)]]):
        return case
    fields: Any = case.model_dump()
    for fact in facts:
        *way, part = fact.place
        holder = reduce(getitem, way, fields)
        holder[part][fact.attribute] = values[str(fact.attribute)]
        holder["evidence"].pop(fact.attribute, None)
    return checked(fields)
