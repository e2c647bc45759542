"""Reading many cases while others may be writing them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple, TypeVar

import neo4j
import numpy as np

from casegraph.graph.errors import InputError, Problem
from casegraph.graph.model.case import DEFAULT_COLLECTION, KINDS, join_key
from casegraph.graph.model.columns import Columns
from casegraph.graph.model.values import fold
from casegraph.graph.store.cases.decoding import Stored, decode
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.store.snapshot.tabling import to_columns
from casegraph.graph.support.batching import batches, submitted_ahead
from casegraph.graph.vocabulary import Vocabulary

CASES_IN_A_BATCH = 500
CASES_IN_A_TABLE = 2_500
_READERS = 2

_T = TypeVar("_T")


class Pulled(NamedTuple):
    asked: int
    columns: list[Columns]
    stamps: dict[str, str | None]
    """Of the cases in the columns, by key."""
    problems: list[Problem]


class Listed(NamedTuple):
    node: str
    key: str
    """The key that its kind, collection and id call for."""
    stamp: str | None
    is_misfiled: bool
    """Whether its `key` property says otherwise, as after it was made or renamed in Cypher."""


def list_cases(gateway: Gateway) -> list[Listed]:
    """Every stored case, in key order. Of two that claim one key, the one that holds it comes first."""
    return list_changed(gateway, {})[1]


def list_changed(gateway: Gateway, known: Mapping[str | None, int]) -> tuple[set[str], list[Listed]]:
    """The stamps that still have their known numbers of cases, and all other cases."""
    steady, listed = set(), []
    counts = {stamp: count for stamp, count in known.items() if isinstance(stamp, str)}
    for stamp, cases in gateway.read("cases/list_cases", known={"counts": counts}):
        if cases is None:
            steady.add(stamp)
        for node, held, kind, collection, id_ in cases or ():
            key = join_key(fold(str(kind)), str(collection or DEFAULT_COLLECTION).strip(), str(id_).strip())
            listed.append(Listed(node, key, stamp, held != key))
    return steady, sorted(listed, key=lambda case: (case.key, case.is_misfiled))


def distinct_pairs(gateway: Gateway) -> frozenset[frozenset[str]]:
    return frozenset(map(frozenset, gateway.read("history/distinct_pairs")))


def pull(gateway: Gateway, nodes: Sequence[str]) -> Iterator[list[Stored]]:
    """The cases in batches, in order, each as it stood between two commits. One deleted meanwhile is left out."""
    return _reading_ahead(partial(_read_whole, gateway), nodes, CASES_IN_A_BATCH)


def pull_columns(gateway: Gateway, nodes: Sequence[str], vocabulary: Vocabulary) -> Iterator[Pulled]:
    """The same, as retrieval needs them."""
    return _reading_ahead(partial(_read_columns, gateway, vocabulary), nodes, CASES_IN_A_TABLE)


def _reading_ahead(read: Callable[[Sequence[str]], _T], nodes: Sequence[str], size: int) -> Iterator[_T]:
    """The server reads the next batches while this one is decoded."""
    with ThreadPoolExecutor(_READERS) as workers:
        for future in submitted_ahead(lambda batch: workers.submit(read, batch), batches(nodes, size), _READERS):
            yield future.result()


def _read_steadily(
    gateway: Gateway, name: str, nodes: Sequence[str]
) -> tuple[list[neo4j.Record], dict[str, Any], list[str]]:
    """A query's rows, the stamps of the cases that held still while it ran, and the cases that did not.

    Reads are only read-committed. Each `state` waits for the commits under way, so that a stamp is never seen
    ahead of its case or behind it.
    """
    before = dict(gateway.read("cases/read_stamps", nodes=nodes)[0]["stamps"])
    gateway.state()
    records = gateway.read(name, nodes=nodes)
    gateway.state()
    after = dict(gateway.read("cases/read_stamps", nodes=nodes)[0]["stamps"])
    steady = {node: stamp for node, stamp in after.items() if before.get(node, ()) == stamp}
    return records, steady, [node for node in after if node not in steady]


def _read_whole(gateway: Gateway, nodes: Sequence[str]) -> list[Stored]:
    whole: dict[str, Stored] = {}
    pending = nodes
    while pending:
        records, steady, pending = _read_steadily(gateway, "cases/read_cases", pending)
        whole |= {record[0]: decode(record) for record in records if record[0] in steady}
    return [whole[node] for node in nodes if node in whole]


def _read_columns(gateway: Gateway, vocabulary: Vocabulary, nodes: Sequence[str]) -> Pulled:
    (record,), steady, _ = _read_steadily(gateway, "cases/read_columns", nodes)
    tabled, rows = to_columns(record, len(nodes), vocabulary)
    pulled, taken = Pulled(len(nodes), [], {}, []), set()
    for kind, columns in tabled.items():
        own = [nodes[row] for row in rows[kind].tolist()]
        pulled.columns.append(columns.select(np.array([node in steady for node in own], dtype=bool)))
        pulled.stamps.update(
            (key, steady[node]) for key, node in zip(columns.fields["key"], own, strict=True) if node in steady
        )
        taken.update(steady.keys() & own)
    cases = []
    for stored in _read_whole(gateway, [node for node in nodes if node not in taken]):
        try:
            cases.append(vocabulary.normalise(stored.whole()).as_precedent())
            pulled.stamps[cases[-1].key] = stored.properties.get("stamp")
        except InputError as error:
            pulled.problems.extend(error.problems)
    pulled.columns.extend(Columns.from_cases(kind, (case for case in cases if case.kind == kind)) for kind in KINDS)
    return pulled
