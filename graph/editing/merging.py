"""Two records of one event as one case."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from casegraph.graph.editing.consistency import mended
from casegraph.graph.editing.lists import by_identity
from casegraph.graph.errors import UsageError
from casegraph.graph.model.assembling import assemble
from casegraph.graph.model.case import ALL_OTHERS, DESCRIBING_FIELDS, LIST_FIELDS, Case, CaseObject, merge_objects
from casegraph.graph.model.facts import Fact, checked, facts_of
from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS
from casegraph.graph.model.statements import Statement, said
from casegraph.graph.model.values import fold, format_value
from casegraph.graph.tracks.derived import with_derived, without_derived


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
    for field in LIST_FIELDS:
        ours, theirs = getattr(kept, field), getattr(other, field)
        if field == "track":  # Fixes of two agencies would zigzag.
            fields[field] = ours or theirs
            taken |= set() if ours else {field}
        else:
            known = by_identity(ours)
            fields[field] = ours + [item for name, item in by_identity(theirs).items() if name not in known]
    fields |= _accident(kept, other) if kept.kind == "accident" else {}
    taken |= set(fields["ruled_out"]) - set(kept.ruled_out)
    fields["evidence"] = kept.evidence | {name: quote for name, quote in other.evidence.items() if name in taken}
    whole = mended(kept, other, checked(fields))
    if other.status == "draft" and whole.digest() != kept.digest():
        whole = whole.model_copy(update={"status": "draft"})  # Nobody has checked what it took over.

    held = set(map(_said, facts_of(whole)))
    left_out = [fact for fact in facts_of(other) if _said(fact) not in held and fact.label != "Other"]
    tracks = [f"track: {len(other.track)} fixes"] if other.track and other.track != whole.track else []
    return whole, [f"{fact.label}: {format_value(fact.value)}" for fact in left_out] + tracks


def updated_by(earlier: Case, later: Case) -> Case:
    """An incident after a later report, which prevails. An accident keeps its name, its time and all its words.

    >>> from casegraph import read_text
    >>> now = updated_by(read_text("Tanker aground, 20 crew"), read_text("Now on fire, 22 crew"))
    >>> sorted(scenario.type for scenario in now.scenarios), now.summary.splitlines()
    (['Grounding', 'Vessel Fire'], ['Tanker aground, 20 crew', '', 'Now on fire, 22 crew'])
    """
    kept = {name: getattr(earlier, name) for name in ("id", "collection", "invented", "source", "status")}
    if earlier.kind == "accident":
        kept |= {name: value for name in ("name", "date") if (value := getattr(earlier, name))}
        kept["summary"] = "\n\n".join(filter(None, (earlier.summary, later.summary)))
    return with_derived(merged(without_derived(later).model_copy(update=kept), without_derived(earlier))[0])


def require_one_event(kept: Case, other: Case) -> None:
    """Refuse to join records that cannot be one case, whatever a person takes them for."""
    if kept.kind != other.kind:
        raise UsageError("a merge takes two different cases of one kind")
    if kept.invented != other.invented:
        invented, real = (kept, other) if kept.invented else (other, kept)
        raise UsageError(f"{invented.key} is invented and {real.key} is real, so their facts cannot be joined")
    if kept.kind == "typhoon" and kept.country and other.country and kept.country != other.country:
        raise UsageError(f"{kept.key} has the outcomes in {kept.country}, and {other.key} those in {other.country}")


def _said(fact: Fact) -> tuple[str, str]:
    """Wherever it stands in its case."""
    name = fact.attribute or fact.label.rstrip("0123456789")
    return fold(name), " ".join(fold(format_value(fact.value)).split())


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
