"""The vocabulary: what is known about scenarios, objects, attributes and factors. See `terms/`."""

import tomllib
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, Literal, Self, TypeVar

from pydantic import Field, model_validator

from casegraph.graph.errors import InputError, Problem
from casegraph.graph.model.case import KINDS, ROLES, Case, CaseObject, Kind, Name, Scenario, repeated
from casegraph.graph.model.facts import checked
from casegraph.graph.model.values import Record, fold


class Entry(Record):
    name: Name
    aliases: list[Name] = Field(default_factory=list)

    @property
    def spellings(self) -> tuple[str, ...]:
        return self.name, *self.aliases


_EntryT = TypeVar("_EntryT", bound=Entry)


def _by_spelling(entries: Iterable[_EntryT]) -> dict[str, _EntryT]:
    """Entries by their folded names and aliases. A name outranks another entry's alias."""
    entries = list(entries)
    by_alias = {fold(alias): entry for entry in entries for alias in entry.aliases}
    return by_alias | {fold(entry.name): entry for entry in entries}


def _latest(entries: Iterable[_EntryT]) -> list[_EntryT]:
    latest: dict[object, _EntryT] = {}
    for entry in entries:
        identity = getattr(entry, "kind", None), fold(entry.name)
        if earlier := latest.get(identity):
            # Stored values stay in their unit, so an entry that names none keeps it.
            inherits = isinstance(entry, AttributeType) and not entry.unit
            entry = entry.model_copy(update=earlier.model_dump(include={"name", "unit"} if inherits else {"name"}))
        latest[identity] = entry
    return list(latest.values())


class ScenarioType(Entry):
    category: Name | None = None


class ObjectType(Entry):
    pass


class FactorType(Entry):
    covers: Name | None = None


class Term(Entry):
    """A known value of a text attribute. `score` is its number in the entropy weights."""

    parent: Name | None = None
    score: float | None = Field(default=None, allow_inf_nan=False)


class AttributeType(Entry):
    kind: Kind
    type: Literal["number", "text", "grade", "boolean"] | None = None
    unit: Name | None = None
    range: tuple[float, float] | None = None
    """Scales the similarity; it does not forbid a value."""
    terms: list[Term] = Field(default_factory=list)
    """For a grade, weakest first."""
    scale_start: Name | None = None
    """The grade ranked 1, unless the cases at hand hold a weaker one."""
    hindsight: bool = False
    """Known only afterwards, so no fit or evaluation may use it."""
    outcome: bool = False
    identifier: bool = False
    """Names or describes rather than measures, so it is never compared."""
    object: Name | None = None
    """The "role/name" of the object that usually has it."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.range and not -1e18 <= self.range[0] <= self.range[1] <= 1e18:
            raise ValueError("range must run from a low number to a high one")
        for name in [self.scale_start, *(term.parent for term in self.terms)]:
            if name and not self.term(name):
                raise ValueError(f"{name!r} is not a term of {self.name!r}")
        return self

    @cached_property
    def _terms(self) -> dict[str, Term]:
        return _by_spelling(self.terms)

    def term(self, text: str) -> Term | None:
        return self._terms.get(fold(text))

    def lineage(self, text: str) -> list[str]:
        """A value and its broader terms, narrowest first.

        >>> builtin_vocabulary().attribute("accident", "Weather").lineage("cloudy with local fog")
        ['Cloudy with local fog', 'Fog']
        """
        names: list[str] = []
        term = self.term(text)
        while term and term.name not in names:
            names.append(term.name)
            term = self.term(term.parent) if term.parent else None
        return names or [text]


class Vocabulary(Record):
    scenarios: list[ScenarioType] = Field(default_factory=list)
    objects: list[ObjectType] = Field(default_factory=list)
    attributes: list[AttributeType] = Field(default_factory=list)
    factors: list[FactorType] = Field(default_factory=list)

    @classmethod
    def from_toml(cls, text: str) -> "Vocabulary":
        """Read the tables `scenario`, `object`, `factor`, `accident` and `typhoon`, each keyed by name.

        >>> Vocabulary.from_toml('scenario.Piracy.aliases = ["Armed robbery"]').scenario_name("armed robbery")
        'Piracy'
        """

        def named(table: Mapping[str, Any]) -> list[dict[str, Any]]:
            return [{"name": name, **fields} for name, fields in table.items()]

        tables = tomllib.loads(text)
        attributes = [
            entry | {"kind": kind, "terms": named(entry.get("terms", {}))}
            for kind in KINDS
            for entry in named(tables.pop(kind, {}))
        ]
        others = {f"{table}s": named(tables.pop(table, {})) for table in ("scenario", "object", "factor")}
        return cls.model_validate({**tables, **others, "attributes": attributes})

    def extended(self, *others: "Vocabulary") -> "Vocabulary":
        """This vocabulary and the others. Of two entries with one name, the later stands, in the earlier's spelling.

        >>> own = Vocabulary.from_toml('accident.LENGTH.unit = "ft"')
        >>> entry = builtin_vocabulary().extended(own).attribute("accident", "length")
        >>> entry.name, entry.unit
        ('Length', 'ft')
        """
        parts = (self, *others)
        return Vocabulary(
            scenarios=_latest(entry for part in parts for entry in part.scenarios),
            objects=_latest(entry for part in parts for entry in part.objects),
            attributes=_latest(entry for part in parts for entry in part.attributes),
            factors=_latest(entry for part in parts for entry in part.factors),
        )

    @cached_property
    def _scenarios(self) -> dict[str, ScenarioType]:
        return _by_spelling(self.scenarios)

    @cached_property
    def _objects(self) -> dict[str, ObjectType]:
        return _by_spelling(self.objects)

    @cached_property
    def _attributes(self) -> dict[Kind, dict[str, AttributeType]]:
        return {kind: _by_spelling(entry for entry in self.attributes if entry.kind == kind) for kind in KINDS}

    @cached_property
    def _factors(self) -> dict[str, FactorType]:
        return _by_spelling(self.factors)

    def factor(self, name: str) -> FactorType | None:
        return self._factors.get(fold(name))

    def factor_name(self, name: str) -> str:
        return entry.name if (entry := self.factor(name)) else name

    def scenario(self, name: str) -> ScenarioType | None:
        return self._scenarios.get(fold(name))

    def attribute(self, kind: Kind, name: str) -> AttributeType | None:
        return self._attributes[kind].get(fold(name))

    def scenario_name(self, name: str) -> str:
        """The vocabulary's name for a scenario, or the name as written."""
        return entry.name if (entry := self.scenario(name)) else name

    def object_name(self, name: str) -> str:
        return entry.name if (entry := self._objects.get(fold(name))) else name

    def attribute_name(self, kind: Kind, name: str) -> str:
        return entry.name if (entry := self.attribute(kind, name)) else name

    @cached_property
    def _places(self) -> dict[tuple[Kind, str], int]:
        return {(entry.kind, entry.name): place for place, entry in enumerate(self.attributes)}

    def in_order(self, kind: Kind, names: Iterable[str]) -> list[str]:
        """Attribute names in the vocabulary's order, and then the others alphabetically."""
        return sorted(names, key=lambda name: (self._places.get((kind, name), len(self._places)), fold(name)))

    def reference(self, reference: str) -> str:
        """The same for an object's "role/name"."""
        role, _, name = reference.partition("/")
        return f"{fold(role)}/{self.object_name(name.strip())}"

    @cached_property
    def _names(self) -> dict[str, set[str]]:
        """Those that are known to be no alias."""
        names: dict[str, set[str]] = {kind: {e.name for e in self.attributes if e.kind == kind} for kind in KINDS}
        references = {f"{role}/{entry.name}" for role in ROLES for entry in self.objects}
        return names | {"scenario": {entry.name for entry in self.scenarios}, "reference": references}

    def normalise(self, case: Case) -> Case:
        """The case with known names in place of their aliases. Values stay as written.

        >>> builtin_vocabulary().normalise(Case(id=1, kind="typhoon", outcomes={"死亡人数": 3})).outcomes
        {'Deaths': 3}
        """
        scenarios = {s.type for s in case.scenarios}.union(*(s.leads_to for s in case.scenarios))
        objects = [member for _, member in case.all_objects()]
        attributes = {*case.attributes, *case.outcomes}.union(*(member.attributes for member in objects))
        references = {member.reference for member in objects}.union(*(member.acts_on for member in objects))
        scenarios.update(case.unrecorded, case.ruled_out)
        if (
            all(self.scenario_name(name) == name for name in scenarios - self._names["scenario"])
            and all(self.attribute_name(case.kind, name) == name for name in attributes - self._names[case.kind])
            and all(self.reference(name) == name for name in references - self._names["reference"])
            and all(self.factor_name(factor.type) == factor.type for factor in case.factors)
        ):
            return case
        return checked(self._renamed(case))  # Two of its names may turn out to be one.

    def _renamed(self, case: Case) -> dict[str, Any]:
        def values(holder: Case | CaseObject, *fields: str) -> dict[str, Any]:
            names = {name: self.attribute_name(case.kind, name) for field in fields for name in getattr(holder, field)}
            names |= {name: self.scenario_name(name) for name in (case.ruled_out if holder is case else ())}
            for field in fields:
                if twice := repeated(names[name] for name in getattr(holder, field)):
                    message = f"{twice!r} is given twice, under different aliases"
                    raise InputError([Problem(message, place=f"case {case.id}", field=field)])
            return {
                field: {names.get(name, name): value for name, value in getattr(holder, field).items()}
                for field in (*fields, "evidence")
            }

        def member(old: CaseObject) -> dict[str, Any]:
            names = {"name": self.object_name(old.name), "acts_on": list(map(self.reference, old.acts_on))}
            return dict(old) | names | values(old, "attributes")

        def scenario(old: Scenario) -> dict[str, Any]:
            return dict(old) | {
                "type": self.scenario_name(old.type),
                "leads_to": list(map(self.scenario_name, old.leads_to)),
                "objects": list(map(member, old.objects)),
            }

        return dict(case) | {
            **values(case, "attributes", "outcomes"),
            "objects": list(map(member, case.objects)),
            "scenarios": list(map(scenario, case.scenarios)),
            "unrecorded": list(map(self.scenario_name, case.unrecorded)),
            "ruled_out": list(map(self.scenario_name, case.ruled_out)),
            "factors": [dict(factor) | {"type": self.factor_name(factor.type)} for factor in case.factors],
        }


@cache
def builtin_texts() -> tuple[str, ...]:
    paths = sorted((files(__name__) / "terms").iterdir(), key=lambda path: path.name)
    return tuple(path.read_text(encoding="utf-8") for path in paths)


@cache
def builtin_vocabulary() -> Vocabulary:
    return Vocabulary().extended(*map(Vocabulary.from_toml, builtin_texts()))
