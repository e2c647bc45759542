"""An index from objects and their attributes to the stored scenarios that hold them.

A case-level object counts in each scenario of its case, merged with the scenario's own object of that name.
"""

from collections.abc import Sequence
from functools import cached_property
from random import Random

import numpy as np

from casegraph.graph.model.case import ROLES
from casegraph.graph.model.columns import SHARED, Codes, Floats, Mask
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.index.values import UNKNOWN, changes, renumber

ABSENT = 0
_COMBINATIONS = 8  # For each row. Any more possible combinations would take long to count.


class ScenarioIndex:
    """Scenarios are numbered in the order of the table `scenarios`, so each case's stand together."""

    def __init__(self, precedents: Precedents) -> None:
        self.precedents = precedents
        self.cases, self.types = precedents.columns.tables["scenarios"].astype(np.intp)
        self.starts = precedents.starts("scenarios")

    @classmethod
    def of(cls, precedents: Precedents) -> "ScenarioIndex":
        return precedents.kept("scenario index", lambda: cls(precedents))

    def __len__(self) -> int:
        return len(self.cases)

    def scenarios_of(self, case: int) -> range:
        return range(self.starts[case], self.starts[case + 1])

    def type_of(self, scenario: int) -> str:
        return self.precedents.names("scenario")[int(self.types[scenario])]

    def object(self, reference: str) -> "StoredObject":
        code = self.precedents.code("object", reference)
        return self.precedents.kept((StoredObject, code), lambda: StoredObject(self, code))

    @cached_property
    def layouts(self) -> "Layouts":
        return Layouts(self)

    def owners(self, table: str) -> Codes:
        """For each entry of `objects`, `facts` or `acts_on`: its scenario, or for a case-level one `len` + its case."""

        def build() -> Codes:
            cases, types = self.precedents.columns.tables[table][:2]
            # An owner's entries mostly stand together, so one search serves a run of them.
            runs = np.flatnonzero(changes(cases) | changes(types))
            found = self.find(cases[runs], types[runs])
            return np.repeat(found.astype(np.int32), np.diff(runs, append=len(cases)))

        return self.precedents.kept((ScenarioIndex, table), build)

    def find(self, cases: Codes, types: Codes) -> Codes:
        """The numbers of these cases' scenarios of these types, as `owners` gives them."""
        found, own = cases.astype(np.intp) + len(self), types != SHARED
        keys, order = self._keys
        found[own] = order[np.searchsorted(keys, self._key(cases[own], types[own]))]
        return found

    @cached_property
    def _keys(self) -> tuple[Codes, Codes]:
        keys = self._key(self.cases, self.types)
        order = np.argsort(keys, kind="stable")
        return keys[order], order

    def _key(self, cases: Codes, types: Codes) -> Codes:
        return cases.astype(np.int64) * len(self.precedents.names("scenario")) + types


class Layouts:
    """The distinct sets of objects and relations among the scenarios. They are few, so each is compared once."""

    def __init__(self, index: ScenarioIndex) -> None:
        self._index, tables = index, index.precedents.columns.tables
        # Each object and relation adds a random 64-bit mark, so only equal sets have equal sums.
        names = index.precedents.names("object")
        member, source, other = np.frombuffer(Random(0).randbytes(24 * len(names)), dtype=np.uint64).reshape(3, -1)
        sums = np.zeros(len(index) + len(index.precedents), dtype=np.uint64)
        np.add.at(sums, index.owners("objects"), member[tables["objects"][2]])
        np.add.at(sums, index.owners("acts_on"), (source[tables["acts_on"][2]] | 1) * (other[tables["acts_on"][3]] | 1))
        marks, self.of_scenario = np.unique(sums[: len(index)] + sums[len(index) + index.cases], return_inverse=True)
        self._examples = np.empty(len(marks), dtype=np.intp)
        self._examples[self.of_scenario] = np.arange(len(index))

        self._holders, objects = self._held("objects")
        self._holders, self._objects = np.divmod(renumber(self._holders * len(names) + objects)[0], max(len(names), 1))
        roles = np.array([ROLES.index(name.partition("/")[0]) for name in names], dtype=np.intp)
        self.objects_by_role = np.zeros((len(ROLES), len(self)), dtype=np.intp)
        np.add.at(self.objects_by_role, (roles[self._objects], self._holders), 1)
        self._acting, self._sources, self._others = self._held("acts_on")

    def __len__(self) -> int:
        return len(self._examples)

    @cached_property
    def of_case(self) -> Codes:
        """A code for the layouts of each case's scenarios together, which many cases share."""
        marks = np.frombuffer(Random(0).randbytes(8 * len(self)), dtype=np.uint64)
        return np.unique(np.add.reduceat(marks[self.of_scenario], self._index.starts[:-1]), return_inverse=True)[1]

    def best(self, by_layout: Floats) -> Floats:
        """For each code in `of_case`, the highest figure among its layouts."""
        layouts, starts = self._of_codes
        return np.maximum.reduceat(by_layout.take(layouts), starts)

    @cached_property
    def _of_codes(self) -> tuple[Codes, Codes]:
        examples = np.empty(self.of_case.max() + 1, dtype=np.intp)
        examples[self.of_case] = np.arange(len(self.of_case))
        owners, scenarios = self._index.precedents.entries_of("scenarios", examples)
        return self.of_scenario[scenarios], np.flatnonzero(changes(owners))

    def having(self, code: int) -> Mask:
        """The layouts with an object."""
        return self._index.precedents.kept((Layouts, code), lambda: self._marked(self._holders[self._objects == code]))

    def acting(self, code: int) -> dict[int, Mask]:
        """By the other object's code, the layouts in which this one acts on it."""

        def build() -> dict[int, Mask]:
            layouts, others = self._acting[self._sources == code], self._others[self._sources == code]
            # A case-level object may act on one that only some of the case's scenarios have.
            return {o: self._marked(layouts[others == o]) & self.having(o) for o in set(others.tolist())}

        return self._index.precedents.kept((Layouts, code, "acting"), build)

    def names(self, layout: int) -> dict[str, list[tuple[str, int]]]:
        """By role, the names and codes of a layout's objects."""

        def build() -> dict[str, list[tuple[str, int]]]:
            references = self._index.precedents.names("object")
            found: dict[str, list[tuple[str, int]]] = {role: [] for role in ROLES}
            start, stop = self._holders.searchsorted((layout, layout + 1))
            for code in sorted(self._objects[start:stop].tolist(), key=references.__getitem__):
                role, name = references[code].split("/", 1)
                found[role].append((name, code))
            return found

        return self._index.precedents.kept((Layouts, layout, "names"), build)

    def _marked(self, layouts: Codes) -> Mask:
        return np.bincount(layouts, minlength=len(self)) > 0

    def _held(self, table: str) -> list[Codes]:
        """The entries that hold in each layout's example: a column of layouts, then the columns of objects."""
        index = self._index
        layouts, entries = index.precedents.entries_of(table, index.cases[self._examples])
        _, types, *objects = index.precedents.columns.tables[table][:, entries]
        held = (types == SHARED) | (types == index.types[self._examples][layouts])
        return [column[held] for column in (layouts, *objects)]


class StoredObject:
    """One role and name, across the base. Its instances are the sets of values that it has, numbered from 1."""

    def __init__(self, index: ScenarioIndex, code: int) -> None:
        self.code = code
        self.precedents = precedents = index.precedents
        owners = index.owners("objects")[precedents.columns.tables["objects"][2] == code]
        stated = np.arange(len(owners) + 1)
        numbers = np.zeros(len(index) + len(precedents), dtype=np.intp)
        numbers[owners] = stated[1:]
        own, shared = numbers[: len(index)], numbers[len(index) :].take(index.cases)
        merged = (own != ABSENT) & (shared != ABSENT)
        heirs, inherited = own[merged], shared[merged]
        columns: dict[int, Codes] = {}
        for attribute in precedents.attributes_by_object.get(code, ()):
            if precedents.is_compared(name := precedents.names("attribute")[attribute]):
                entries, values = precedents.facts(code, name)
                column = columns[attribute] = np.zeros_like(stated)
                column[numbers.take(index.owners("facts").take(entries))] = values
                column[heirs] = np.where(column[heirs] == UNKNOWN, column[inherited], column[heirs])

        examples, labels = _alike_rows([stated != ABSENT, *columns.values()], len(stated))
        self.instances = labels.take(np.where(own == ABSENT, shared, own))
        """For every stored scenario."""
        self.columns = {attribute: column.take(examples) for attribute, column in columns.items()}
        """By the code of each attribute that is compared: the instances' values, as `Precedents.attribute` has them."""
        flags = np.array([column != UNKNOWN for column in self.columns.values()], dtype=bool).reshape(-1, len(examples))
        examples, self.shape = _alike_rows(list(flags), len(examples))
        self.shapes = flags[:, examples].T
        """The sets of attributes that occur, as flags for `columns`. `shape` gives each instance's."""


def _alike_rows(columns: Sequence[Codes | Mask], length: int) -> tuple[Codes, Codes]:
    """A row for each label, and each row's label: equal only for equal rows, and 0 for a first row of zeros.

    Rows that are too varied to be worth merging each keep a label of their own.
    """
    labels: Codes = np.zeros(length, dtype=np.intp)
    count = 1
    for column in columns:
        size = int(column.max()) + 1
        if count * size > _COMBINATIONS * length:
            seen, labels = renumber(labels)
            if (count := len(seen)) * size > _COMBINATIONS * length:
                return np.arange(length), np.arange(length)
        labels, count = labels * size + column, count * size
    seen, labels = renumber(labels)
    examples = np.empty_like(seen)
    examples[labels] = np.arange(length)
    return examples, labels
