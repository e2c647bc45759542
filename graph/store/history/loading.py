"""Storing cases from a source: in batches, idempotently, and without overwriting what a person corrected."""

from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from casegraph.graph.editing.differences import Difference, differences
from casegraph.graph.errors import InputError, Problem
from casegraph.graph.model.case import PROSE_FIELDS, Case
from casegraph.graph.model.cases import Exported
from casegraph.graph.store.cases.twinning import label_twins, new_twins
from casegraph.graph.store.gateway import ContendedError, Gateway, Transaction
from casegraph.graph.store.history.holders import move_aside, read_holders
from casegraph.graph.store.history.placing import Arrival, Join, place
from casegraph.graph.store.history.reconciling import Decision, Reconciler
from casegraph.graph.store.history.versions import Change, Content, Operation, apply_changes
from casegraph.graph.support.batching import batches
from casegraph.graph.support.progress import Progress
from casegraph.graph.vocabulary import Vocabulary

NODES_IN_A_BATCH = 5_000
_CHARACTERS_A_NODE = 500
_FIXES_A_NODE = 5
_CHANGES_SHOWN = 50


@dataclass
class LoadReport:
    new: int = 0
    changed: int = 0
    unchanged: int = 0
    kept: int = 0
    """Stored cases left as they were, although the source differs; `notices` say why."""
    notices: list[Problem] = field(default_factory=list)
    operation: str | None = None
    """The id by which the load can be undone, if it changed anything."""
    changes: dict[str, list[Difference]] = field(default_factory=dict)
    """After a dry run, how the first 50 of the stored cases would change, by key."""


def load_cases(
    gateway: Gateway,
    vocabulary: Vocabulary,
    cases: Sequence[Case],
    exported: Mapping[str, Exported],
    join: Join,
    replace: bool = False,
    dry_run: bool = False,
    progress: Progress | None = None,
) -> LoadReport:
    """Store cases whose keys are distinct. If any would displace a different case, none is stored."""
    known_files = frozenset(gateway.read("history/known_files")[0]["hashes"])
    arrivals, unchanged, notices = place(gateway, cases, exported, join, replace)

    def reconciler(arrival: Arrival) -> Reconciler:
        return Reconciler(arrival, Content(arrival.case), replace, known_files)

    # A first pass without the lock finds clashes, and the cases that hold nothing new.
    previews = [(a, reconciler(a).decide(a.holder) if a.holder else Decision("new")) for a in arrivals]
    if clashes := [decision.notice for _, decision in previews if decision.is_clash and decision.notice]:
        raise InputError(clashes)
    new = [arrival.case for arrival, decision in previews if decision.outcome == "new"]
    if dry_run:
        notices += new_twins(gateway, vocabulary, new)[0]
        return _report(unchanged, [decision for _, decision in previews], notices, changes=_changes(previews))

    if reread := [decision.reread for _, decision in previews if decision.reread]:
        # So that they also stay out when another part of the file changes.
        gateway.write("history/renew_hashes", cases=reread, alters_base=False)
    decisions = [decision for _, decision in previews if decision.outcome in ("unchanged", "kept")]
    pending = [arrival for arrival, decision in previews if decision.outcome in ("new", "changed")]
    operation = Operation("loaded")

    def store(batch: Sequence[Arrival]) -> list[Decision]:
        return _store(gateway, list(map(reconciler, batch)), operation)

    # One batch is prepared while the server builds a second and commits a third.
    workers = ThreadPoolExecutor(3)
    try:
        storing = workers.map(store, batches(pending, NODES_IN_A_BATCH, lambda arrival: weight(arrival.case)))
        twins, labels = new_twins(gateway, vocabulary, new)  # While the server is busy.
        for done in storing:
            decisions += done
            if progress:
                progress(unchanged + len(decisions), len(cases))
    finally:
        workers.shutdown(cancel_futures=True)
    label_twins(gateway, labels)
    if progress and not pending:
        progress(len(cases), len(cases))
    report = _report(unchanged, decisions, notices + twins, changes={})
    report.operation = operation.id if report.new or report.changed else None
    return report


def _store(gateway: Gateway, batch: Sequence[Reconciler], operation: Operation) -> list[Decision]:
    for reconciler in batch:
        _ = reconciler.content.digest, reconciler.content.json, reconciler.content.subgraph
    keys = [reconciler.arrival.case.key for reconciler in batch]

    def commit(transaction: Transaction) -> list[Decision]:
        holders = read_holders(transaction, keys) if transaction.locked else {}
        decisions = [reconciler.decide(holders.get(key)) for reconciler, key in zip(batch, keys, strict=True)]
        displaced = [decision.displaced for decision in decisions if decision.displaced]
        apply_changes(transaction, [Change(h.key, None, h.stored, hash="") for h in displaced if h.stored], operation)
        move_aside(transaction, [holder.key for holder in displaced])
        apply_changes(transaction, [decision.change for decision in decisions if decision.change], operation)
        return [Decision(decision.outcome, notice=decision.notice) for decision in decisions]

    if not any(reconciler.arrival.holder for reconciler in batch):
        # The unique key guards a new case, so the server can build two such batches at once.
        with suppress(ContendedError):
            return gateway.writing(commit, lock_late=True)
    return gateway.writing(commit)


def _report(
    unchanged: int, decisions: Sequence[Decision], notices: list[Problem], changes: dict[str, list[Difference]]
) -> LoadReport:
    counts = Counter(decision.outcome for decision in decisions)
    notices = [decision.notice for decision in decisions if decision.notice] + notices
    return LoadReport(
        counts["new"], counts["changed"], counts["unchanged"] + unchanged, counts["kept"], notices, changes=changes
    )


def _changes(previews: Sequence[tuple[Arrival, Decision]]) -> dict[str, list[Difference]]:
    changes = (
        (holder.key, differences(holder.current, change.content.case))
        for arrival, decision in previews
        if (holder := arrival.holder) and holder.stored and (change := decision.change) and change.content
    )
    return dict(islice(changes, _CHANGES_SHOWN))


def weight(case: Case) -> int:
    """About how many nodes the case has. Long prose or a track takes as much of the server's memory as many of them."""
    prose = sum(len(getattr(case, field) or "") for field in PROSE_FIELDS)
    parts = case.attributes, case.outcomes, case.scenarios, case.factors, case.findings, case.recommendations
    nodes = 5 + sum(map(len, parts)) + prose // _CHARACTERS_A_NODE + len(case.track) // _FIXES_A_NODE
    return nodes + sum(1 + len(member.attributes) for _, member in case.all_objects())
