"""Doing the slow first steps before anyone waits for them. Nothing here changes the base."""

from contextlib import suppress

from casegraph.base import Base
from casegraph.files import read_text
from casegraph.graph.errors import CasegraphError
from casegraph.graph.model.case import KINDS, Case
from casegraph.graph.results.answers import Result
from casegraph.graph.store.gateway import Gateway, Transaction
from casegraph.graph.store.runs.reading import latest_runs, runs_of
from casegraph.graph.store.runs.recording import prepare_runs
from casegraph.graph.support.progress import Progress
from casegraph.views.rendering import templates
from casegraph.web.search import Search, find, held

_SAMPLES = {"accident": "Tanker on fire after a collision in fog", "typhoon": "Super typhoon, 920 hPa, 58 m/s"}


def catch_up(base: Base) -> list[tuple[Case, Result]]:
    """Pull what has changed, and fit and index, by answering a sample target of each kind."""
    answers = []
    for kind in KINDS:
        with suppress(CasegraphError):  # Such as a base without that kind. A real question will report it.
            target = read_text(_SAMPLES[kind])
            answers.append((target, base.retrieve(target, write=False)))
    return answers


def warm_up(base: Base, progress: Progress | None = None) -> None:
    retriever = base.retriever(progress)
    for name in templates().list_templates():
        templates().get_template(name)
    latest_runs(base.gateway, 1)
    base.drafts(1)
    for target, result in catch_up(base):
        runs_of(base.gateway, target.key, 1)
        base.history(result.matches[0].key)
        _rehearse(base.gateway, target, result)
        if precedents := held(retriever, target.kind):
            find(base, precedents, Search(words="fog"))


def _rehearse(gateway: Gateway, target: Case, result: Result) -> None:
    """Store a target, change it, and roll back. Neo4j keeps the plans of these queries, which take seconds to make."""

    def work(transaction: Transaction) -> None:
        for version in (target, Case(id=target.id, kind=target.kind), target):
            prepare_runs([(version, result)], {})(transaction)
        raise CasegraphError("only a rehearsal")

    with suppress(CasegraphError):
        gateway.writing(work, alters_base=False)
