"""Two records of one event as one case."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from casegraph.graph.model.assembling import assemble
from casegraph.graph.model.case import ALL_OTHERS, DESCRIBING_FIELDS, Case, CaseObject, merge_objects
from casegraph.graph.model.facts import checked, facts_of
from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS
from casegraph.graph.model.statements import Statement, said
from casegraph.graph.model.values import fold, format_value


def merged(kept: Case, other: Case) -> tuple[Case, list[str]]:
    """`kept` with what only `other` knows, and the facts of `other` that were left out because `kept` differs."""
    fields = dict(kept) | {field: getattr(kept, field) or getattr(other, field) for field in DESCRIBING_FIELDS}
    if kept.date and other.date and other.date.startswith(kept.date):
        fields["date"] = other.date
    taken = {field for field in DESCRIBING_FIELDS if fields[field] != getattr(kept, field)}
    for part in ("attributes", "outcomes"):
        own = set(map(fold, fields[part]))
        added = {name: value for name, value in getattr(other, part).items() if fold(name) not in own}
        fields[part] = fields[part] | added
        taken |= added.keys()
    fields["evidence"] = kept.evidence | {name: quote for name, quote in other.evidence.items() if name in taken}
    whole = checked(fields | (_accident(kept, other) if kept.kind == "accident" else {}))
    if other.status == "draft" and whole.digest() != kept.digest():
        whole = whole.model_copy(update={"status": "draft"})  # Nobody has checked what it took over.

    held = {(fold(fact.attribute or fact.label), fold(format_value(fact.value))) for fact in facts_of(whole)}
    return whole, [
        f"{fact.label}: {format_value(fact.value)}"
        for fact in facts_of(other)
        if (fold(fact.attribute or fact.label), fold(format_value(fact.value))) not in held and fact.label != "Other"
    ]


def _accident(kept: Case, other: Case) -> dict[str, Any]:
    own = {fold(scenario.type) for scenario in kept.scenarios}
    barred = set(map(fold, kept.ruled_out))
    for sizes in (CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS):  # General or major, never both.
        if own & (family := set(map(fold, sizes))):
            barred |= family - own
    types = (own | {fold(scenario.type) for scenario in other.scenarios}) - barred
    if len(types) > 1 and all(
        ALL_OTHERS in case.unrecorded for case in (kept, other) if any(s.type == "Other" for s in case.scenarios)
    ):
        types.discard("other")  # It only stood in for the scenarios that were not known.

    stated = {(fold(part.reference), fold(name)) for _, part in kept.all_objects() for name in part.attributes}
    objects: dict[str, list[CaseObject]] = defaultdict(list)
    for case in (kept, other):
        for scenario, member in case.all_objects():
            holder = fold(scenario.type) if scenario and fold(scenario.type) in types else ""
            objects[holder].append(member if case is kept else _unstated(member, stated))

    told = [
        Statement(s.type, "stated", [to for to in s.leads_to if not _leads(kept, to, name)], s.evidence, objects[name])
        for s in (*kept.scenarios, *other.scenarios)
        if (name := fold(s.type)) in types
    ]
    silent = {*kept.unrecorded, *other.unrecorded}
    for case in (kept, other):  # What one of them records is known.
        silent = {name for name in silent if {name, ALL_OTHERS} & set(case.unrecorded)}
    statements = said("unknown", *sorted(silent)) + said("denied", *kept.ruled_out, *other.ruled_out) + told
    return assemble(statements)._asdict() | {"objects": merge_objects(objects[""])}


def _leads(case: Case, first: str, then: str) -> bool:
    return any(fold(s.type) == fold(first) and fold(then) in map(fold, s.leads_to) for s in case.scenarios)


def _unstated(member: CaseObject, stated: set[tuple[str, str]]) -> CaseObject:
    def new(by_name: Mapping[str, Any]) -> dict[str, Any]:
        return {name: part for name, part in by_name.items() if (fold(member.reference), fold(name)) not in stated}

    return member.model_copy(update={"attributes": new(member.attributes), "evidence": new(member.evidence)})
