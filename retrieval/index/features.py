"""Both kinds of case as one table of features: the attributes that are compared, with one value for each case."""

from collections.abc import Hashable, Sequence
from functools import cached_property

import numpy as np

from casegraph.graph.model.columns import Codes, Mask
from casegraph.graph.model.values import Value, fold
from casegraph.graph.tracks.background import BACKGROUND, background
from casegraph.retrieval.index.precedents import Attribute, Precedents
from casegraph.retrieval.index.scenarios import ScenarioIndex
from casegraph.retrieval.index.values import UNKNOWN, DistinctValues, changes

_PERIODS = {"Month": 12, "Hour": 24}


def label_of(reference: str | None, name: str) -> str:
    return f"{reference}/{name}" if reference else name


class Feature:
    """A typhoon's attribute, or one attribute of one of an accident's objects, with one value for each case."""

    def __init__(self, precedents: Precedents, reference: str | None, name: str) -> None:
        self.precedents = precedents
        self.reference, self.name = reference, name
        self.label = label_of(reference, name)
        self.key = fold(self.label)
        definition = precedents.definition(name)
        self.hindsight = bool(definition and (definition.hindsight or definition.outcome))
        self.period = _PERIODS.get(name) if reference else None
        """If its values go round, as December does to January."""

    @cached_property
    def _attribute(self) -> Attribute:
        return self.precedents.attribute("facts" if self.reference else "attributes", self.name)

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
            return self.precedents.column("attributes", self.name)
        return self._columns[1]

    @cached_property
    def first_reported(self) -> Codes:
        """The codes without the values that belong to an accident's later scenarios."""
        return self._columns[0] if self.reference else self.codes

    @cached_property
    def counts(self) -> Codes:
        return np.bincount(self.codes, minlength=len(self.values))

    @cached_property
    def disputed(self) -> Mask:
        """The accidents whose scenarios give it different values."""
        disputed = np.zeros(len(self.codes), dtype=bool)
        if self.reference:
            entries, values = self.precedents.facts(self.precedents.code("object", self.reference), self.name)
            cases = self.precedents.columns.tables["facts"][0].take(entries)
            disputed[cases[values != self.codes[cases]]] = True
        return disputed

    def code_of(self, value: Value) -> int:
        """UNKNOWN for a value that is not stored."""
        stored, wanted = self._attribute.stored, self.precedents.columns.dictionaries["value"].find(value)
        place = len(stored) if wanted is None else int(stored.searchsorted(wanted))
        return place + 1 if place < len(stored) and stored.item(place) == wanted else UNKNOWN

    @cached_property
    def _columns(self) -> tuple[Codes, Codes]:
        precedents = self.precedents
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


class BackgroundFeature(Feature):
    """What a storm's date and country say, where no stored attribute has that name."""

    def __init__(self, precedents: Precedents, name: str, by_case: Sequence[Value | None]) -> None:
        super().__init__(precedents, None, name)
        known = [value for value in dict.fromkeys(by_case) if value is not None]
        self._codes: dict[Value | None, int] = {value: code for code, value in enumerate([None, *known])}
        self.values = DistinctValues(known, precedents.definition(name))
        self.codes = np.fromiter(map(self._codes.__getitem__, by_case), dtype=np.intp)

    def code_of(self, value: Value) -> int:
        return self._codes.get(value, UNKNOWN) if isinstance(value, Hashable) else UNKNOWN


def _background_features(precedents: Precedents) -> list[Feature]:
    dates, countries = (precedents.columns.fields[name] for name in ("date", "country"))
    said = list(map(background, dates, countries)) if any(dates) or any(countries) else []
    return [BackgroundFeature(precedents, name, [own.get(name) for own in said]) for name in BACKGROUND]


def features_of(precedents: Precedents) -> dict[str, Feature]:
    """Every attribute that is compared, by its key, in the order of the keys."""

    def build() -> dict[str, Feature]:
        names, tables = precedents.names("attribute"), precedents.columns.tables
        if precedents.kind == "typhoon":
            counts = enumerate(np.bincount(tables["attributes"][1]).tolist())
            found = [feature for feature in _background_features(precedents) if feature.cases]
            found += [Feature(precedents, None, names[name]) for name, count in counts if count]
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
