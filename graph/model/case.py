"""Cases: an accident is case → scenario → object → attribute, a typhoon is attributes and outcomes."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, Literal, Self, TypeAlias, get_args

from pydantic import (
    AfterValidator,
    AliasChoices,
    BeforeValidator,
    Field,
    StringConstraints,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from casegraph.graph.errors import Problem
from casegraph.graph.model.digest import content_digest
from casegraph.graph.model.track import Country, Track
from casegraph.graph.model.values import CheckedValue, Record, Value, fold
from casegraph.graph.support.display import Displayed

Kind: TypeAlias = Literal["accident", "typhoon"]
Role: TypeAlias = Literal["hazard", "vulnerable", "mitigation", "environment"]
KINDS: tuple[Kind, ...] = get_args(Kind)
ROLES: tuple[Role, ...] = get_args(Role)
DEFAULT_COLLECTION = "default"
BY_RULES = "rules"  # A quotation's `read_by`, where casegraph's own rules read the fact from prose.
ALL_OTHERS = "*"  # Under `unrecorded`: every scenario that the case neither lists nor rules out.

_ISO_DATE = re.compile(r"\d{4}(-\d\d(-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?)?)?", re.ASCII)


def check_date(text: str) -> str:
    """Accept an ISO date, as precise as it is known.

    >>> check_date("2024-12")
    '2024-12'
    """
    if not _ISO_DATE.fullmatch(text):
        raise ValueError(f"{text!r} is not an ISO date such as 2024, 2024-12, 2024-12-02 or 2024-12-02T14:30")
    datetime.fromisoformat(text + "0000-01-01"[len(text) :])
    return text


def repeated(names: Iterable[str]) -> str | None:
    """The first name that stands twice, in whatever letter case."""
    seen: set[str] = set()
    for name in names:
        if fold(name) in seen:
            return name
        seen.add(fold(name))
    return None


def _known_values(raw: Any, validate: ValidatorFunctionWrapHandler) -> dict[str, Value]:
    attributes: dict[str, Value | None] = validate(raw)
    if len(set(map(str.casefold, attributes))) < len(raw):
        raise ValueError(f"{repeated(raw)!r} is given twice (letter case and spaces around it do not count)")
    return {name: value for name, value in attributes.items() if value is not None}


def _distinct(names: list[str]) -> list[str]:
    return list({fold(name): name for name in names}.values())


def _digits_as_text(raw: object) -> object:
    return str(raw) if type(raw) is int else raw


def _folded_word(raw: object) -> object:
    return fold(raw) if isinstance(raw, str) else raw


Name: TypeAlias = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
Label: TypeAlias = Annotated[Name, BeforeValidator(_digits_as_text)]
Date: TypeAlias = Annotated[Label, AfterValidator(check_date)]
Names: TypeAlias = Annotated[list[Name], AfterValidator(_distinct)]
Prose: TypeAlias = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1_000_000)]
Ordinal: TypeAlias = Annotated[int, Field(ge=1, lt=2**31)]
Attributes: TypeAlias = Annotated[dict[Name, CheckedValue], WrapValidator(_known_values)]


class _Part(Record):
    @model_validator(mode="before")
    @classmethod
    def _drop_unknown_fields(cls, raw: Any) -> Any:
        if isinstance(raw, dict):
            return {name: value for name, value in raw.items() if value is not None and value != ""}
        return raw


class Quotation(_Part):
    """The words from which a fact was read."""

    quote: Prose
    page: Ordinal | None = None
    read_by: Name | None = None
    """The machine that read it: "rules", or a language model's name. `None` for a person or a publisher."""


class Factor(Quotation):
    """What caused or worsened an accident, with the words that say so, if any do."""

    type: Name
    quote: Prose = ""


class Position(_Part):
    latitude: float = Field(ge=-90, le=90, validation_alias=AliasChoices("latitude", "lat"))
    longitude: float = Field(ge=-180, le=180, validation_alias=AliasChoices("longitude", "lon"))


class Source(_Part):
    file: Prose | None = None
    sha256: Name | None = None
    row: Ordinal | None = None
    parts: Name | None = None
    """Which of a publisher's tables went into the case, such as "occurrences+vessels"."""
    publisher: Name | None = None
    url: Prose | None = None


class CaseObject(_Part):
    """Something that takes part in a scenario. `acts_on` names other objects as "role/name"."""

    role: Annotated[Role, BeforeValidator(_folded_word)]
    name: Name
    attributes: Attributes = Field(default_factory=dict)
    acts_on: Names = Field(default_factory=list)
    evidence: dict[Name, Quotation] = Field(default_factory=dict)

    @property
    def reference(self) -> str:
        return f"{self.role}/{self.name}"

    @model_validator(mode="after")
    def _check_evidence(self) -> Self:
        _check_quoted(self.evidence, self.attributes)
        return self


class Scenario(_Part):
    type: Name
    objects: list[CaseObject] = Field(default_factory=list)
    leads_to: Names = Field(default_factory=list)
    evidence: Quotation | None = None


@dataclass(frozen=True)
class Describing:
    """Marks a field that tells of the event, so that it is merged, corrected, exported and offered in forms."""

    title: str
    hint: str = ""
    quoted: bool = False
    """Whether `evidence` may hold its quotation."""
    prose: bool = False


_NESTED = "nested"  # Marks a field that no single property of a node can hold.
_LISTED = "listed"  # Marks a list whose items have no names, and keep their order.


class Case(Displayed, _Part):
    """An accident or a typhoon. docs/formats.md describes each field, and the lists below follow from their marks.

    >>> case = Case(id=74, kind="typhoon", name="Gaemi", outcomes={"Deaths": 89, "Missing people": None})
    >>> case.key, case.outcomes
    ('typhoon/default/74', {'Deaths': 89})
    """

    id: Label
    kind: Annotated[Kind, BeforeValidator(_folded_word)]
    collection: Label = DEFAULT_COLLECTION
    name: Annotated[Label | None, Describing("Name", quoted=True)] = None
    number: Annotated[Label | None, Describing("Typhoon number")] = None
    date: Annotated[Date | None, Describing("Date", "such as 2024-12-02 14:30", quoted=True)] = None
    place: Annotated[Prose | None, Describing("Place", quoted=True)] = None
    country: Annotated[Country | None, Describing("Country", "such as Philippines", quoted=True)] = None
    position: Annotated[Position | None, Describing("Position", "such as 22.3, 114.2", quoted=True), _NESTED] = None
    severity: Annotated[Label | None, Describing("Severity", quoted=True)] = None
    during: Annotated[Name | None, Describing("During the storm", "its name", quoted=True)] = None
    summary: Annotated[Prose | None, Describing("Summary", prose=True)] = None
    response: Annotated[Prose | None, Describing("What was done", quoted=True, prose=True)] = None
    lessons: Annotated[Prose | None, Describing("Lessons", prose=True)] = None
    status: Literal["confirmed", "draft"] = "confirmed"
    invented: bool = False
    source: Annotated[Source | None, _NESTED] = None
    attributes: Annotated[Attributes, _NESTED] = Field(default_factory=dict)
    outcomes: Annotated[Attributes, _NESTED] = Field(default_factory=dict)
    objects: Annotated[list[CaseObject], _NESTED] = Field(default_factory=list)
    scenarios: Annotated[list[Scenario], _NESTED] = Field(default_factory=list)
    unrecorded: Names = Field(default_factory=list)
    ruled_out: Names = Field(default_factory=list)
    track: Annotated[Track, _NESTED, _LISTED] = Field(default_factory=list)
    factors: Annotated[list[Factor], _NESTED, _LISTED] = Field(default_factory=list)
    findings: Annotated[list[Quotation], _NESTED, _LISTED] = Field(default_factory=list)
    recommendations: Annotated[list[Quotation], _NESTED, _LISTED] = Field(default_factory=list)
    evidence: Annotated[dict[Name, Quotation], _NESTED] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _drop_history(cls, raw: Any) -> Any:
        """An exported line also holds a corrected case as it was loaded, which is no part of the case."""
        if isinstance(raw, dict) and "as_loaded" in raw:
            return {name: part for name, part in raw.items() if name != "as_loaded"}
        return raw

    @model_validator(mode="after")
    def _check_layers(self) -> Self:
        if self.kind == "typhoon" and (self.objects or self.scenarios or self.unrecorded or self.ruled_out):
            raise ValueError("a typhoon has attributes and outcomes, not objects, scenarios, unrecorded or ruled_out")
        if self.kind == "accident" and (self.attributes or self.outcomes):
            raise ValueError("an accident has no attributes or outcomes of its own: put them in its objects")
        if self.kind == "typhoon" and self.factors:
            raise ValueError("factors: only an accident has them")
        if self.kind == "accident" and self.track:
            raise ValueError("track: only a typhoon has one")
        _check_quoted(self.evidence, [*QUOTED_FIELDS, *self.attributes, *self.outcomes, *self.ruled_out])
        if self.kind == "accident":
            _check_scenarios(self)
            _check_objects(self)
        return self

    @property
    def key(self) -> str:
        return join_key(self.kind, self.collection, self.id)

    def all_objects(self) -> Iterator[tuple[Scenario | None, CaseObject]]:
        """Each object with its scenario; case-level objects come first, with `None`."""
        yield from ((None, shared) for shared in self.objects)
        yield from ((scenario, own) for scenario in self.scenarios for own in scenario.objects)

    def to_dict(self) -> dict[str, Any]:
        """The JSON form, without the fields that say nothing."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def digest(self) -> str:
        """A hash of what the case says, whichever file and row said it."""
        return content_digest(self.to_dict())

    def as_precedent(self) -> "Case":
        """The case as a base holds it: an accident with no scenario stands under Other, with all else unrecorded.

        >>> Case(id=1, kind="accident").as_precedent().unrecorded
        ['*']
        """
        if self.kind == "typhoon" or self.scenarios:
            return self
        ruled_out = [name for name in self.ruled_out if fold(name) != "other"]
        return self.model_copy(
            update={"scenarios": [Scenario(type="Other")], "unrecorded": [ALL_OTHERS], "ruled_out": ruled_out}
        )


_MARKS = {name: field.metadata for name, field in Case.model_fields.items()}
DESCRIBING_FIELDS = {name: mark for name, marks in _MARKS.items() for mark in marks if isinstance(mark, Describing)}
QUOTED_FIELDS = (*(name for name, mark in DESCRIBING_FIELDS.items() if mark.quoted), "track")
LIST_FIELDS = tuple(name for name, marks in _MARKS.items() if _LISTED in marks)
PROSE_FIELDS = tuple(name for name, mark in DESCRIBING_FIELDS.items() if mark.prose)
FLAT_FIELDS = tuple(name for name, marks in _MARKS.items() if _NESTED not in marks)
"""Those that hold a text, a truth or a list of texts, as a node's property or a table's cell can."""
QUOTATION_PARTS = tuple(Quotation.model_fields)


def join_key(*parts: str) -> str:
    """Parts joined by "/", escaped so that different parts never give the same key.

    >>> join_key("accident", "maib", "12/2024")
    'accident/maib/12%2F2024'
    """
    return "/".join(part.replace("%", "%25").replace("/", "%2F") for part in parts)


def fold_reference(reference: str) -> str:
    """The form in which "role/name" references match."""
    role, _, name = reference.partition("/")
    return f"{fold(role)}/{fold(name)}"


def merge_objects(objects: Iterable[CaseObject]) -> list[CaseObject]:
    """One object for each role and name. Where two give the same attribute, the later one wins.

    >>> ships = [CaseObject(role="vulnerable", name="Vessel", attributes={"Length": n}) for n in (90, 92)]
    >>> [ship.attributes for ship in merge_objects(ships)]
    [{'Length': 92}]
    """
    merged: dict[str, CaseObject] = {}
    for later in objects:
        identity = fold(later.reference)
        if earlier := merged.get(identity):
            replaced = set(map(fold, later.attributes))
            later = later.model_copy(
                update={
                    "attributes": {n: v for n, v in earlier.attributes.items() if fold(n) not in replaced}
                    | later.attributes,
                    "evidence": {n: v for n, v in earlier.evidence.items() if fold(n) not in replaced} | later.evidence,
                    "acts_on": _distinct(earlier.acts_on + later.acts_on),
                }
            )
        merged[identity] = later
    return list(merged.values())


def problems_in(error: ValidationError, file: str = "", place: str = "") -> list[Problem]:
    """Pydantic's findings, each with the path of its field, such as `scenarios[0].objects[1].role`."""

    def worded(finding: Mapping[str, Any]) -> str:
        return "no such field" if finding["type"] == "extra_forbidden" else finding["msg"].removeprefix("Value error, ")

    return [Problem(worded(finding), file, place, field_path(finding["loc"])) for finding in error.errors()]


def field_path(steps: Iterable[str | int]) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps).lstrip(".")


def _check_quoted(evidence: dict[str, Quotation], facts: Iterable[str]) -> None:
    if evidence and (unfounded := evidence.keys() - set(facts)):
        raise ValueError(f"evidence: {min(unfounded)!r} is not among the facts given here")


def _check_scenarios(case: Case) -> None:
    types = [scenario.type for scenario in case.scenarios]
    if twice := repeated([*types, *case.unrecorded, *case.ruled_out]):
        raise ValueError(f"scenarios: {twice!r} stands twice among scenarios, unrecorded and ruled_out")
    listed = {fold(name): name for name in types}
    for index, scenario in enumerate(case.scenarios):
        for later in scenario.leads_to:
            if fold(later) not in listed:
                raise ValueError(f"scenarios[{index}].leads_to: {later!r} is not a scenario of this case")
        # A relationship has no spelling of its own, so a reference takes that of what it names.
        scenario.leads_to[:] = [listed[fold(later)] for later in scenario.leads_to]


def _check_objects(case: Case) -> None:
    def check(objects: list[CaseObject], reachable: list[CaseObject], path: str) -> None:
        if twice := repeated(member.reference for member in objects):
            raise ValueError(f"{path}: {twice!r} is given twice")
        if any(member.acts_on for member in objects):
            references = {fold(member.reference): member.reference for member in reversed(reachable)}
            for index, member in enumerate(objects):
                for other in member.acts_on:
                    if fold_reference(other) not in references:
                        raise ValueError(f'{path}[{index}].acts_on: {other!r} is not the "role/name" of an object here')
                member.acts_on[:] = dict.fromkeys(references[fold_reference(other)] for other in member.acts_on)

    check(case.objects, [member for _, member in case.all_objects()], "objects")
    for index, scenario in enumerate(case.scenarios):
        check(scenario.objects, scenario.objects + case.objects, f"scenarios[{index}].objects")
