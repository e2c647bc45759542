"""The stored cases of one kind, indexed for scoring. Each index is built when first used, then kept."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar
from zlib import crc32

import numpy as np

from casegraph.graph.identity.sameness import evidently_differ
from casegraph.graph.identity.twins import event_labels
from casegraph.graph.model.case import ALL_OTHERS, Case, CaseObject, Scenario
from casegraph.graph.model.columns import Codes, Columns, Floats, Mask
from casegraph.graph.model.values import Value, fold
from casegraph.graph.results.answers import Match
from casegraph.graph.vocabulary import AttributeType, Vocabulary
from casegraph.retrieval.index.values import DistinctValues, renumber

OTHER = "Other"

_T = TypeVar("_T")
_DESCRIPTION = (
    *("id", "key", "collection", "name", "number", "date", "place", "country"),
    *("status", "invented", "source", "response", "lessons"),
)


def is_placeholder(scenario: Scenario) -> bool:
    """Whether it is an Other that names no hazard."""
    return fold(scenario.type) == fold(OTHER) and not any(member.role == "hazard" for member in scenario.objects)


@dataclass(frozen=True)
class Attribute:
    """Every stored value under one attribute name, whichever object has it."""

    values: DistinctValues
    stored: Codes
    """For each known value, its code in the columns' dictionary, ascending."""
    entries: Codes
    """Where each stands in its table, ascending."""
    cases: Codes
    codes: Codes


class Precedents:
    def __init__(self, columns: Columns, vocabulary: Vocabulary) -> None:
        self.columns = columns
        self.kind = columns.kind
        self.vocabulary = vocabulary
        self._kept: dict[object, Any] = {}

    def __len__(self) -> int:
        return len(self.columns)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process builds its own indexes."""
        return Precedents, (self.columns, self.vocabulary)

    @cached_property
    def everyone(self) -> Mask:
        """Marks every case. All targets share it, so it cannot be written to."""
        everyone = np.ones(len(self), dtype=bool)
        everyone.flags.writeable = False
        return everyone

    def part(self, keep: Mask) -> "Precedents":
        """The cases that `keep` marks."""
        return Precedents(self.columns.select(keep), self.vocabulary)

    def kept(self, key: object, build: Callable[[], _T]) -> _T:
        """Something derived from these cases, built once for all targets. The key must be hashable."""
        if key not in self._kept:
            self._kept[key] = build()
        found: _T = self._kept[key]
        return found

    def code(self, dictionary: str, name: str) -> int:
        """The code of a scenario, object or attribute name; -1, which no case has, for one never seen."""
        found = self.columns.dictionaries[dictionary].find(name)
        return -1 if found is None else found

    def names(self, dictionary: str) -> list[str]:
        return self.columns.dictionaries[dictionary].items

    def definition(self, name: str) -> AttributeType | None:
        return self.vocabulary.attribute(self.kind, name)

    def unit(self, name: str) -> str | None:
        return definition.unit if (definition := self.definition(name)) else None

    def is_compared(self, name: str) -> bool:
        definition = self.definition(name)
        return not (definition and definition.identifier)

    def attribute(self, table: str, name: str) -> Attribute:
        """An attribute from the table `attributes`, `outcomes` or `facts`."""

        def build() -> Attribute:
            cases, *_, names, value_codes = self.columns.tables[table]
            entries = np.flatnonzero(names == self.code("attribute", name))
            (stored, codes), items = renumber(value_codes.take(entries)), self.names("value")
            values = DistinctValues([items[code] for code in stored.tolist()], self.definition(name))
            return Attribute(values, stored, entries, cases.take(entries), codes + 1)

        return self.kept((table, name), build)

    def column(self, table: str, name: str) -> Codes:
        """A typhoon attribute or outcome as one code for each case."""
        found = self.attribute(table, name)
        return self.kept((table, name, "column"), lambda: np.bincount(found.cases, found.codes, len(self)).astype(int))

    @cached_property
    def attributes_by_object(self) -> dict[int, list[int]]:
        """In codes, the attributes that each object has in some accident."""
        _, _, objects, attributes, _ = self.columns.tables["facts"]
        width, found = len(self.names("attribute")), defaultdict(list)
        for pair in renumber(objects.astype(np.intp) * width + attributes)[0].tolist():
            found[pair // width].append(pair % width)
        return dict(found)

    def facts(self, member: int, name: str) -> tuple[Codes, Codes]:
        """An attribute that the object with this code has: its entries in `facts`, and their codes in `attribute`."""
        attribute, code = self.attribute("facts", name), self.code("attribute", name)
        if sum(code in own for own in self.attributes_by_object.values()) == 1:
            return attribute.entries, attribute.codes
        own = self.columns.tables["facts"][2].take(attribute.entries) == member
        return attribute.entries.compress(own), attribute.codes.compress(own)

    def starts(self, table: str) -> Codes:
        """Where each case's part of a table begins, and then where the last ends."""
        cases = self.columns.tables[table][0]
        starts: Codes = self.kept(table, lambda: cases.searchsorted(np.arange(len(self) + 1, dtype=cases.dtype)))
        return starts

    def entries(self, table: str, row: int) -> Codes:
        """One case's part of a table, without the column of case rows."""
        starts = self.starts(table)
        return self.columns.tables[table][1:, starts.item(row) : starts.item(row + 1)]

    def entries_of(self, table: str, rows: Codes) -> tuple[Codes, Codes]:
        """Several cases' entries: the place in `rows` of each one's case, and its place in the table."""
        starts = self.starts(table)
        sizes = starts[rows + 1] - starts[rows]
        owners = np.repeat(np.arange(len(rows)), sizes)
        return owners, np.arange(len(owners)) + (starts[rows] + sizes - np.cumsum(sizes))[owners]

    def values_of(self, table: str, row: int) -> dict[str, Value]:
        """One typhoon's attributes or outcomes, the vocabulary's in its order and then the rest by name."""
        names, values, places = self.names("attribute"), self.names("value"), self._attribute_places
        found = dict(zip(*self.entries(table, row).tolist(), strict=True))
        return {names[name]: values[found[name]] for name in sorted(found, key=places.__getitem__)}

    @cached_property
    def _attribute_places(self) -> list[int]:
        names = self.names("attribute")
        places = {name: place for place, name in enumerate(self.vocabulary.in_order(self.kind, names))}
        return [places[name] for name in names]

    def as_target(self, row: int) -> Case:
        """All that the default methods compare of a stored case, with an accident's objects merged."""
        scenarios, references, attributes, values = map(self.names, ("scenario", "object", "attribute", "value"))
        members = {
            code: CaseObject.model_construct(role=role, name=name, attributes={}, acts_on=[], evidence={})
            for code in dict.fromkeys(self.entries("objects", row)[1].tolist())
            for role, name in [references[code].split("/", 1)]
        }
        for _, member, attribute, value in self.entries("facts", row).T.tolist():
            members[member].attributes[attributes[attribute]] = values[value]
        for _, member, other in self.entries("acts_on", row).T.tolist():
            members[member].acts_on.append(references[other])
        listed, ruled_out = (
            [scenarios[code] for code in self.entries(table, row)[0].tolist()] for table in ("scenarios", "ruled_out")
        )
        stated = {
            "attributes": self.values_of("attributes", row),
            "objects": list(members.values()),
            "scenarios": [Scenario(type=name) for name in listed],
            "ruled_out": ruled_out,
            **{name: self.columns.fields[name][row] for name in ("name", "date", "country", "summary")},
        }
        return Case(id=self.columns.fields["id"][row], kind=self.kind).model_copy(update=stated)

    def scenario_states(self, name: str) -> Floats:
        """For each case, 1 if it has the scenario, 0 if it does not, and NaN if it leaves it unrecorded."""
        states = np.zeros(len(self))
        for table, listed, state in (
            ("unrecorded", ALL_OTHERS, np.nan),
            ("unrecorded", name, np.nan),
            ("ruled_out", name, 0),
            ("scenarios", name, 1),
        ):
            cases, types = self.columns.tables[table]
            states[cases[types == self.code("scenario", listed)]] = state
        return states

    @cached_property
    def filed_under_other(self) -> Mask:
        """The accidents whose scenario Other names no hazard: it only stands in for an event that is not known."""
        (cases, types), other = self.columns.tables["scenarios"], self.code("scenario", OTHER)
        holders, scenarios, objects = self.columns.tables["objects"]
        hazards = np.array([name.startswith("hazard/") for name in self.names("object")], dtype=bool)
        own, listing = np.flatnonzero(scenarios == other), cases[types == other]
        filed = np.zeros(len(self), dtype=bool)
        filed[listing] = True
        filed[holders[own[hazards[objects[own]]]]] = False
        return filed

    @cached_property
    def rows(self) -> dict[str, int]:
        """By key."""
        return {key: row for row, key in enumerate(self.columns.fields["key"])}

    def own_row(self, target: Case) -> int | None:
        """The row of the target itself, if it is stored. An id alone proves little: every table has a row 1."""
        fields, row = self.columns.fields, self.rows.get(target.key)
        if row is None or evidently_differ(target, fields["name"][row], fields["date"][row]):
            return None
        return row

    @cached_property
    def id_order(self) -> Codes:
        """Each case's place when sorted by id, then collection."""
        order = sorted(range(len(self)), key=self.columns.fields["collection"].__getitem__)
        order.sort(key=self.columns.fields["id"].__getitem__)
        places = np.empty(len(self), dtype=np.intp)
        places[order] = np.arange(len(self))
        return places

    @cached_property
    def _random_keys(self) -> Codes:
        checksums = np.array([crc32(key.encode()) for key in self.columns.fields["key"]], dtype=np.uint64)
        # A checksum is linear in its input: multiplying scatters the runs that consecutive ids make.
        return checksums * np.uint64(0x9E3779B97F4A7C15)

    def sample(self, rows: Codes, size: int) -> Codes:
        """Some of the rows in a random order, which depends on nothing but their keys."""
        keys = self._random_keys
        if size < len(rows):
            rows = rows[keys[rows] <= np.partition(keys[rows], size - 1)[size - 1]]
        return rows[np.lexsort((self.id_order[rows], keys[rows]))[:size]]

    @cached_property
    def events(self) -> Codes:
        """A label for each case, equal for the records of one event: the place in id order of one of them."""
        return event_labels(self.columns, self.id_order)

    @cached_property
    def event_sizes(self) -> Codes:
        """By label, how many records each event has."""
        return np.bincount(self.events)

    def records_for(self, events: int) -> int:
        """So many records are sure to be of at least this many events."""
        largest = self.kept("largest events", lambda: np.cumsum(-np.sort(-self.event_sizes[self.event_sizes > 1]) - 1))
        return events + (int(largest[:events][-1]) if len(largest) else 0)

    def best(self, scores: Floats, top: int, allowed: Mask) -> Codes:
        """The rows of the highest scores, with ties in id order."""
        counted = scores if (everyone := allowed.all()) else scores[allowed]
        largest = max(counted.max(), -counted.min()) or 1
        last = np.partition(counted, -top)[-top] if top < len(counted) else -np.inf
        contending = scores >= last - 2e-12 * largest
        rows = np.flatnonzero(contending if everyone else contending & allowed)
        # Rounding lets scores tie that differ only by the order of their sums.
        return rows[np.lexsort((self.id_order[rows], -np.round(scores[rows] / largest, 12)))[:top]]

    def match(self, row: int, score: float, **explanation: Any) -> Match:
        fields = self.columns.fields
        explanation |= {name: said for name in _DESCRIPTION if (said := fields[name][row]) is not None}
        if self.kind == "typhoon":
            explanation["outcomes"] = self.values_of("outcomes", row)
        return Match(score=score, **explanation)
