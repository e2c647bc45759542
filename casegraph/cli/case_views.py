"""A case as a tree, and as facts beside their quotations."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.tree import Tree

from casegraph.cli.console import table, text
from casegraph.graph.model.case import ALL_OTHERS, DESCRIBING_FIELDS, Case, CaseObject
from casegraph.graph.model.facts import Fact, facts_of
from casegraph.graph.model.values import Value
from casegraph.graph.vocabulary import Vocabulary
from casegraph.views.facts import FactRow, Facts
from casegraph.views.wording import measured


def draw_tree(case: Case, vocabulary: Vocabulary, is_target: bool = False) -> Tree:
    facts = Facts(case, vocabulary)

    def add_values(parent: Tree, rows: Sequence[FactRow]) -> None:
        for row in rows:
            parent.add(text(f"{row.name}: {_measured(row.value, row.unit)}"))

    def add_objects(parent: Tree, objects: Sequence[CaseObject]) -> None:
        for member in objects:
            acting = f" (acts on {', '.join(member.acts_on)})" if member.acts_on else ""
            add_values(parent.add(text(member.reference + acting, "cyan")), facts.of(member))

    tree = Tree(text(_title(case) + " (target)" * is_target, "bold"))
    for fact in facts_of(case):
        if fact.label in DESCRIBING_FIELDS and fact.label != "name" and not fact.attribute:
            tree.add(text(f"{fact.label}: {fact.value}"))
    if origin := _origin(case):
        tree.add(text(f"source: {origin}"))
    for title, values in (("Attributes", facts.attributes), ("Outcomes", facts.outcomes)):
        if values:
            add_values(tree.add(text(title, "bold")), values)
    if case.objects:
        add_objects(tree.add(text("Throughout", "bold")), case.objects)
    for scenario in case.scenarios:
        leading = f" → {', '.join(scenario.leads_to)}" if scenario.leads_to else ""
        add_objects(tree.add(text(scenario.type + leading, "bold")), scenario.objects)
    for title, names in (("Ruled out", case.ruled_out), ("Unrecorded", case.unrecorded)):
        if names:
            tree.add(text(f"{title}: {', '.join('all others' if name == ALL_OTHERS else name for name in names)}"))
    return tree


def draw_facts(case: Case, vocabulary: Vocabulary) -> Iterator[RenderableType]:
    def written(fact: Fact) -> str:
        entry = vocabulary.attribute(case.kind, fact.attribute or "")
        return _measured(fact.value, entry.unit if entry else None)

    yield text(_title(case), "bold underline")
    yield f"From {_origin(case) or 'no recorded source'}"
    rows = [(number, f.label, written(f), _quoted(f)) for number, f in enumerate(facts_of(case), 1)]
    yield table(["#>", "Fact", "Value", "Quotation"], rows)


def _title(case: Case) -> str:
    marks = " (draft)" * (case.status == "draft") + " (invented)" * case.invented
    return (f"{case.name}, {case.key}" if case.name else case.key) + marks


def _origin(case: Case) -> str:
    source = case.source
    parts = (source.publisher, source.file, source.row and f"row {source.row}", source.url) if source else ()
    return ", ".join(part for part in parts if part)


def _measured(value: Value, unit: str | None) -> str:
    return value if isinstance(value, str) else measured(value, unit)


def _quoted(fact: Fact) -> str:
    if (evidence := fact.evidence) is None:
        return ""
    quote = "The same words" if evidence.quote == fact.value else f"“{evidence.quote}”"
    return quote + (f" (p. {evidence.page})" if evidence.page else "")
