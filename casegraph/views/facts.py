"""A case's values, one after another, each with its unit and quotation."""

from collections.abc import Iterator
from typing import NamedTuple

from casegraph.graph.model.case import Case, CaseObject, Quotation
from casegraph.graph.model.values import Value
from casegraph.graph.vocabulary import Vocabulary


class FactRow(NamedTuple):
    name: str
    value: Value
    unit: str | None
    evidence: Quotation | None
    label: str
    """The name, after its object's unless that is the usual one."""


class Facts:
    def __init__(self, case: Case, vocabulary: Vocabulary) -> None:
        self.case, self.vocabulary = case, vocabulary

    def of(self, owner: CaseObject) -> list[FactRow]:
        return self._listed(owner.attributes, owner)

    @property
    def attributes(self) -> list[FactRow]:
        return self._listed(self.case.attributes)

    @property
    def outcomes(self) -> list[FactRow]:
        return self._listed(self.case.outcomes)

    def __iter__(self) -> Iterator[FactRow]:
        yield from self.attributes + self.outcomes
        for _, owner in self.case.all_objects():
            yield from self.of(owner)

    def _listed(self, values: dict[str, Value], owner: CaseObject | None = None) -> list[FactRow]:
        kind, evidence, facts = self.case.kind, (owner or self.case).evidence, []
        for name in self.vocabulary.in_order(kind, values):
            entry = self.vocabulary.attribute(kind, name)
            label = f"{owner.name}: {name}" if owner and not (entry and entry.object == owner.reference) else name
            facts.append(FactRow(name, values[name], entry.unit if entry else None, evidence.get(name), label))
        return facts
