"""A case as a form. Only the fields that a person changed are read back, so everything else stays exactly as it was."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, TypeAlias

from casegraph.corrections import corrected
from casegraph.graph.errors import InputError
from casegraph.graph.model.assembling import implied_by
from casegraph.graph.model.case import ALL_OTHERS, DESCRIBING_FIELDS, Case, Position, Quotation
from casegraph.graph.model.facts import attribute_facts
from casegraph.graph.model.statements import tolls_in
from casegraph.graph.model.values import Distribution, Interval, Value, fold, format_value
from casegraph.graph.results.answers import Unknown
from casegraph.graph.settings import Settings
from casegraph.graph.vocabulary import Vocabulary
from casegraph.graph.vocabulary.chains import chains_in
from casegraph.views.wording import unit_label
from casegraph.web.remedies import on_a_page

Purpose: TypeAlias = Literal["ask", "edit", "retain"]
FACT = "fact:"
"""Starts the name of a field that sets a fact. The rest is the fact's name, as `corrected` takes it."""

_ASKED = {
    "accident": (
        *("Event kind", "Ship type", "Gross tonnage", "Year built", "Cargo type", "Crew on board"),
        *("Waters", "Weather", "Wind strength", "Wave height", "Visibility distance", "Natural light"),
    ),
    "typhoon": (
        *("Grade", "Central pressure", "Maximum wind speed", "Wind force", "Force 7 radius", "Force 10 radius"),
        *("Distance from landing city", "Population density", "Landfall province"),
    ),
}
_AFTERMATH = {
    "accident": ("Number of deaths", "Number of missing", "Number of injuries", "Spill quantity", "Cause"),
    "typhoon": (
        *("Affected people", "Deaths", "Missing people", "Evacuated people", "Collapsed houses", "Affected area"),
        *("Direct economic loss", "Response level"),
    ),
}
_NOT_OFFERED = {"accident": ("number", "severity", "during"), "typhoon": ("severity", "during")}


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    initial: str = ""
    group: str = ""
    hint: str = ""
    suggestions: Sequence[str] = ()
    options: Sequence[tuple[str, str]] = ()
    """The values and labels of a choice."""
    evidence: Quotation | None = None

    @property
    def id(self) -> str:
        return field_id(self.name)


def field_id(name: str) -> str:
    return "field-" + hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]


def unknown_field(unknown: Unknown) -> str:
    return FACT + "/".join(filter(None, (unknown.object, unknown.name)))


class CaseForm:
    def __init__(
        self,
        original: Case,
        vocabulary: Vocabulary,
        purpose: Purpose,
        typed: Mapping[str, str] | None = None,
        wanted: Unknown | None = None,
    ) -> None:
        self.original, self.vocabulary, self.purpose = original, vocabulary, purpose
        self.typed = dict(typed or {})
        self.errors: dict[str, str] = {}
        """By field name; under "", one that belongs to no field."""
        fields = [*self._describing(), *self._attributes(wanted), *self._scenarios()]
        self.fields = {field.name: field for field in fields}
        for name in self.typed.keys() - self.fields.keys():  # The case has changed since the form was drawn.
            if name.startswith(FACT):
                self.fields[name] = Field(name, name.removeprefix(FACT).rpartition("/")[2], group="values")

    def group(self, *names: str) -> list[Field]:
        return [field for field in self.fields.values() if field.group in names]

    def text(self, field: Field) -> str:
        return self.typed.get(field.name, field.initial)

    def changed(self) -> dict[str, str]:
        """What was typed, without the fields that were left alone. Browsers rewrite line ends."""
        return {
            name: text
            for name, text in self.typed.items()
            if name not in self.fields or text.split() != self.fields[name].initial.split()
        }

    def corrections(self) -> Iterator[tuple[str, str, str]]:
        """Each change as its field, the fact and the new value. Scenarios go last: values are named after them."""
        changed = self.changed()
        for field in self.group("about", "prose", "values", "usual", "aftermath"):
            if field.name in changed:
                yield field.name, field.name.removeprefix(FACT), changed[field.name].replace("\r\n", "\n")
        if (name := changed.get("other-name", "").strip()) and changed.get("other-value", "").strip():
            yield "other-value", name, changed["other-value"]
        if "order" in changed:
            before, after = (self._steps(text) for text in (self.fields["order"].initial, changed["order"]))
            yield from (("order", step, "no") for step in before if step not in after)
            yield from (("order", step, "yes") for step in after if step not in before)
        for field in self.group("scenarios"):
            if field.name in changed:
                yield field.name, field.name.removeprefix(FACT), changed[field.name]

    def case(self) -> Case | None:
        """The case as the form now has it, or `None` with `errors` filled in."""
        case = self.original
        for field, fact, value in self.corrections():
            try:
                case = corrected(case, {fact: value}, self.vocabulary)
            except InputError as error:
                self.errors[field] = replace(error.problems[0], place="", field="").worded(on_a_page)
        name, value = (self.typed.get(field, "").strip() for field in ("other-name", "other-value"))
        if bool(name) != bool(value):
            self.errors["other-value" if name else "other-name"] = "give both a name and a value, or neither"
        if "invented" in self.changed():
            case = case.model_copy(update={"invented": self.typed["invented"] == "yes"})
        if self.purpose != "ask" and not self.errors:
            self.errors |= self._contradictions(case)
        return None if self.errors else case

    def _contradictions(self, case: Case) -> Iterator[tuple[str, str]]:
        """A toll just entered beside "did not happen" would teach the base that such accidents are harmless."""
        possible = {*(scenario.type for scenario in case.scenarios), *case.unrecorded}
        for fact in attribute_facts(case) if ALL_OTHERS not in possible else ():
            told = implied_by(tolls_in({fact.attribute or "": fact.value}), Settings.from_environment().thresholds)
            implied = [statement.scenario for statement in told if statement.stance == "stated"]
            if implied and FACT + fact.label in self.changed() and possible.isdisjoint(implied):
                yield FACT + fact.label, f"then also mark {' or '.join(implied)} as having happened"

    def _steps(self, text: str) -> list[str]:
        chains = chains_in(self.vocabulary, text)
        return [step for chain in chains for step in list(map(" > ".join, pairwise(chain))) or chain]

    def _describing(self) -> Iterator[Field]:
        case = self.original
        for name, mark in DESCRIBING_FIELDS.items():
            value = getattr(case, name)
            text = f"{value.latitude}, {value.longitude}" if isinstance(value, Position) else value or ""
            if name not in _NOT_OFFERED[case.kind] and not (mark.prose and self.purpose == "ask"):
                group = "prose" if mark.prose else "about"
                yield Field(FACT + name, mark.title, text, group, mark.hint, evidence=case.evidence.get(name))
        options = [("no", "A real event"), ("yes", "Invented")]
        yield Field("invented", "Real or invented", "yes" if case.invented else "no", "marks", options=options)

    def _attributes(self, wanted: Unknown | None) -> Iterator[Field]:
        kind, facts = self.original.kind, list(attribute_facts(self.original))
        if wanted:
            yield replace(self._attribute(unknown_field(wanted), "values"), hint="most useful to find out")
        for fact in facts:
            field = self._attribute(FACT + fact.label, "values", fact.attribute)
            yield replace(field, initial=_as_typed(fact.value), evidence=fact.evidence)
        taken = {fact.label.rpartition("/")[2] for fact in facts if "/Other vessel/" not in f"/{fact.label}"}
        offered = dict.fromkeys(_ASKED[kind], "usual")
        offered |= dict.fromkeys(_AFTERMATH[kind] if self.purpose != "ask" else (), "aftermath")
        for name, group in offered.items():
            if (entry := self.vocabulary.attribute(kind, name)) and name not in (*taken, wanted and wanted.name):
                yield self._attribute(unknown_field(Unknown(name=entry.name, object=entry.object)), group)

    def _attribute(self, name: str, group: str, attribute: str | None = None) -> Field:
        *place, last = name.removeprefix(FACT).split("/")
        label = attribute or last
        entry = self.vocabulary.attribute(self.original.kind, label)
        if self.original.kind == "accident" and not (entry and entry.object == "/".join(place)):
            label = f"{', '.join(place[:-2] + place[-1:])}: {label}"
        if entry and (unit := unit_label(entry.unit)):
            label += f" ({unit})"
        return Field(name, label, group=group, suggestions=[term.name for term in entry.terms] if entry else ())

    def _scenarios(self) -> Iterator[Field]:
        case, asking = self.original, self.purpose == "ask"
        if case.kind == "typhoon":
            return
        listed = {scenario.type: scenario for scenario in case.scenarios}
        unknown = "" if asking else "unknown"
        silent = unknown if asking or ALL_OTHERS in case.unrecorded else "no"
        states = dict.fromkeys(listed, "yes") | dict.fromkeys(case.ruled_out, "no")
        states |= dict.fromkeys(case.unrecorded, unknown)
        states.pop(ALL_OTHERS, None)
        stated = set(map(fold, states))
        states |= {entry.name: silent for entry in self.vocabulary.scenarios if fold(entry.name) not in stated}
        options = [("yes", "Happened"), ("no", "Ruled out" if asking else "Did not happen"), (unknown, "Not known")]
        for name, state in states.items():
            evidence = listed[name].evidence if name in listed else None
            yield Field(FACT + name, name, state, "scenarios", options=options, evidence=evidence)
        if not asking:
            steps = "\n".join(f"{first.type} > {then}" for first in case.scenarios for then in first.leads_to)
            yield Field("order", "What led to what", steps, "order", "one chain a line: Grounding > Hull Flooding")


def _as_typed(value: Value) -> str:
    """Without the thousands marks that would make an edited number ambiguous."""
    if isinstance(value, float):
        return f"{value:.7g}" if abs(value) < 1e6 else str(value)
    if isinstance(value, list):
        return "; ".join(map(_as_typed, value))
    if isinstance(value, Interval):
        low, high = (None if end is None else _as_typed(end) for end in (value.low, value.high))
        return f"≥{low}" if high is None else f"≤{high}" if low is None else f"{low} to {high}"
    return format_value(value) if isinstance(value, bool | Distribution) else str(value)
