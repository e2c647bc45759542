"""A case as a flat list of facts, each with its quotation."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from pydantic import ValidationError

from casegraph.graph.errors import InputError
from casegraph.graph.model.case import DESCRIBING_FIELDS, Case, Quotation, problems_in
from casegraph.graph.model.values import Value, fold


class Fact(NamedTuple):
    label: str
    """Such as "date", "Hull Rupture > Hull Flooding" or "Hull Rupture/hazard/Damage/Extent of damage"."""
    value: Value
    evidence: Quotation | None = None
    attribute: str | None = None
    place: tuple[str | int, ...] = ()
    """The way to the attribute's table of values, in the case's JSON form."""


def facts_of(case: Case) -> list[Fact]:
    """All that a case says, in the order in which a reviewer reads it.

    >>> case = Case(id=1, kind="accident", name="ORKO", scenarios=[{"type": "Grounding"}], ruled_out=["Listing"])
    >>> [(fact.label, fact.value) for fact in facts_of(case)]
    [('name', 'ORKO'), ('Grounding', True), ('Listing', False)]
    """
    facts = []
    for field in DESCRIBING_FIELDS:
        if value := getattr(case, field):
            written = f"{value.latitude:.7g}, {value.longitude:.7g}" if field == "position" else value
            facts.append(Fact(field, written, case.evidence.get(field)))
    facts += [Fact(scenario.type, True, scenario.evidence) for scenario in case.scenarios]
    facts += [Fact(f"{first.type} > {then}", True) for first in case.scenarios for then in first.leads_to]
    facts += [Fact(name, False, case.evidence.get(name)) for name in case.ruled_out]
    facts += attribute_facts(case)
    facts += [Fact(f"factor/{factor.type}", True, factor if factor.quote else None) for factor in case.factors]
    for name, items in (("finding", case.findings), ("recommendation", case.recommendations)):
        facts += [Fact(f"{name}/{number}", item.quote, item) for number, item in enumerate(items, 1)]
    return facts


def attribute_facts(case: Case) -> Iterator[Fact]:
    for part, values in (("attributes", case.attributes), ("outcomes", case.outcomes)):
        yield from (Fact(name, value, case.evidence.get(name), name, (part,)) for name, value in values.items())
    holders = [("", (), case.objects)] + [
        (f"{scenario.type}/", ("scenarios", index), scenario.objects) for index, scenario in enumerate(case.scenarios)
    ]
    for prefix, start, objects in holders:
        for index, member in enumerate(objects):
            place = (*start, "objects", index, "attributes")
            for name, value in member.attributes.items():
                yield Fact(f"{prefix}{member.reference}/{name}", value, member.evidence.get(name), name, place)


def checked(fields: Mapping[str, Any]) -> Case:
    """The case with these fields, or an `InputError` that names what does not fit."""
    try:
        return Case.model_validate(fields)
    except ValidationError as error:
        raise InputError(problems_in(error, place=f"case {fields.get('id')}")) from None


def without_steps(case: Case, chain: Sequence[str]) -> Case:
    """The case with the same scenarios, but none in the chain leading to the next."""
    steps = set(pairwise(map(fold, chain)))
    scenarios = [
        dict(s) | {"leads_to": [to for to in s.leads_to if (fold(s.type), fold(to)) not in steps]}
        for s in case.scenarios
    ]
    return checked(dict(case) | {"scenarios": scenarios})
