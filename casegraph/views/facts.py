"""A case's values, one after another, each with its unit and quotation."""

from collections.abc import Iterator
from typing import NamedTuple

from casegraph.graph.model.case import DESCRIBING_FIELDS, Case, CaseObject, Quotation
from casegraph.graph.model.values import Value
from casegraph.graph.vocabulary import Vocabulary
from casegraph.views.wording import changed_value, measured, scenario_title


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

    @property
    def quoted(self) -> list[tuple[str, str, Quotation]]:
        """Everything that has a quotation, denials included: its label, its value as text, and the words."""
        case = self.case
        fields = [(mark.title, getattr(case, name), name) for name, mark in DESCRIBING_FIELDS.items() if not mark.prose]
        rows = [
            *((title, changed_value(value), case.evidence.get(name)) for title, value, name in fields),
            *(("Happened", scenario_title(scenario.type), scenario.evidence) for scenario in case.scenarios),
            *(("Ruled out", scenario_title(name), case.evidence.get(name)) for name in case.ruled_out),
            *((fact.label, measured(fact.value, fact.unit), fact.evidence) for fact in self),
        ]
        return [(label, text, evidence) for label, text, evidence in rows if evidence]

    def _listed(self, values: dict[str, Value], owner: CaseObject | None = None) -> list[FactRow]:
        kind, evidence, facts = self.case.kind, (owner or self.case).evidence, []
        for name in self.vocabulary.in_order(kind, values):
            entry = self.vocabulary.attribute(kind, name)
            label = f"{owner.name}: {name}" if owner and not (entry and entry.object == owner.reference) else name
            facts.append(FactRow(name, values[name], entry.unit if entry else None, evidence.get(name), label))
        return facts
