"""Stored cases turned back into targets: what could be known at the start, and what is then to be predicted."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from casegraph.graph.errors import UsageError
from casegraph.graph.model.case import Case, CaseObject, Position, Scenario
from casegraph.graph.model.columns import SHARED, Floats
from casegraph.graph.model.values import Value, fold
from casegraph.graph.vocabulary import AttributeType, Vocabulary
from casegraph.graph.vocabulary.chains import EVENT_KIND
from casegraph.retrieval.index.precedents import OTHER, Precedents
from casegraph.retrieval.index.terms import opening_of, thesaurus
from casegraph.retrieval.published.base_rates import outcome_table, scenario_table

_RESTATED_SHARE = 0.3  # Low enough for both halves of a code such as "Capsizing or listing".


def with_hindsight(precedents: Precedents, names: Sequence[str]) -> Vocabulary:
    """The base's vocabulary with these attributes marked as hindsight, which keeps them out of fits too."""
    marked = []
    for name in names:
        entry = precedents.definition(name) or AttributeType(name=name.strip() or "?", kind=precedents.kind)
        if (code := precedents.code("attribute", entry.name)) < 0:
            raise UsageError(f"cannot hide {name!r}: no stored {precedents.kind} has that attribute")
        marked.append(entry.model_copy(update={"name": precedents.names("attribute")[code], "hindsight": True}))
    return precedents.vocabulary.extended(Vocabulary(attributes=marked)) if marked else precedents.vocabulary


class Targets:
    def __init__(self, cases: Precedents, with_text: bool = True) -> None:
        self.cases, self._with_text = cases, with_text and cases.kind == "accident"
        self._values = cases.columns.dictionaries["value"].items
        entries = map(cases.definition, cases.names("attribute"))
        self._foreseen = [not (entry and (entry.hindsight or entry.outcome or entry.identifier)) for entry in entries]
        _, _, holders, names, _ = cases.columns.tables["facts"]
        self._with_hindsight = set(holders[~np.array(self._foreseen, dtype=bool)[names]].tolist())
        described = [entry for entry in cases.vocabulary.attributes if entry.object]
        initial = next((entry.object for entry in described if entry.name == EVENT_KIND), None)
        self._initial_event = cases.code("object", initial or "")
        self._event_kind = cases.code("attribute", EVENT_KIND)
        # Flames, damage and the like, each of which tells that some scenario happened.
        self._signs = self._objects(e.object for e in described if e.object != initial and _is_hazard(e.object))
        self._afterwards = self._objects(entry.object for entry in described)
        self._afterwards -= self._objects(entry.object for entry in described if not entry.hindsight)
        self._afterwards |= self._objects(name for name in cases.names("object") if name.startswith("mitigation/"))

    def _objects(self, references: Iterable[str | None]) -> set[int]:
        return {self.cases.code("object", reference or "") for reference in references}

    @cached_property
    def _starts(self) -> list[tuple[int, dict[int, dict[int, int]]]]:
        """For each case, its start: the scenario it is taken from or SHARED, and value codes by object and name."""
        return [self._start(row) for row in range(len(self.cases))]

    @cached_property
    def _openings(self) -> list[str]:
        """Each accident's account up to where it begins to tell how it ended."""
        summaries = self.cases.columns.fields["summary"]
        return [opening_of(summary) if summary and self._with_text else "" for summary in summaries]

    def _start(self, row: int) -> tuple[int, dict[int, dict[int, int]]]:
        if self.cases.kind == "typhoon":
            pairs = self.cases.entries("attributes", row).T.tolist()
            return SHARED, {0: {name: value for name, value in pairs if self._foreseen[name]}}
        objects = self._objects_in(row, SHARED)
        if self._initial_event in objects:
            return SHARED, {code: facts for code, facts in objects.items() if code not in self._signs}
        if objects:
            return SHARED, objects
        # The cascade paper's layout has objects only in scenarios, so the first scenario is all there is to go on.
        first = next(iter(self._uncaused(row)), SHARED)
        return first, self._objects_in(row, first)

    def _objects_in(self, row: int, scenario: int) -> dict[int, dict[int, int]]:
        """An object that may be there only to hold hindsight is left out unless it holds something else."""
        listed = [member for owner, member in self.cases.entries("objects", row).T.tolist() if owner == scenario]
        objects: dict[int, dict[int, int]] = {member: {} for member in listed if member not in self._afterwards}
        for owner, member, name, value in self.cases.entries("facts", row).T.tolist():
            if owner == scenario and self._foreseen[name] and member in objects:
                objects[member][name] = value
        return {member: facts for member, facts in objects.items() if facts or member not in self._with_hindsight}

    def _uncaused(self, row: int) -> list[int]:
        caused = self.cases.entries("leads_to", row)[1].tolist()
        return [scenario for scenario in self.cases.entries("scenarios", row)[0].tolist() if scenario not in caused]

    def shows_anything(self, row: int) -> bool:
        objects = self._starts[row][1]
        return bool(objects[0] if self.cases.kind == "typhoon" else objects or self._openings[row])

    def facts(self, row: int) -> frozenset[tuple[int, int, int]]:
        """What the target shows, as codes of object, attribute and value."""
        return frozenset((member, *fact) for member, facts in self._starts[row][1].items() for fact in facts.items())

    def case(self, row: int) -> Case:
        """It has no name, collection or severity, just as a new case would not be known to the base."""
        fields, (scenario, objects) = self.cases.columns.fields, self._starts[row]
        described: dict[str, Any] = {"id": fields["id"][row], "kind": self.cases.kind, "date": fields["date"][row]}
        if fields["latitude"][row] is not None:
            described["position"] = Position(latitude=fields["latitude"][row], longitude=fields["longitude"][row])
        if self.cases.kind == "typhoon":
            return Case(**described, country=fields["country"][row], attributes=self._named(objects[0]))
        references = self.cases.names("object")
        edges = [edge for owner, *edge in self.cases.entries("acts_on", row).T.tolist() if owner in (SHARED, scenario)]
        members = []
        for code, facts in objects.items():
            role, _, name = references[code].partition("/")
            acts_on = [references[other] for source, other in edges if source == code and other in objects]
            parts = {"role": role, "name": name, "attributes": self._named(facts), "acts_on": acts_on}
            members.append(CaseObject.model_validate(parts))
        given = [] if scenario == SHARED else [Scenario(type=self.cases.names("scenario")[scenario])]
        return Case(**described, objects=members, scenarios=given, summary=self._openings[row])

    def _named(self, facts: dict[int, int]) -> dict[str, Value]:
        return {self.cases.names("attribute")[name]: self._values[value] for name, value in facts.items()}

    def shown(self, rows: Iterable[int]) -> list[str]:
        """The attributes that these targets show."""
        names = {self.cases.names("attribute")[name] for row in rows for _, name, _ in self.facts(row)}
        return self.cases.vocabulary.in_order(self.cases.kind, names)

    @cached_property
    def truth(self) -> tuple[list[str], Floats]:
        """The scenarios or outcomes to predict, with a row for each case; NaN where it is not to be scored."""
        if self.cases.kind == "typhoon":
            return outcome_table(self.cases)
        names, states = scenario_table(self.cases)
        states, places = states.copy(), {self.cases.code("scenario", name): n for n, name in enumerate(names)}
        for row, scenario in self._given():
            states[row, places[scenario]] = np.nan
        for row, opening in enumerate(self._openings):  # To read a fire in the text is not to foresee it.
            if opening:
                states[row, thesaurus().told_in(opening, names)] = np.nan
        # A scenario that no case is known to lack, or to have, cannot tell a good method from a bad one.
        asked = (states == 0).any(axis=0) & (states == 1).any(axis=0) & [fold(name) != fold(OTHER) for name in names]
        return [name for name, kept in zip(names, asked, strict=True) if kept], states[:, asked]

    def _given(self) -> Iterable[tuple[int, int]]:
        """Each case with a scenario that its target already states: foreseeing a fire from "Fire" is no feat.

        A fact states the scenarios with which the cases that have it commonly begin.
        """
        holders: dict[Hashable, list[int]] = defaultdict(list)
        for row, (scenario, objects) in enumerate(self._starts):
            if scenario != SHARED:
                yield row, scenario
            elif (kind := objects.get(self._initial_event, {}).get(self._event_kind)) is not None:
                holders[fold(str(self._values[kind]))].append(row)
            else:
                for member in self._signs & objects.keys():
                    holders[member].append(row)
        for rows in holders.values():
            beginnings = [first for first in map(self._uncaused, rows) if first]
            # Where no order is recorded, only a case with a single scenario shows for sure how it began.
            clear = [first for first in beginnings if len(first) == 1] or beginnings
            for scenario, count in Counter(first[0] for first in clear).items():
                if count >= _RESTATED_SHARE * len(clear):
                    yield from ((row, scenario) for row in rows)


def _is_hazard(reference: str | None) -> bool:
    return (reference or "").startswith("hazard/")
