"""The relationships that `link` writes, and the ledgers that say for which state of the base they hold."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from sys import intern
from typing import Any, NamedTuple

from casegraph.graph.errors import CasegraphError
from casegraph.graph.results.fits import Fit
from casegraph.graph.store.cases.encoding import Properties
from casegraph.graph.store.gateway import Gateway, Transaction
from casegraph.graph.store.history.versions import new_id


class Links(NamedTuple):
    """One case's nearest cases, best first."""

    case: str
    keys: list[str]
    scores: list[float]


class StoredLinks(NamedTuple):
    node: str
    run: str
    links: Links
    intact: bool
    """False once one of them is deleted or marked outdated."""


@dataclass(frozen=True)
class Ledger:
    run: str
    recipe: str
    """Everything besides the cases on which the links depend."""
    digests: bytes
    """Of the cases as they were when the run began."""
    complete: bool
    """Whether the run finished. If so, this also vouches for the earlier links that it left in place."""


class LinkRun:
    """One run over the cases of one kind. Beginning it stops any other that is under way."""

    def __init__(
        self, gateway: Gateway, method: str, fit: Fit, top: int, recipe: str, digests: bytes, cases: int
    ) -> None:
        self._gateway, self._method = gateway, method
        self.id = new_id()
        self.linked = 0
        run: Properties = {"id": self.id, "job": "link", "method": method, "kind": fit.kind, "model": fit.id}
        run |= {"at": datetime.now(UTC), "options": json.dumps({"top": top}), "cases": cases, "linked": 0}
        run["by"] = gateway.author
        ledger: Properties = {"run": self.id, "kind": fit.kind, "recipe": recipe, "digests": digests}
        ledger |= {"complete": False, "current": True}
        (begun,) = gateway.write("runs/begin_links", run=run, ledger=ledger, alters_base=False)
        self.earlier = [Ledger(**fields) for fields in begun["ledgers"]]

    def stored(self) -> list[StoredLinks]:
        def read(transaction: Transaction) -> list[StoredLinks]:
            return [
                StoredLinks(node, run, Links(key, [intern(str(other)) for other in keys], scores), bool(intact))
                for node, key, run, keys, scores, intact in transaction.stream("runs/read_links", method=self._method)
            ]

        return self._gateway.reading(read)

    def write(self, cases: Sequence[Links]) -> None:
        self._commit("runs/write_links", len(cases), cases=[list(links) for links in cases])

    def clear(self, nodes: Sequence[str]) -> None:
        self._commit("runs/clear_links", 0, nodes=nodes)

    def finish(self) -> None:
        self._commit("runs/finish_links", 0)

    def _commit(self, query: str, linked: int, **parameters: Any) -> None:
        def commit(transaction: Transaction) -> None:
            if not transaction.run("runs/advance_links", run=self.id, linked=linked):
                raise CasegraphError(f"Run {self.id} stopped, because another `link` took over or it was pruned.")
            transaction.run(query, run=self.id, method=self._method, **parameters)

        self._gateway.writing(commit, alters_base=False)
        self.linked += linked
