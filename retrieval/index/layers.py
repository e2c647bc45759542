"""The layered similarity of the cascade paper (Eq. 3 to 5, 20, 24 and 26): attribute, object, role, scenario.

One set of objects is compared with many stored scenarios at once. How attributes are compared and weighted is
the caller's choice.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce

import numpy as np

from casegraph.graph.model.case import ROLES, CaseObject, Role
from casegraph.graph.model.columns import Codes, Floats
from casegraph.graph.model.values import Value
from casegraph.graph.results.answers import AttributeScore, ObjectScore, RoleScore, ScenarioScore
from casegraph.retrieval.index.scenarios import ABSENT, ScenarioIndex, StoredObject
from casegraph.retrieval.index.values import UNKNOWN, DistinctValues, ratio

# Stands in for a weight of 0, so that attributes weigh the same where all of them have none.
_NEGLIGIBLE = 1e-30

Measure = Callable[[CaseObject, str], tuple[Floats, float]]
"""From one of the target's objects and the name of its attribute, to a similarity look-up table and a weight."""


class Overlap:
    """How a target's objects and relations fit each of the index's layouts, attributes aside."""

    def __init__(self, index: ScenarioIndex, objects: Sequence[CaseObject]) -> None:
        self.index, self.objects = index, objects
        layouts, code = index.layouts, index.precedents.code
        codes = [code("object", member.reference) for member in objects]
        shared_by_role = np.zeros_like(layouts.objects_by_role)
        self.union_by_role = layouts.objects_by_role.copy()
        differing = np.zeros(len(layouts), dtype=np.intp)
        for member, own in zip(objects, codes, strict=True):
            shared_by_role[ROLES.index(member.role)] += layouts.having(own)
            self.union_by_role[ROLES.index(member.role)] += 1
            # The cells in which the two adjacency matrices over the shared objects differ.
            acted_on, acting = {code("object", reference) for reference in member.acts_on}, layouts.acting(own)
            for other in acted_on.union(acting).intersection(codes):
                wanted = layouts.having(own) & layouts.having(other) if other in acted_on else False
                differing += acting.get(other, False) ^ wanted
        self.union_by_role -= shared_by_role
        self.shared, self.union = shared_by_role.sum(axis=0), self.union_by_role.sum(axis=0)
        self.jaccard = self.shared / np.maximum(self.union, 1)
        self.adjacency = adjacency(self.shared, differing)


@dataclass(frozen=True)
class _ScoredObject:
    target: CaseObject
    stored: StoredObject
    measures: dict[int, tuple[Floats, float]]
    """By code, of the target's attributes that some instance has."""
    jaccard: Floats
    """For each shape."""
    scores: Floats
    """For each instance; or for each scenario, if only some are compared."""
    explained: dict[int, ObjectScore] = field(default_factory=dict)

    def explain(self, instance: int) -> ObjectScore:
        """An instance is explained once, however many scenarios have it."""
        if instance not in self.explained:
            held = {code: value for code, column in self.stored.columns.items() if (value := column.item(instance))}
            total = sum(weight for code, (_, weight) in self.measures.items() if code in held)
            attributes = []
            for name, code, own, values in self._attributes:
                if (value := held.get(code, UNKNOWN)) or own is not None:
                    row = AttributeScore(name=name, unit=values.unit, target=own, value=values.items[value])
                    if value and own is not None:
                        table, weight = self.measures[code]
                        row.similarity, row.weight = (
                            table.item(value),
                            weight / total if weight > 1e-15 * total else 0.0,
                        )
                    attributes.append(row)
            score, jaccard = self.scores.item(instance), self.jaccard.item(self.stored.shape.item(instance))
            self.explained[instance] = ObjectScore(
                name=self.target.name, score=score, jaccard=jaccard, attributes=attributes
            )
        return self.explained[instance]

    @cached_property
    def _attributes(self) -> list[tuple[str, int, Value | None, DistinctValues]]:
        """The target's and then the other stored ones, by name and code, with the target's value and the stored."""
        precedents, own = self.stored.precedents, self.target.attributes
        codes = {name: precedents.code("attribute", name) for name in own if precedents.is_compared(name)}
        codes |= sorted(
            (precedents.names("attribute")[code], code) for code in self.stored.columns.keys() - self.measures
        )
        return [(name, code, own.get(name), precedents.attribute("facts", name).values) for name, code in codes.items()]


class LayerScores:
    """Arrays have an entry for each of the scenarios that are compared: by default, all that are stored."""

    def __init__(self, overlap: Overlap, measure: Measure, among: Codes | None = None) -> None:
        self.overlap, self._index, self._among = overlap, overlap.index, among
        self.layouts = self._index.layouts.of_scenario[slice(None) if among is None else among]
        self._objects = [self._score_object(member, measure) for member in overlap.objects]
        self._by_role = {role: [s for s in self._objects if s.target.role == role] for role in ROLES}
        self.roles = [self._score_role(role) for role in ROLES]
        self.object_score: Floats = reduce(np.add, self.roles)
        self.object_score /= np.maximum((overlap.union_by_role > 0).sum(axis=0), 1.0).take(self.layouts)
        self.relation_score = (overlap.adjacency * overlap.jaccard).take(self.layouts)
        self.scores = layer_similarity(self.object_score, self.relation_score)

    def _score_role(self, role: Role) -> Floats:
        """The mean over the shared objects times their Jaccard is their total over the size of the union."""
        total = np.zeros(len(self.layouts))
        for scored in self._by_role[role]:
            total += scored.scores.take(scored.stored.instances) if self._among is None else scored.scores
        total *= (1 / np.maximum(self.overlap.union_by_role[ROLES.index(role)], 1)).take(self.layouts)
        return total

    def _score_object(self, target: CaseObject, measure: Measure) -> _ScoredObject:
        precedents, stored = self._index.precedents, self._index.object(target.reference)
        codes = {name: precedents.code("attribute", name) for name in target.attributes if precedents.is_compared(name)}
        instances = slice(None) if self._among is None else stored.instances[self._among]
        shape = stored.shape[instances]
        total, measures = np.zeros(len(shape)), {}
        for name, code in codes.items():
            if code in stored.columns:
                table, weight = measure(target, name)
                measures[code] = table, weight or _NEGLIGIBLE
                weighted = table * (weight or _NEGLIGIBLE)
                weighted[UNKNOWN] = 0
                total += weighted.take(stored.columns[code][instances])
        weights = np.array([measures[code][1] if code in measures else 0 for code in stored.columns])
        shared = stored.shapes @ (weights > 0).astype(float)
        jaccard = ratio(shared, stored.shapes.sum(axis=1) + len(codes) - shared, otherwise=1)
        if codes:
            total *= ratio(jaccard, stored.shapes @ weights).take(shape)
        else:
            total = jaccard.take(shape)
        total[ABSENT if isinstance(instances, slice) else instances == ABSENT] = 0
        return _ScoredObject(target, stored, measures, jaccard, total)

    def summary(self, place: int, roles: list[RoleScore] | None = None) -> ScenarioScore:
        """One of the compared scenarios."""
        layout = self.layouts.item(place)
        return ScenarioScore(
            type=self._index.type_of(place if self._among is None else self._among.item(place)),
            score=self.scores.item(place),
            object_score=self.object_score.item(place),
            relation_score=self.relation_score.item(place),
            jaccard=self.overlap.jaccard.item(layout),
            adjacency=self.overlap.adjacency.item(layout),
            roles=roles,
        )

    def explain(self, scenario: int) -> ScenarioScore:
        """A scenario down to its attributes. It needs all scenarios to have been compared."""
        layout, roles = self.layouts.item(scenario), []
        stored = self._index.layouts.names(layout)
        for number, (role, own) in enumerate(self._by_role.items()):
            if union := self.overlap.union_by_role.item(number, layout):
                instances = [(scored, scored.stored.instances.item(scenario)) for scored in own]
                objects = [scored.explain(instance) for scored, instance in instances if instance]
                wanted = [scored.stored.code for scored in own]
                roles.append(
                    RoleScore(
                        role=role,
                        score=self.roles[number].item(scenario),
                        jaccard=len(objects) / union,
                        objects=objects,
                        only_target=[scored.target.name for scored, instance in instances if not instance],
                        only_precedent=[name for name, code in stored[role] if code not in wanted],
                    )
                )
        return self.summary(scenario, roles)


def adjacency(shared: Codes, differing: Codes) -> Floats:
    """Eq. 5: the share of the directed adjacency cells over the shared nodes that agree; 0 with none shared.

    >>> adjacency(shared=np.array([2, 0]), differing=np.array([1, 0])).tolist()
    [0.75, 0.0]
    """
    cells = shared.astype(float) ** 2
    agreeing: Floats = (cells - differing) / np.maximum(cells, 1)
    return agreeing


def layer_similarity(nodes: Floats, relations: Floats) -> Floats:
    """Eq. 2 and 4, with equal weights: the mean of the nodes' similarity and their relations'.

    >>> layer_similarity(np.array([0.5]), np.array([1.0])).tolist()
    [0.75]
    """
    return (nodes + relations) / 2
