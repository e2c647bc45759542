"""Which stored records are of one event. A label is the place in id order of one of the event's records."""

import re
from typing import TYPE_CHECKING

import numpy as np

from casegraph.graph.identity.storms import BASIN, storm_events
from casegraph.graph.model.columns import Codes
from casegraph.graph.model.values import format_value

if TYPE_CHECKING:
    from casegraph.retrieval.precedents import Precedents

_IMO_NUMBER = re.compile(r"[1-9]\d{6}")


def typhoon_events(precedents: "Precedents") -> Codes:
    fields, labels = precedents.columns.fields, precedents.id_order.copy()
    # A record with neither a name nor a number can be of no other's storm.
    named = np.flatnonzero(np.array(fields["name"], dtype=bool) | np.array(fields["number"], dtype=bool))
    named = named[np.argsort(labels[named])]
    items = precedents.attribute("attributes", BASIN).values.items
    basins = np.array([item if isinstance(item, str) else None for item in items], dtype=object)
    names, numbers, dates = (
        np.array(fields[name], dtype=object)[named].tolist() for name in ("name", "number", "date")
    )
    firsts = storm_events(names, numbers, dates, basins[precedents.column("attributes", BASIN)[named]].tolist())
    labels[named] = labels[named[np.array(firsts, dtype=np.intp)]]
    return labels


def accident_events(precedents: "Precedents") -> Codes:
    """Records that share an IMO number and a day."""
    imo, dates = precedents.attribute("facts", "IMO number"), precedents.columns.fields["date"]
    numbers = [
        _IMO_NUMBER.findall(" ".join(map(format_value, item if isinstance(item, list) else [item])).replace(",", ""))
        for item in imo.values.items
    ]
    ships: dict[int, list[str]] = {}
    order = np.argsort(precedents.id_order[imo.cases], kind="stable")
    for row, code in zip(imo.cases[order].tolist(), imo.codes[order].tolist(), strict=True):
        ships.setdefault(row, []).extend(numbers[code])
    labels: list[int] = precedents.id_order.tolist()
    seen: dict[str, int] = {}
    for row, own in ships.items():
        if len(day := (dates[row] or "")[:10]) == 10:
            for ship in own:
                labels[row] = min(seen.get(ship + day, labels[row]), labels[row])
            for ship in own:
                seen[ship + day] = labels[row]
    return np.array(labels, dtype=np.intp)
