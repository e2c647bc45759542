"""Limits on which cases may serve as precedents. A case that does not record a fact fails a condition on it."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from casegraph.graph.errors import UsageError
from casegraph.graph.model.case import check_date
from casegraph.graph.model.columns import Mask
from casegraph.graph.model.values import fold
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.index.values import DistinctValues
from casegraph.retrieval.query import Options

EARTH_RADIUS_KM = 6371.0088
_FIELDS = ("id", "collection", "name", "number", "date", "place", "severity", "status", "source", "invented")
_CONDITION = re.compile(r"(.+?)(!=|>=|<=|=|>|<)(.+)", re.DOTALL)
_ORDERINGS: dict[str, Callable[[Any, Any], Any]] = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
}


@dataclass(frozen=True)
class Condition:
    name: str
    relation: str
    wanted: str

    @classmethod
    def parse(cls, text: str) -> "Condition":
        if not (parts := _CONDITION.fullmatch(text.strip())):
            raise UsageError(f'cannot read the condition {text!r}: write it like "Ship type=Tanker" or "Deaths>=10"')
        return cls(*(part.strip() for part in parts.groups()))

    def __str__(self) -> str:
        return f"{self.name}{self.relation}{self.wanted}"

    @property
    def choices(self) -> list[str]:
        return [fold(choice) for choice in self.wanted.split("|")]


@dataclass(frozen=True)
class Scope:
    conditions: tuple[Condition, ...] = ()
    near: tuple[float, float, float] | None = None

    @classmethod
    def of(cls, options: Options) -> "Scope":
        texts = [options.where] if isinstance(options.where, str) else options.where
        conditions = [Condition.parse(text) for text in texts]
        if options.before is not None:
            conditions.append(Condition("date", "<", str(options.before)))
        return cls(tuple(sorted(conditions, key=str)), None if options.near is None else _circle(options.near))

    def __str__(self) -> str:
        near = ["within {2:g} km of {0:g}, {1:g}".format(*self.near)] if self.near else []
        return " and ".join([*map(str, self.conditions), *near])

    def admits(self, precedents: Precedents) -> Mask:
        admitted = np.ones(len(precedents), dtype=bool)
        for condition in self.conditions:
            admitted &= _meets(precedents, condition)
        if self.near:
            admitted &= _within(precedents, *self.near)
        return admitted


def _circle(near: str | tuple[float, float, float]) -> tuple[float, float, float]:
    try:
        latitude, longitude, radius = map(
            float, near.lower().removesuffix("km").split(",") if isinstance(near, str) else near
        )
        if abs(latitude) <= 90 and abs(longitude) <= 180 and radius > 0:
            return latitude, longitude, radius
    except ValueError:
        pass
    raise UsageError(f"near takes latitude, longitude and a radius in km, such as 22.3,114.2,200; not {near!r}")


def _within(precedents: Precedents, latitude: float, longitude: float, radius: float) -> Mask:
    fields = precedents.columns.fields
    north, east = np.radians(np.array([fields["latitude"], fields["longitude"]], dtype=float))
    centre_north, centre_east = np.radians([latitude, longitude])
    haversine = (
        np.sin((north - centre_north) / 2) ** 2
        + np.cos(north) * np.cos(centre_north) * np.sin((east - centre_east) / 2) ** 2
    )
    inside: Mask = 2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(haversine, 1))) <= radius
    return inside


def _meets(precedents: Precedents, condition: Condition) -> Mask:
    field = fold(condition.name)
    if field in _FIELDS:
        column = precedents.columns.fields[field]
        test = _date_test(condition) if field == "date" else _text_test(condition)
        verdicts = {text: text is not None and test(fold(str(text))) for text in set(column)}
        return np.array([verdicts[text] for text in column], dtype=bool)
    if field == "scenario":
        return _has_scenario(precedents, condition)
    name = precedents.vocabulary.attribute_name(precedents.kind, condition.name)
    if precedents.code("attribute", name) < 0:
        raise UsageError(
            f"no stored {precedents.kind} has {condition.name!r}; "
            f"a condition names an attribute, an outcome, scenario or one of {', '.join(_FIELDS)}"
        )
    recorded, met = np.zeros((2, len(precedents)), dtype=bool)
    for table in ("attributes", "outcomes", "facts"):
        attribute = precedents.attribute(table, name)
        recorded[attribute.cases] = True
        met[attribute.cases[_values_meeting(attribute.values, condition)[attribute.codes]]] = True
    return recorded & ~met if condition.relation == "!=" else met


def _text_test(condition: Condition) -> Callable[[str], bool]:
    _require_equality(condition)
    return lambda text: (text in condition.choices) == (condition.relation == "=")


def _date_test(condition: Condition) -> Callable[[str], bool]:
    """Dates compare at the precision they share, and must leave no doubt: 2024 is not before 2024-06."""
    try:
        wanted = fold(check_date(condition.wanted))
    except ValueError as error:
        raise UsageError(f"{condition}: {error}") from None

    def test(date: str) -> bool:
        shared = min(len(date), len(wanted))
        if date[:shared] == wanted[:shared]:
            return len(date) >= len(wanted) and condition.relation in ("=", ">=", "<=")
        return condition.relation in (("!=", "<", "<=") if date < wanted else ("!=", ">", ">="))

    return test


def _has_scenario(precedents: Precedents, condition: Condition) -> Mask:
    _require_equality(condition)
    names = [precedents.vocabulary.scenario_name(choice) for choice in condition.choices]
    states = np.array([precedents.scenario_states(name) for name in names])
    return np.asarray((states == 1).any(axis=0) if condition.relation == "=" else (states == 0).all(axis=0))


def _values_meeting(values: DistinctValues, condition: Condition) -> Mask:
    """The values that meet a condition, or for != those that break it."""
    if ordering := _ORDERINGS.get(condition.relation):
        grades = values.like(condition.wanted).ranks
        levels, wanted = (
            (values.midpoints, _number(condition.wanted)) if np.isnan(grades[1]) else (values.ranks, grades[1])
        )
        if np.isnan(wanted):
            raise UsageError(f"{condition}: {condition.wanted!r} is neither a number nor a grade")
        return np.asarray(ordering(levels, wanted))
    definition = values.definition
    choices = {fold(definition.lineage(choice)[0]) if definition else choice for choice in condition.choices}
    lineages = [definition.lineage(word) if definition else [word] for word in values.words.spellings]
    fitting = np.array([not choices.isdisjoint(map(fold, lineage)) for lineage in lineages], dtype=float)
    met = values.total(values.words, fitting[values.words.word]) > 0
    low, high = values.hull
    for number in map(_number, choices):
        met |= (low <= number) & (number <= high)
    return met


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan


def _require_equality(condition: Condition) -> None:
    if condition.relation in _ORDERINGS:
        raise UsageError(f"{condition}: {condition.name} takes only = or !=")
