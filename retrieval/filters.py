"""Limits on which cases may serve as precedents. A case that does not record a fact cannot meet a condition on it."""

import operator
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from casegraph.graph.errors import UsageError
from casegraph.graph.geography.countries import countries, country_code, country_name
from casegraph.graph.geography.towns import find_town
from casegraph.graph.model.case import ALL_OTHERS, check_date
from casegraph.graph.model.columns import Codes, Mask
from casegraph.graph.model.values import fold
from casegraph.graph.vocabulary.chains import scenario_named
from casegraph.retrieval.index.particulars import DEAD_OR_MISSING, LOST, dead_or_missing, own_facts
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.index.tracks import passes_within
from casegraph.retrieval.index.values import DistinctValues
from casegraph.retrieval.query import Options
from casegraph.retrieval.spelling import closest_name, did_you_mean

_FIELDS = ("id", "collection", "name", "number", "date", "place", "severity", "status", "source", "invented", "country")
_ORIGINS = ("collection", "source", "status", "invented")
_FEW_VALUED = ("collection", "severity", "status")
_COUNTRIES = ("flag", "country", "landfall country")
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
    town: str = ""

    @classmethod
    def of(cls, options: Options) -> "Scope":
        texts = [options.where] if isinstance(options.where, str) else options.where
        conditions = [Condition.parse(text) for text in texts]
        if options.before is not None:
            conditions.append(Condition("date", "<", str(options.before)))
        return cls(tuple(sorted(conditions, key=str)), *(() if options.near is None else _circle(options.near)))

    def __str__(self) -> str:
        near = [f"within {self.near[2]:g} km of " + (self.town or "{:g}, {:g}".format(*self.near))] if self.near else []
        return " and ".join([*map(str, self.conditions), *near])

    @property
    def withholds(self) -> bool:
        """Whether it leaves cases out as not to be known or trusted, so that nothing may be learned from them."""
        return any(
            fold(condition.name) in _ORIGINS or (fold(condition.name) == "date" and condition.relation in ("<", "<="))
            for condition in self.conditions
        )

    def admits(self, precedents: Precedents) -> Mask:
        admitted = np.ones(len(precedents), dtype=bool)
        for condition in self.conditions:
            admitted &= _judge(precedents, condition).met
        if self.near:
            admitted &= passes_within(precedents, *self.near)
        return admitted

    def notes(self, precedents: Precedents) -> list[str]:
        """For each condition, how many cases that meet the others are left out because it cannot judge them."""
        verdicts, notes = {condition: _judge(precedents, condition) for condition in self.conditions}, []
        possible = np.all([verdict.met | ~verdict.judged for verdict in verdicts.values()], axis=0)
        for condition, verdict in verdicts.items():
            if count := int((unjudged := possible & ~verdict.judged).sum()):
                cases = f"{count:,} {precedents.kind}{'s' * (count > 1)}"
                notes.append(f"Left out: {cases} that could not be judged by {condition}, for lack of a record.")
                if precedents.vocabulary.attribute_name(precedents.kind, condition.name) in LOST and (
                    summed := int((unjudged & (dead_or_missing(precedents) > 0)).sum())
                ):
                    better = f"{DEAD_OR_MISSING}{condition.relation}{condition.wanted}"
                    notes[-1] += f' {summed:,} of them did lose people; to judge those too, use "{better}".'
        return notes


class _Verdict(NamedTuple):
    judged: Mask
    met: Mask


def _circle(near: str | tuple[float, float, float]) -> tuple[tuple[float, float, float], str]:
    """With the town at its centre, if one is named."""
    parts: Sequence[float | str] = near.lower().removesuffix("km").split(",") if isinstance(near, str) else near
    place = ""
    if isinstance(near, str) and np.isnan(_number(str(parts[0]))) and _number(str(parts[-1])) > 0:
        town = find_town(near.rpartition(",")[0])
        parts, place = (town.latitude, town.longitude, parts[-1]), f"{town.name}, {country_name(town.country)}"
    with suppress(ValueError):
        latitude, longitude, radius = map(float, parts)
        if abs(latitude) <= 90 and abs(longitude) <= 180 and radius > 0:
            return (latitude, longitude, radius), place
    examples = "such as 22.3,114.2,200, or a town as in Zhuhai,150"
    raise UsageError(f"near takes latitude, longitude and a radius in km, {examples}; not {near!r}")


def _judge(precedents: Precedents, condition: Condition) -> _Verdict:
    field = fold(condition.name)
    if field in _FIELDS and not (field == "country" and precedents.code("attribute", field) >= 0):
        column = precedents.columns.fields[field]
        test = _date_test(condition) if field == "date" else _text_test(condition, set(column) - {None})
        verdicts = {text: -1 if text is None else test(fold(str(text))) for text in set(column)}
        said = np.fromiter(map(verdicts.__getitem__, column), dtype=np.int8)
        return _Verdict(said >= 0, said > 0)
    if field == "scenario":
        return _has_scenario(precedents, condition)
    if field == "factor" and precedents.code("attribute", field) < 0:
        return _has_factor(precedents, condition)
    judged, met = np.zeros((2, len(precedents)), dtype=bool)
    for values, cases, codes in _recorded(precedents, condition.name):
        if len(cases):
            judged[cases] = True
            met[cases[_values_meeting(values, condition)[codes]]] = True
    return _Verdict(judged, judged & ~met if condition.relation == "!=" else met)


def _recorded(precedents: Precedents, given: str) -> list[tuple[DistinctValues, Codes, Codes]]:
    """An attribute's values, with the cases that have it and their codes. "Other vessel/Length" names its object."""
    vocabulary, kind = precedents.vocabulary, precedents.kind
    holder, _, name = ("", "", given) if precedents.code("attribute", given) >= 0 else given.rpartition("/")
    name = vocabulary.attribute_name(kind, name)
    if kind == "accident" and name == DEAD_OR_MISSING and not holder:
        cases = np.flatnonzero(~np.isnan(sums := dead_or_missing(precedents)))
        numbers, codes = np.unique(sums[cases], return_inverse=True)
        return [(DistinctValues(numbers.tolist(), None), cases, codes + 1)]
    if precedents.code("attribute", name) < 0:
        raise UsageError(
            f"no stored {kind} has {given!r}{did_you_mean(name, precedents.names('attribute'))}"
            f"; a condition names an attribute, an outcome, scenario, factor or one of {', '.join(_FIELDS)}"
        )
    if kind == "accident":
        return [(precedents.attribute("facts", name).values, *own_facts(precedents, name, holder))]
    found = (precedents.attribute(table, name) for table in ("attributes", "outcomes"))
    return [(attribute.values, attribute.cases, attribute.codes) for attribute in found]


def _text_test(condition: Condition, stored: Collection[str]) -> Callable[[str], bool]:
    _require_equality(condition)
    choices = set(map(_as_country, condition.choices)) if fold(condition.name) in _COUNTRIES else condition.choices
    if fold(condition.name) in _FEW_VALUED:
        for choice in set(choices).difference(map(fold, stored)):
            if closest_name(choice, stored):
                raise _unknown(condition, choice, stored)
    return lambda text: (text in choices) == (condition.relation == "=")


def _as_country(text: str) -> str:
    return fold(country_code(text) or text)


def _unknown(condition: Condition, choice: str, known: Iterable[str]) -> UsageError:
    return UsageError(f"{condition}: no {condition.name} is called {choice!r}{did_you_mean(choice, known)}")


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


def _has_scenario(precedents: Precedents, condition: Condition) -> _Verdict:
    _require_equality(condition)
    vocabulary, names = precedents.vocabulary, []
    for choice in condition.choices:
        name = choice if precedents.code("scenario", choice) >= 0 else scenario_named(vocabulary, choice)
        if name is None:
            known = {*precedents.names("scenario"), *(entry.name for entry in vocabulary.scenarios)} - {"", ALL_OTHERS}
            raise _unknown(condition, choice, sorted(known))
        names.append(name)
    states = np.array([precedents.scenario_states(name) for name in names])
    has, lacks = (states == 1).any(axis=0), (states == 0).all(axis=0)
    return _Verdict(has | lacks, has if condition.relation == "=" else lacks)


def _has_factor(precedents: Precedents, condition: Condition) -> _Verdict:
    """A case that records no factor at all cannot be judged."""
    _require_equality(condition)
    spell = cache(precedents.vocabulary.factor_name)
    held = [{spell(name) for name, *_ in factors or ()} for factors in precedents.columns.fields["factors"]]
    known = {fold(name): name for name in {factor.name for factor in precedents.vocabulary.factors}.union(*held)}
    for choice in condition.choices:
        if fold(spell(choice)) not in known:
            raise _unknown(condition, choice, sorted(known.values()))
    wanted = {known[fold(spell(choice))] for choice in condition.choices}
    judged, has = np.array([(bool(own), not wanted.isdisjoint(own)) for own in held], dtype=bool).T
    return _Verdict(judged, has if condition.relation == "=" else judged & ~has)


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
    lineages = [definition.lineage(word) if definition else [word] for word in values.words.spellings]
    spell = _as_country if definition and fold(definition.name) in _COUNTRIES else fold
    choices = {spell(_term(values, condition, choice, spell is _as_country)) for choice in condition.choices}
    fitting = np.array([not choices.isdisjoint(map(spell, lineage)) for lineage in lineages], dtype=float)
    met = values.total(values.words, fitting[values.words.word]) > 0
    low, high = values.hull
    for number in map(_number, choices):
        met |= (low <= number) & (number <= high)
    return met


def _term(values: DistinctValues, condition: Condition, choice: str, is_country: bool) -> str:
    """A value by its name in the vocabulary. One that nobody knows is a slip, unless any text may stand there."""
    definition = values.definition
    for spelling in (choice, choice.removesuffix("s"), re.sub("ies$", "y", choice)):
        if definition and (term := definition.term(spelling)):
            return term.name
        if spelling in map(fold, values.words.spellings) or (is_country and country_code(spelling)):
            return spelling
    known = [term.name for term in definition.terms] if definition else []
    known += [country.name for country in countries().values()] if is_country else []
    stored = [item for item in values.items if isinstance(item, str)]
    is_free = (definition and definition.identifier) or not (known or closest_name(choice, stored))
    if is_free or not np.isnan(_number(choice)):
        return choice
    raise _unknown(condition, choice, known + stored)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan


def _require_equality(condition: Condition) -> None:
    if condition.relation in _ORDERINGS:
        raise UsageError(f"{condition}: {condition.name} takes only = or !=")
