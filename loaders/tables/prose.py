"""What a table's columns of prose add to its coded ones. Where the two disagree, the coded column wins."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from statistics import median
from typing import Any

from casegraph.graph.model.case import CaseObject, Quotation
from casegraph.graph.model.statements import TOLL_ATTRIBUTES, Statement, Toll, tolls_in
from casegraph.graph.model.values import Value
from casegraph.loaders.mapping import READ_FOR_CAUSES
from casegraph.loaders.tables.profiles import words_in
from casegraph.loaders.tables.table import Table

_FULL_ACCOUNT = 25  # Words. Shorter notes leave out much that happened.
_SHORTEST_TITLE = 4  # Words. A shorter name is a ship's, and the Sinking Star did not sink.
_INCLUDES = {"dead or missing": ("dead", "missing"), "injured": ("seriously injured",)}


@dataclass
class Told:
    statements: list[Statement] = field(default_factory=list)
    tolls: list[Toll] = field(default_factory=list)
    objects: list[CaseObject] = field(default_factory=list)
    fields: dict[str, Any] = field(default_factory=dict)
    is_full: bool = False
    """Whether what it does not mention can be taken not to have happened."""


class Prose:
    def __init__(self, table: Table) -> None:
        self._options = table.file.options
        self._is_export = table.is_export
        summaries = [index for index, column in table.columns.items() if column.field == "summary"]
        lengths = [sum(words_in(row.cell(index)) for index in summaries) for row in table.rows[:300]]
        self._is_full = median([length for length in lengths if length] or [0]) >= _FULL_ACCOUNT

    def read(self, fields: dict[str, Any], values: Mapping[str, Value], other_ship: Collection[str]) -> Told:
        """Takes the prose that is no field of a case out of `fields`. A row that lists its scenarios is complete."""
        sections = {name: fields.pop(name) for name in READ_FOR_CAUSES if name in fields}
        name, summary = fields.get("name", ""), fields.get("summary", "")
        title = f"{name}." if words_in(name) >= _SHORTEST_TITLE else ""
        text = "" if self._is_export or "scenarios" in fields else f"{summary}\n\n{title}".strip()
        if not (text or sections):
            return Told()
        # Imported here, so that a table without prose does not wait for the narrative reader.
        from casegraph.loaders.agencies.occurrence import narrative_in, told_fields
        from casegraph.loaders.reports.causes import read_causes
        from casegraph.loaders.reports.narrative import without

        narrative, causes = narrative_in(text, self._options)
        for name, section in sections.items():
            found = read_causes(section, self._options, "cause" if name == "findings" else "recommendations")
            # If no item can be told apart, the whole cell is one.
            causes = _joined(causes, {name: [Quotation(quote=section)]} | found)
        coded = {toll.harm: toll.count for toll in tolls_in(values)}
        overruled = {*coded, *(part for harm, count in coded.items() if not count for part in _INCLUDES.get(harm, ()))}
        names = {*values, *(attribute for attribute, harm in TOLL_ATTRIBUTES.items() if harm in overruled)}
        added = told_fields(narrative, causes, narrative.ruled_out)
        added = {name: value for name, value in added.items() if name not in fields}
        added["evidence"] = {name: quote for name, quote in added["evidence"].items() if name not in fields}

        def believed(members: Iterable[CaseObject]) -> list[CaseObject]:
            return [without(member, other_ship if member.name == "Other vessel" else names) for member in members]

        return Told(
            [s._replace(objects=believed(s.objects)) for s in narrative.statements],
            [toll for toll in narrative.tolls if toll.harm not in overruled and toll.count != 0],
            believed(narrative.objects),
            added,
            self._is_full and bool(summary) and bool(narrative.scenarios),
        )


def _joined(causes: dict[str, Any], more: dict[str, Any]) -> dict[str, Any]:
    joined = {name: [*more.get(name, []), *causes.get(name, [])] for name in causes | more}
    if "factors" in joined:
        joined["factors"] = list({factor.type: factor for factor in reversed(joined["factors"])}.values())[::-1]
    return joined
