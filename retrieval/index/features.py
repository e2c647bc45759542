"""Both kinds of case as one table: the features known beforehand, and the questions about what followed."""

from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

import numpy as np

from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.graph.model.values import Value, fold
from casegraph.retrieval.index.precedents import Attribute, Precedents
from casegraph.retrieval.index.scenarios import ScenarioIndex
from casegraph.retrieval.index.values import UNKNOWN, DistinctValues, changes
from casegraph.retrieval.published.base_rates import outcome_table, scenario_table, to_logs

_SUREST = 1e-4


def label_of(reference: str | None, name: str) -> str:
    return f"{reference}/{name}" if reference else name


class Feature:
    """A typhoon's attribute, or one attribute of one of an accident's objects, with one value for each case."""

    def __init__(self, precedents: Precedents, reference: str | None, name: str) -> None:
        self._precedents = precedents
        self.reference, self.name = reference, name
        self.label = label_of(reference, name)
        self.key = fold(self.label)
        definition = precedents.definition(name)
        self.hindsight = bool(definition and (definition.hindsight or definition.outcome))

    @cached_property
    def _attribute(self) -> Attribute:
        return self._precedents.attribute("facts" if self.reference else "attributes", self.name)

    @cached_property
    def values(self) -> DistinctValues:
        return self._attribute.values

    @cached_property
    def cases(self) -> int:
        """How many know it."""
        return int(np.count_nonzero(self.codes))

    @cached_property
    def codes(self) -> Codes:
        """Where an accident's scenarios disagree, the value that was known first."""
        if not self.reference:
            return self._precedents.column("attributes", self.name)
        return self._columns[1]

    @cached_property
    def first_reported(self) -> Codes:
        """The codes without the values that belong to an accident's later scenarios."""
        return self._columns[0] if self.reference else self.codes

    @cached_property
    def counts(self) -> Codes:
        return np.bincount(self.codes, minlength=len(self.values))

    def code_of(self, value: Value) -> int:
        """UNKNOWN for a value that is not stored."""
        stored, wanted = self._attribute.stored, self._precedents.columns.dictionaries["value"].find(value)
        place = len(stored) if wanted is None else int(stored.searchsorted(wanted))
        return place + 1 if place < len(stored) and stored.item(place) == wanted else UNKNOWN

    @cached_property
    def _columns(self) -> tuple[Codes, Codes]:
        precedents = self._precedents
        entries, values = precedents.facts(precedents.code("object", self.reference or ""), self.name)
        cases, early = precedents.columns.tables["facts"][0].take(entries), opening(precedents, "facts").take(entries)

        def column(among: Mask) -> Codes:
            own = np.flatnonzero(among)
            firsts = own.compress(changes(cases.take(own)))
            codes = np.zeros(len(precedents), dtype=np.intp)
            codes[cases.take(firsts)] = values.take(firsts)
            return codes

        first = column(early)
        return first, first if early.all() else np.where(first, first, column(~early))


def features_of(precedents: Precedents) -> dict[str, Feature]:
    """Every attribute that is compared, by its key, in the order of the keys."""

    def build() -> dict[str, Feature]:
        names, tables = precedents.names("attribute"), precedents.columns.tables
        if precedents.kind == "typhoon":
            counts = enumerate(np.bincount(tables["attributes"][1]).tolist())
            found = [Feature(precedents, None, names[name]) for name, count in counts if count]
        else:
            references, held = precedents.names("object"), precedents.attributes_by_object.items()
            found = [Feature(precedents, references[member], names[name]) for member, own in held for name in own]
        return {f.key: f for f in sorted(found, key=lambda f: f.key) if precedents.is_compared(f.name)}

    return precedents.kept(features_of, build)


def opening(precedents: Precedents, table: str) -> Mask:
    """Which entries of `objects`, `facts` or `acts_on` are case-level, or of a scenario to which no other leads."""

    def build() -> Mask:
        index, (cases, _, later) = ScenarioIndex.of(precedents), precedents.columns.tables["leads_to"]
        opens = np.ones(len(index) + len(precedents), dtype=bool)
        opens[index.find(cases, later)] = False
        return opens.take(index.owners(table))

    return precedents.kept((opening, table), build)


@dataclass(frozen=True)
class Consequences:
    """What followed in each case: a column for each scenario (1 or 0) or outcome (its log), NaN where unrecorded."""

    names: list[str]
    table: Floats
    are_chances: bool

    @classmethod
    def of(cls, precedents: Precedents) -> "Consequences":
        def build() -> Consequences:
            if precedents.kind == "accident":
                return cls(*scenario_table(precedents), are_chances=True)
            names, amounts = outcome_table(precedents)
            return cls(names, to_logs(amounts), are_chances=False)

        return precedents.kept("answers", build)

    @cached_property
    def recorded(self) -> Mask:
        return ~np.isnan(self.table)

    @cached_property
    def counts(self) -> Codes:
        return np.asarray(self.recorded.sum(axis=0))

    @cached_property
    def means(self) -> Floats:
        return np.asarray(np.nansum(self.table, axis=0) / np.maximum(self.counts, 1))

    @cached_property
    def levels(self) -> Floats:
        """Of an average case. Half a case each way keeps a scenario that every case has short of certain."""
        if not self.are_chances:
            return self.means
        return self.to_level((self.means * self.counts + 0.5) / (self.counts + 1))

    @cached_property
    def deviations(self) -> Floats:
        return np.asarray(np.sqrt(np.nansum((self.table - self.means) ** 2, axis=0) / np.maximum(self.counts - 1, 1)))

    def part(self, rows: Codes, columns: Codes | None = None) -> "Consequences":
        if columns is None:
            return Consequences(self.names, self.table[rows], self.are_chances)
        return Consequences(
            [self.names[column] for column in columns], self.table[np.ix_(rows, columns)], self.are_chances
        )

    def to_level(self, means: Floats) -> Floats:
        """The scale on which effects add up: log odds for a scenario; an outcome is in logs already."""
        if not self.are_chances:
            return means
        chances = np.minimum(np.maximum(means, _SUREST), 1 - _SUREST)
        return np.asarray(np.log(chances / (1 - chances)))

    def from_level(self, levels: Floats) -> Floats:
        return (1 + np.tanh(levels / 2)) / 2 if self.are_chances else levels


def lots(precedents: Precedents) -> Codes:
    """A number drawn for each case from its key alone, so that samples depend on neither order nor other cases."""

    def build() -> Codes:
        drawn = np.array([crc32(key.encode()) for key in precedents.columns.fields["key"]], dtype=np.uint64)
        # A checksum is linear in its input: multiplying scatters the runs that consecutive ids make.
        return drawn * np.uint64(0x9E3779B97F4A7C15)

    return precedents.kept(lots, build)


def draw(precedents: Precedents, rows: Codes, size: int) -> Codes:
    """A sample of the rows, in the order of their lots."""
    drawn = lots(precedents)
    if size < len(rows):
        rows = rows[drawn[rows] <= np.partition(drawn[rows], size - 1)[size - 1]]
    return rows[np.lexsort((precedents.id_order[rows], drawn[rows]))[:size]]
