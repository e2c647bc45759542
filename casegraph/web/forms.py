"""A case as a form. Only the fields that a person changed are read back, so everything else stays exactly as it was."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, TypeAlias

from casegraph.corrections import corrected
from casegraph.graph.editing.differences import Difference
from casegraph.graph.errors import InputError
from casegraph.graph.geography.countries import countries, country_name
from casegraph.graph.model.case import ALL_OTHERS, DESCRIBING_FIELDS, Case, Position, Quotation
from casegraph.graph.model.facts import attribute_facts
from casegraph.graph.model.values import Distribution, Interval, Value, fold, format_value
from casegraph.graph.results.answers import Unknown
from casegraph.graph.tracks.derived import ONLY_DERIVED, derived_names
from casegraph.graph.vocabulary import Vocabulary
from casegraph.graph.vocabulary.chains import chains_in
from casegraph.loaders.tracks.forecasts import typed_points
from casegraph.views.wording import provenance, scenario_title, unit_label
from casegraph.web.remedies import on_a_page

Purpose: TypeAlias = Literal["ask", "edit", "retain"]
FACT = "fact:"
"""Starts the name of a field that sets a fact. The rest is the fact's name, as `corrected` takes it."""
CLASH, KEEP = "clash:", "keep:"
"""Before a field's name: someone else changed it too; and whose version the person chose."""
ORDER = "order"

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
        *("Injured people", "Direct economic loss", "Direct economic loss (USD)", "Response level"),
    ),
}
_NOT_OFFERED = {"accident": ("number", "country"), "typhoon": ("severity", "during")}
_TRACK_HINT = "paste a JTWC, NHC or CMA warning, or type one point a line, such as 21.5N 114.0E 45 m/s"
_LISTS = {"findings": "finding", "recommendations": "recommendation"}
_FACT_GROUPS = ("about", "country", "marks", "track", "prose", "values", "usual", "aftermath", "factors")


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
    placeholder: str = ""
    """What stands for it while it is blank."""

    @property
    def id(self) -> str:
        return field_id(self.name)

    @property
    def fact(self) -> str:
        return self.name.removeprefix(FACT)

    @property
    def is_item(self) -> bool:
        return self.group in _LISTS

    @property
    def is_told(self) -> bool:
        """Whether the case says that it happened, or has words that deny it."""
        return self.initial == "yes" or self.evidence is not None

    def shown(self, text: str) -> str:
        return dict(self.options).get(text, text)


def same_text(one: str, other: str) -> bool:
    """Browsers rewrite line ends."""
    return one.split() == other.split()


def field_id(name: str) -> str:
    return "field-" + hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]


def unknown_field(unknown: Unknown) -> str:
    return FACT + "/".join(filter(None, (unknown.object, unknown.name)))


@dataclass(frozen=True)
class Conflict:
    """What someone else changed while the form was open."""

    by: str | None
    changes: Sequence[Difference]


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
        self.conflict: Conflict | None = None
        fields = [*self._describing(), *self._attributes(wanted), *self._scenarios(), *self._causes()]
        self.fields = {field.name: field for field in fields}
        for name in self.typed.keys() - self.fields.keys():  # The case has changed since the form was drawn.
            if name.startswith(FACT):
                self.fields[name] = Field(name, name.removeprefix(FACT).rpartition("/")[2], group="values")
        for name in [name for name in self.fields if KEEP + name in self.typed]:
            self.typed.pop(CLASH + name, None)
            if self.typed.pop(KEEP + name) == "theirs":
                self.typed.pop(name, None)

    @property
    def clashes(self) -> list[Field]:
        """The fields that someone else changed too, until one version is chosen."""
        return [field for name, field in self.fields.items() if CLASH + name in self.typed]

    @property
    def status(self) -> int:
        return 409 if self.conflict or self.clashes else 422 if self.errors else 200

    def group(self, *names: str) -> list[Field]:
        return [field for field in self.fields.values() if field.group in names]

    def text(self, field: Field) -> str:
        return self.typed.get(field.name, field.initial)

    def changed(self) -> dict[str, str]:
        """What was typed, without the fields that were left alone."""
        return {
            name: text.replace("\r\n", "\n")
            for name, text in self.typed.items()
            if name not in self.fields or not same_text(text, self.fields[name].initial)
        }

    def corrections(self) -> Iterator[tuple[str, str, str]]:
        """Each change as its field, the fact and the new value. Scenarios go last: values are named after them."""
        changed = self.changed()
        # Items go from last to first, so that removing one leaves the others their numbers.
        for field in self.group(*_FACT_GROUPS) + self.group(*_LISTS)[::-1]:
            if field.name in changed:
                yield field.name, field.fact, changed[field.name]
        if (name := changed.get("other-name", "").strip()) and changed.get("other-value", "").strip():
            yield "other-value", name, changed["other-value"]
        if factor := changed.get("factor-name"):
            yield "factor-quote", f"factor/{factor}", changed.get("factor-quote", "").strip() or "yes"
        if ORDER in changed and ORDER in self.fields:
            before, after = (self.steps(text) for text in (self.fields[ORDER].initial, changed[ORDER]))
            yield from ((ORDER, step, "no") for step in before if step not in after)
            yield from ((ORDER, step, "yes") for step in after if step not in before)
        for field in self.group("scenarios"):
            if field.name in changed:
                yield field.name, field.fact, changed[field.name]

    def case(self) -> Case | None:
        """The case as the form now has it; or `None`, with `errors` filled in or `clashes` still to settle."""
        name, value = (self.typed.get(field, "").strip() for field in ("other-name", "other-value"))
        if bool(name) != bool(value):
            self.errors["other-value" if name else "other-name"] = "give both a name and a value, or neither"
        if self.typed.get("factor-quote", "").strip() and not self.typed.get("factor-name"):
            self.errors["factor-name"] = "choose the factor that these words tell of"
        corrections = list(self.corrections())
        try:
            case = corrected(self.original, {fact: value for _, fact, value in corrections}, self.vocabulary)
        except InputError as error:
            fields = {fact: field for field, fact, _ in corrections}
            for problem in error.problems:
                self.errors[fields.get(problem.field, "")] = replace(problem, place="", field="").worded(on_a_page)
            return None
        return None if self.errors or self.clashes else case

    def steps(self, text: str) -> list[str]:
        """Chains, taken apart into steps of two scenarios."""
        chains = chains_in(self.vocabulary, text)
        return [step for chain in chains for step in list(map(" > ".join, pairwise(chain))) or chain]

    def _describing(self) -> Iterator[Field]:
        case = self.original
        for name, mark in DESCRIBING_FIELDS.items():
            value = getattr(case, name)
            text = f"{value.latitude}, {value.longitude}" if isinstance(value, Position) else value or ""
            text = country_name(text) if name == "country" else text
            is_hindsight = self.purpose == "ask" and name in ("severity", "response", "lessons")
            if value or not (name in _NOT_OFFERED[case.kind] or is_hindsight):
                group = "prose" if mark.prose else "country" if name == "country" else "about"
                offered = sorted(country.name for country in countries().values()) if name == "country" else ()
                yield Field(FACT + name, mark.title, text, group, mark.hint, offered, evidence=case.evidence.get(name))
        if case.kind == "typhoon":
            label = "Forecast track, or a warning" if self.purpose == "ask" else "Track"
            yield Field(FACT + "track", label, typed_points(case.track), "track", _TRACK_HINT)
        options = [("no", "A real event"), ("yes", "Invented")]
        yield Field(FACT + "invented", "Real or invented", "yes" if case.invented else "no", "marks", options=options)

    def _attributes(self, wanted: Unknown | None) -> Iterator[Field]:
        kind, facts = self.original.kind, list(attribute_facts(self.original))
        derived = derived_names(self.original)
        if wanted:
            yield replace(self._attribute(unknown_field(wanted), "values"), hint="most useful to find out")
        for fact in facts:
            field = self._attribute(FACT + fact.label, "values", fact.attribute)
            if fact.label not in derived:
                yield replace(field, initial=_as_typed(fact.value), evidence=fact.evidence)
            elif fact.label not in ONLY_DERIVED:
                yield replace(field, group="usual", placeholder=f"{format_value(fact.value)} (from the track)")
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
        if entry and (unit := unit_label(entry.unit)) and not label.endswith(f"({unit})"):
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
            evidence = listed[name].evidence if name in listed else case.evidence.get(name)
            yield Field(FACT + name, scenario_title(name), state, "scenarios", options=options, evidence=evidence)
        if not asking:
            steps = "\n".join(f"{first.type} > {then}" for first in case.scenarios for then in first.leads_to)
            yield Field(ORDER, "What led to what", steps, "order", "one chain a line: Grounding > Hull Flooding")

    def _causes(self) -> Iterator[Field]:
        case = self.original
        if self.purpose == "ask" or (case.kind == "typhoon" and not (case.findings or case.recommendations)):
            return
        named = {factor.type: factor for factor in reversed(case.factors)}
        options = [("yes", "Played a part"), ("no", "Not recorded")]
        for name in dict.fromkeys([*(f.type for f in case.factors), *(f.name for f in self.vocabulary.factors)]):
            own = named.get(name)
            evidence = Quotation(quote=own.quote, page=own.page, read_by=own.read_by) if own and own.quote else None
            yield Field(f"{FACT}factor/{name}", name, "yes" if own else "no", "factors", "", (), options, evidence)
        for group, noun in _LISTS.items():
            for number, item in enumerate(getattr(case, group), 1):
                yield Field(f"{FACT}{noun}/{number}", f"{noun.title()} {number}", item.quote, group, provenance(item))
            yield Field(f"{FACT}{noun}/new", f"Further {group}", group=group, hint="one a line")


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
