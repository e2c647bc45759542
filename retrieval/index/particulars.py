"""What an accident records of its own ship and people, as against those of a ship that struck her."""

import numpy as np

from casegraph.graph.model.columns import Codes, Floats
from casegraph.graph.model.values import fold, format_value, midpoint
from casegraph.graph.results.answers import Match
from casegraph.retrieval.index.precedents import Precedents

DEAD_OR_MISSING = "Number of dead or missing"
LOST = ("Number of deaths", "Number of missing")
"""The parts of `DEAD_OR_MISSING`."""
_OTHER_SHIP = "other vessel"


def own_facts(precedents: Precedents, name: str, holder: str | None = None) -> tuple[Codes, Codes]:
    """The cases that have an attribute and its codes: of the object named `holder`, or else of any but another ship."""
    attribute, definition = precedents.attribute("facts", name), precedents.definition(name)
    is_ours = bool(definition and (definition.object or "").startswith("vulnerable/"))

    def counts(reference: str) -> bool:
        role, _, member = fold(reference).partition("/")
        if holder:
            return fold(holder) in (member, fold(reference))
        return not is_ours or (role == "vulnerable" and member != _OTHER_SHIP)

    counted = np.array(list(map(counts, precedents.names("object"))), dtype=bool)
    own = counted[precedents.columns.tables["facts"][2, attribute.entries]]
    return attribute.cases[own], attribute.codes[own]


def _column(precedents: Precedents, name: str) -> Codes:
    """Each case's first such code."""

    def build() -> Codes:
        (cases, codes), column = own_facts(precedents, name), np.zeros(len(precedents), dtype=np.intp)
        column[cases[::-1]] = codes[::-1]
        return column

    return precedents.kept((_column, name), build)


def dead_or_missing(precedents: Precedents) -> Floats:
    """For each case, as stated or else as the sum of the parts that are; NaN if none is."""

    def build() -> Floats:
        stated, *parts = (
            precedents.attribute("facts", name).values.midpoints[_column(precedents, name)]
            for name in (DEAD_OR_MISSING, *LOST)
        )
        return np.where(np.isnan(stated) & ~np.isnan(parts).all(axis=0), np.nansum(parts, axis=0), stated)

    return precedents.kept(dead_or_missing, build)


def add_particulars(match: Match, precedents: Precedents, row: int) -> None:
    ship, *sizes = (
        precedents.attribute("facts", name).values.items[_column(precedents, name).item(row)]
        for name in ("Ship type", "Gross tonnage", "Length", "Number of injuries", "Number of serious injuries")
    )
    tonnage, length, *injured = (None if size is None else midpoint(size) for size in sizes)
    lost = dead_or_missing(precedents).item(row)
    match.ship_type, match.tonnage, match.length = None if ship is None else format_value(ship), tonnage, length
    match.dead_or_missing = None if np.isnan(lost) else lost
    match.injured = max((count for count in injured if count is not None), default=None)
