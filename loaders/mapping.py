"""What each column of a table holds, as a mapping file or a program says it."""

from typing import Literal, Self, TypeAlias

from pydantic import Field, model_validator

from casegraph.graph.model.case import FLAT_FIELDS, Kind, Name, Role
from casegraph.graph.model.values import Record

_PARTS_OF_FIELDS = (
    *("time", "year", "month", "day", "scenarios"),
    *("position", "latitude", "longitude", "latitude_minutes", "longitude_minutes", "hemisphere"),
)
READ_FOR_CAUSES = ("findings", "recommendations")
COLUMN_FIELDS = (*(n for n in FLAT_FIELDS if n not in ("status", "track")), *_PARTS_OF_FIELDS, *READ_FOR_CAUSES)
CellType: TypeAlias = Literal["number", "text", "boolean"]
UNIT_IN_DOUBT = "?"


class Column(Record):
    """One line of a mapping file. docs/tables.md describes each key."""

    field: str | None = None
    attribute: Name | None = None
    outcome: Name | None = None
    parts: list[Name] = Field(default_factory=list)
    scenario: Name | None = None
    ignore: bool = False
    role: Role | None = None
    object: Name | None = None
    unit: str | None = None
    type: CellType | None = None
    decimal: Literal["point", "comma"] | None = None
    hindsight: bool = False
    identifier: bool = False
    summed: bool = False
    lenient: bool = False
    values: dict[str, str] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _check(self) -> Self:
        uses = [self.field, self.attribute or self.scenario, self.outcome, self.parts]
        if not self.ignore and sum(map(bool, uses)) != 1:
            raise ValueError("give one of field, attribute, outcome, scenario, parts and ignore")
        if bool(self.role) != bool(self.object):
            raise ValueError("give role and object together")
        if self.field and self.field not in COLUMN_FIELDS:
            raise ValueError(f"{self.field!r} is not one of the fields {', '.join(COLUMN_FIELDS)}")
        return self

    @property
    def name(self) -> str | None:
        """Of the attribute or outcome."""
        return self.attribute or self.outcome

    @property
    def meaning(self) -> str:
        """In a few words, such as "Ship type of the other vessel"."""
        if self.ignore:
            return "Ignore"
        if self.name:
            return self.name + " of the other vessel" * (self.object == "Other vessel")
        if self.scenario:
            return f"Happened: {self.scenario}"
        return (self.field or "").replace("_", " ").capitalize() or ", ".join(self.parts)


class Mapping(Record):
    kind: Kind | None = None
    unknown: list[str] = Field(default_factory=list)
    """More ways in which this table's cells say that a value is not known."""
    columns: dict[str, Column] = Field(default_factory=dict)
