"""The Ship, Factor and Country nodes that cases share.

A case states its factors, so those relationships are part of it. Its ships and countries follow from its other facts.
The product's nodes have a `key` such as "ship/9074729"; a user's own with the same labels are left alone.
"""

import re
from collections.abc import Container, Iterator, Sequence
from typing import Any, NamedTuple

from casegraph.graph.model.case import QUOTATION_PARTS, Factor
from casegraph.graph.store.cases.encoding import Properties, Subgraph, child_key
from casegraph.graph.store.gateway import Transaction

_ATTRIBUTES = {"ship_name": "Ship name", "imo_number": "IMO number", "landfall_country": "Landfall country"}
_IMO_NUMBER = re.compile(r"(?<!\d)[1-9]\d{6}(?!\d)")
_COUNTRY_CODE = re.compile("[A-Z]{3}")


class _Link(NamedTuple):
    type: str
    node: Properties
    properties: Properties


def link_shared(transaction: Transaction, graphs: Sequence[Subgraph], replaced: Container[str]) -> None:
    """Link cases that have just been written to their factors, ships and countries."""
    factors = {
        graph.key: graph.factors for graph in graphs if graph.nodes and (graph.key in replaced or _shares(graph))
    }
    changes = _Changes()
    for key, ships, countries, inferred, stated in _read_links(transaction, list(factors)):
        changes.infer(key, ships, countries, inferred)
        changes.state(key, factors[key], stated)
    changes.write(transaction)


def unlink_shared(transaction: Transaction, keys: Sequence[str]) -> None:
    """For cases that are about to be deleted. A link to a user's own node stays, and keeps the case's node."""
    changes = _Changes()
    for *_, inferred, stated in _read_links(transaction, keys):
        changes.dropped += [edge for edge, _, node, _ in (*inferred, *stated) if node["key"]]
    changes.write(transaction)


def infer_shared(transaction: Transaction, keys: Sequence[str]) -> None:
    """Make these cases' links to ships and countries agree with their facts."""
    _inferred(keys, transaction).write(transaction)


def has_stale_links(transaction: Transaction, keys: Sequence[str]) -> bool:
    return bool(_inferred(keys, transaction))


def _shares(graph: Subgraph) -> bool:
    """Whether a new case can have anything to link."""
    labels, own = graph.nodes[graph.key]
    names = (properties.get("name") for _, properties in graph.nodes.values())
    infers = "Target" not in labels and ("country" in own or not set(_ATTRIBUTES.values()).isdisjoint(names))
    return infers or bool(graph.factors)


def _read_links(transaction: Transaction, keys: Sequence[str]) -> Sequence[Sequence[Any]]:
    return transaction.run("shared/read_links", keys=keys, **_ATTRIBUTES) if keys else []


def _inferred(keys: Sequence[str], transaction: Transaction) -> "_Changes":
    changes = _Changes()
    for key, ships, countries, inferred, _ in _read_links(transaction, keys):
        changes.infer(key, ships, countries, inferred)
    return changes


class _Changes:
    def __init__(self) -> None:
        self.dropped: list[str] = []
        self.changed: list[tuple[str, Properties]] = []
        self.added: dict[str, list[list[Any]]] = {"INVOLVED": [], "STRUCK": [], "CAUSED_BY": []}

    def __bool__(self) -> bool:
        return bool(self.dropped or self.changed or any(self.added.values()))

    def infer(self, key: str, ships: list[Any], countries: list[Any], held: list[Any]) -> None:
        wanted = {link.node["key"]: link for link in (*_ships(key, ships), *_countries(countries))}
        self._match(key, list(wanted.values()), held, by="key")

    def state(self, key: str, factors: Sequence[Factor], held: list[Any]) -> None:
        wanted = [
            _Link(
                "CAUSED_BY",
                {"key": f"factor/{factor.type}", "name": factor.type},
                {"order": order} | {part: getattr(factor, part) or None for part in QUOTATION_PARTS},
            )
            for order, factor in enumerate(factors)
        ]
        self._match(key, wanted, held, by="name")

    def _match(self, key: str, wanted: list[_Link], held: list[Any], by: str) -> None:
        """A relationship that can stay does, with whatever a user has added to it."""
        for edge, _, node, properties in held:
            fitting = [link for link in wanted if link.node[by] == node[by]]
            if not fitting:
                self.dropped.append(edge)
                continue
            link = min(fitting, key=lambda link: link.properties.get("quote") != properties.get("quote"))
            wanted.remove(link)
            if any(properties.get(name) != value for name, value in link.properties.items()):
                self.changed.append((edge, link.properties))
        for link in wanted:
            self.added[link.type].append([key, link.node, link.properties])

    def write(self, transaction: Transaction) -> None:
        if self:
            changes = {"dropped": self.dropped, "changed": self.changed, **self.added}
            transaction.run("shared/change_links", changes=changes)


def _ships(case_key: str, objects: list[Any]) -> Iterator[_Link]:
    """Only an IMO number shows that two accidents had one ship. A ship known by name alone is its accident's own."""
    for raw_names, raw_numbers, date in objects:
        names = [str(name) for name in raw_names]
        numbers = [found[0] for number in raw_numbers if (found := _IMO_NUMBER.search(str(number)))]
        # A record of several ships says which name goes with which number only if each has both.
        paired = zip(numbers, names if len(names) == len(numbers) else [None] * len(numbers), strict=True)
        for imo, name in paired if numbers else ((None, name) for name in names):
            node = {"key": f"ship/{imo or child_key(case_key, 'INVOLVED', str(name))}", "imo": imo}
            yield _Link("INVOLVED", node, {"inferred": True, "name": name, "date": date})


def _countries(codes: list[Any]) -> Iterator[_Link]:
    for code in codes:
        if _COUNTRY_CODE.fullmatch(code := str(code).strip().upper()):
            from casegraph.graph.geography.countries import country_name

            yield _Link(
                "STRUCK", {"key": f"country/{code}", "code": code, "name": country_name(code)}, {"inferred": True}
            )
