"""Removing runs, each together with its result relationships."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

import neo4j

from casegraph.graph.store.cases.encoding import Subgraph
from casegraph.graph.store.cases.writing import write_subgraphs
from casegraph.graph.store.gateway import Gateway, Transaction
from casegraph.graph.store.runs.listing import check_job, count_links, unknown_runs
from casegraph.graph.store.schema import LAYER_TYPES
from casegraph.graph.support.batching import batches
from casegraph.graph.support.progress import Progress

_RUNS_IN_A_BATCH = 200
_CASES_IN_A_BATCH = 1_000


@dataclass
class PruneReport:
    pruned: list[str] = field(default_factory=list)
    kept: Counter[str] = field(default_factory=Counter)
    """How many of the chosen runs stay, by the reason: `retained`, `annotated` or `current`."""


def prune_runs(
    gateway: Gateway,
    ids: Sequence[str],
    before: datetime | None,
    job: str | None,
    current: bool,
    dry_run: bool,
    progress: Progress | None = None,
) -> PruneReport:
    check_job(job)
    ids = list(dict.fromkeys(run.strip() for run in ids))
    if missing := set(ids) - {run["id"] for run in gateway.read("runs/runs_to_prune", ids=ids, before=None, job=None)}:
        raise unknown_runs(sorted(missing))
    chosen = gateway.read("runs/runs_to_prune", ids=ids or None, before=before, job=job)
    links = count_links(gateway, chosen)

    def reason_to_keep(run: neo4j.Record) -> str | None:
        is_current = (run["current"] or run["id"] in links) and not current
        return "retained" if run["retained"] else "annotated" if run["annotated"] else "current" if is_current else None

    def remove(batch: list[str], transaction: Transaction) -> list[str]:
        # Asked again under the lock, since a target may have been retained meanwhile.
        runs = [
            r for r in transaction.run("runs/runs_to_prune", ids=batch, before=None, job=None) if not reason_to_keep(r)
        ]
        for run in runs:
            while run["job"] == "link" and current and _unlink(run["id"], transaction):
                pass
        removed = [run["id"] for run in runs]
        (left,) = transaction.run("runs/delete_runs", ids=removed, own_types=[*LAYER_TYPES, "FROM", "CAUSED_BY"])
        write_subgraphs(transaction, list(map(Subgraph, left["targets"])), {})
        return removed

    unwanted = [run["id"] for run in chosen if not reason_to_keep(run)]
    report = PruneReport(unwanted if dry_run else [], Counter(filter(None, map(reason_to_keep, chosen))))
    done = 0
    for batch in batches([] if dry_run else unwanted, _RUNS_IN_A_BATCH):
        for run in batch:  # A link run's relationships may be too many for one transaction.
            while run in links and gateway.writing(partial(_unlink, run), alters_base=False):
                pass
        report.pruned += gateway.writing(partial(remove, batch), alters_base=False)
        if progress:
            progress(done := done + len(batch), len(unwanted))
    return report


def _unlink(run: str, transaction: Transaction) -> bool:
    return bool(transaction.run("runs/unlink_run", run=run, cases=_CASES_IN_A_BATCH)[0]["cases"])
