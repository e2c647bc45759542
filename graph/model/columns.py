"""Cases of one kind as dictionary-coded columns: the form that retrieval scores and the cache holds."""

from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, repeat
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from casegraph.graph.model.case import Case, Kind
from casegraph.graph.model.values import Distribution, Value, fold
from casegraph.graph.model.words import FULL_STOP, stems_in

Codes: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]

SHARED = 0  # The scenario code of a case-level object.

# Each table's first column is the case's row; the others hold codes from the dictionary named here.
TABLES = {
    "attributes": ("attribute", "value"),
    "outcomes": ("attribute", "value"),
    "scenarios": ("scenario",),
    "unrecorded": ("scenario",),
    "ruled_out": ("scenario",),
    "leads_to": ("scenario", "scenario"),
    "objects": ("scenario", "object"),
    "facts": ("scenario", "object", "attribute", "value"),
    "acts_on": ("scenario", "object", "object"),
}
# These tables keep each case's entries in order. `None` marks a plain number: degrees × `TRACK_SCALE`.
SEQUENCES = {"words": ("word",), "track": (None, None)}
ALL_TABLES: dict[str, tuple[str | None, ...]] = {**TABLES, **SEQUENCES}
TRACK_SCALE = 10_000
_PLAIN_FIELDS = (
    *("key", "id", "collection", "name", "number", "date", "place", "severity"),
    *("summary", "response", "lessons", "status", "invented", "country"),
)
FIELDS = (*_PLAIN_FIELDS, "source", "latitude", "longitude", "factors", "recommendations")

_T = TypeVar("_T")


class Dictionary(Generic[_T]):
    """Codes in order of first sight. Items with one identity share a code, and keep the first spelling."""

    def __init__(self, identity: Callable[[_T], Hashable], items: Iterable[_T] = ()) -> None:
        self.items = list(items)
        self._identity = identity
        self._codes: dict[Hashable, int] = {}

    def find(self, item: _T) -> int | None:
        # Filled on first use: a dictionary read from the cache is rarely searched.
        if len(self._codes) < len(self.items):
            self._codes = {self._identity(known): code for code, known in enumerate(self.items)}
        return self._codes.get(self._identity(item))

    def add(self, item: _T) -> int:
        code = self.find(item)
        if code is None:
            code = self._codes[self._identity(item)] = len(self.items)
            self.items.append(item)
        return code

    def copy(self) -> "Dictionary[_T]":
        other = Dictionary(self._identity, self.items)
        other._codes = self._codes.copy()
        return other


def _value_identity(value: Value) -> Hashable:
    if type(value) is list:
        return tuple(value)
    if type(value) is bool:  # True would otherwise equal 1.
        return (bool, value)
    if type(value) is Distribution:
        return frozenset(value.terms.items())
    return value  # type: ignore[return-value]


def new_dictionaries(items: dict[str, list[Any]] | None = None) -> dict[str, Dictionary[Any]]:
    items = items or {"scenario": [""], "object": [], "attribute": [], "value": [], "word": []}
    identities: dict[str, Callable[[Any], Hashable]] = {"value": _value_identity, "word": str}
    return {name: Dictionary(identities.get(name, fold), items[name]) for name in items}


@dataclass(frozen=True)
class Columns:
    kind: Kind
    fields: dict[str, list[Any]]
    """What describes each case, by the names in `FIELDS`."""
    tables: dict[str, Codes]
    """One array for each of `ALL_TABLES`, with a row for each column. A case's entries stand together, in order."""
    dictionaries: dict[str, Dictionary[Any]]
    """May hold items that no case uses any longer."""
    distinct: frozenset[frozenset[str]] = frozenset()
    """Pairs of keys that a person has marked as different events."""
    alike: Sequence[Sequence[Any]] | None = None
    """Each two rows that seem to be of one event, with the reason, if they have been sought already."""

    def __len__(self) -> int:
        return len(self.fields["key"])

    @classmethod
    def from_cases(cls, kind: Kind, cases: Iterable[Case], with_words: bool = True) -> "Columns":
        builder = _Builder()
        for case in cases:
            builder.add(case, with_words)
        tables: dict[str, Codes] = {
            name: np.ascontiguousarray(np.array(flat, dtype=np.int32).reshape(-1, len(ALL_TABLES[name]) + 1).T)
            for name, flat in builder.tables.items()
        }
        return cls(kind, builder.fields, tables, builder.dictionaries)

    def select(self, keep: Mask) -> "Columns":
        """The cases that `keep` marks."""
        if keep.all():
            return self
        new_rows = np.cumsum(keep) - 1
        tables = {name: np.compress(keep[table[0]], table, axis=1) for name, table in self.tables.items()}
        for table in tables.values():
            table[0] = new_rows[table[0]]
        rows = np.flatnonzero(keep).tolist()
        fields = {name: [column[row] for row in rows] for name, column in self.fields.items()}
        return replace(self, fields=fields, tables=tables, alike=None)

    def extended(self, others: Sequence["Columns"]) -> "Columns":
        """These cases followed by the others'."""
        if not any(others):
            return self
        dictionaries = {name: dictionary.copy() for name, dictionary in self.dictionaries.items()}
        fields = {name: list(column) for name, column in self.fields.items()}
        parts = {name: [table] for name, table in self.tables.items()}
        for other in others:
            recode = {
                name: np.array([dictionaries[name].add(item) for item in dictionary.items], dtype=np.int32)
                for name, dictionary in other.dictionaries.items()
            }
            for name, (rows, *columns) in other.tables.items():
                codes = [
                    recode[coded][column] if coded else column
                    for coded, column in zip(ALL_TABLES[name], columns, strict=True)
                ]
                parts[name].append(np.stack([rows + len(fields["key"]), *codes]))
            for name, column in other.fields.items():
                fields[name] += column
        tables = {name: np.hstack(part) for name, part in parts.items()}
        return replace(self, fields=fields, tables=tables, dictionaries=dictionaries, alike=None)


class _Builder:
    def __init__(self) -> None:
        self.fields: dict[str, list[Any]] = {name: [] for name in FIELDS}
        self.tables = {name: array("i") for name in ALL_TABLES}
        self.dictionaries = new_dictionaries()
        # By exact spelling, which spares folding a name each time it is met.
        self._scenario, self._object, self._attribute, self._word = (
            cache(self.dictionaries[name].add) for name in ("scenario", "object", "attribute", "word")
        )

    def add(self, case: Case, with_words: bool) -> None:
        row, tables, value = len(self.fields["key"]), self.tables, self.dictionaries["value"].add
        for name in _PLAIN_FIELDS:
            self.fields[name].append(getattr(case, name))
        self.fields["source"].append(case.source and (case.source.file or case.source.publisher))
        self.fields["latitude"].append(case.position and case.position.latitude)
        self.fields["longitude"].append(case.position and case.position.longitude)
        self.fields["factors"].append([[factor.type, factor.quote, factor.page] for factor in case.factors] or None)
        self.fields["recommendations"].append([[item.quote, item.page] for item in case.recommendations] or None)
        if with_words and case.summary and case.kind == "accident":
            words = map(self._word, [*stems_in(case.summary), FULL_STOP])
            tables["words"].extend(chain.from_iterable(zip(repeat(row), words)))
        for fix in case.track:
            tables["track"].extend((row, round(fix.latitude * TRACK_SCALE), round(fix.longitude * TRACK_SCALE)))
        for table, facts in (("attributes", case.attributes), ("outcomes", case.outcomes)):
            for name, fact in facts.items():
                tables[table].extend((row, self._attribute(name), value(fact)))
        for table, names in (("unrecorded", case.unrecorded), ("ruled_out", case.ruled_out)):
            for name in names:
                tables[table].extend((row, self._scenario(name)))
        for listed in case.scenarios:
            tables["scenarios"].extend((row, self._scenario(listed.type)))
            for later in listed.leads_to:
                tables["leads_to"].extend((row, self._scenario(listed.type), self._scenario(later)))
        for scenario, member in case.all_objects():
            owner = (row, self._scenario(scenario.type) if scenario else SHARED, self._object(member.reference))
            tables["objects"].extend(owner)
            for name, fact in member.attributes.items():
                tables["facts"].extend((*owner, self._attribute(name), value(fact)))
            for other in member.acts_on:
                tables["acts_on"].extend((*owner, self._object(other)))
