"""What a check of the base reports."""

from typing import Literal

from pydantic import Field

from casegraph.graph.model.case import Kind
from casegraph.graph.results.answers import Answer


class Flaw(Answer):
    problem: Literal["broken", "orphan", "contradiction", "type", "range", "name"]
    message: str
    cases: list[str] = Field(default_factory=list)
    """The keys of the cases that have it."""


class Duplicate(Answer):
    """Two records that are probably of one event."""

    keep: str
    """The key of the one that is confirmed, or else says more."""
    other: str
    reason: str


class AttributeCoverage(Answer):
    kind: Kind
    name: str
    cases: int
    completeness: float
    """The share of the cases of its kind that have it."""
    distinct: int
    variation: float
    """The chance that two of its values, drawn at random, differ."""


class ScenarioCoverage(Answer):
    name: str
    cases: int
    unrecorded: int
    few: bool


class Checkup(Answer):
    cases: int
    drafts: int
    findings: list[Flaw]
    duplicates: list[Duplicate]
    attributes: list[AttributeCoverage]
    scenarios: list[ScenarioCoverage]
