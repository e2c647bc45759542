"""Writes that are rolled back. A Neo4j that has just started takes seconds to plan its first run and its first edit."""

from collections.abc import Callable
from contextlib import closing
from typing import TypeVar, cast

from casegraph.graph.model.case import Case
from casegraph.graph.results.answers import Result
from casegraph.graph.server import Address
from casegraph.graph.store.cases.during import link_accidents_to_storms
from casegraph.graph.store.gateway import Gateway, Transaction
from casegraph.graph.store.history.revising import revise_cases
from casegraph.graph.store.runs.recording import write_runs

_T = TypeVar("_T")


class _RolledBackError(Exception):
    """Carries what the work returned."""


class _Rehearsal(Gateway):
    def writing(self, work: Callable[[Transaction], _T], alters_base: bool = True, lock_late: bool = False) -> _T:
        def roll_back(transaction: Transaction) -> _T:
            raise _RolledBackError(work(transaction))

        try:
            return super().writing(roll_back, alters_base, lock_late)
        except _RolledBackError as error:
            return cast(_T, error.args[0])


def rehearse(address: Address, target: Case, result: Result, stored: Case) -> None:
    with closing(_Rehearsal(address)) as gateway:
        write_runs(gateway, [(target, result)], {}, update=False)
        revise_cases(gateway, [(stored, stored.model_copy(update={"lessons": "A rehearsal"}))], "corrected")
        link_accidents_to_storms(gateway)
