"""The methods of `Base` that run jobs and keep their runs. docs/jobs.md describes them.

Each imports what it needs when it runs, to keep that off the everyday retrieval.
"""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from casegraph.graph.errors import UsageError
from casegraph.graph.model.case import KINDS, Kind
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.support.progress import Progress
from casegraph.jobs.workers import Workers
from casegraph.mirror import Mirror

if TYPE_CHECKING:
    from casegraph.graph.store.runs.listing import RunDetails, RunSummary
    from casegraph.graph.store.runs.pruning import PruneReport
    from casegraph.jobs.linking import LinkReport

MOST_LINKS = 100


class Jobs:
    gateway: Gateway
    _mirror: Mirror

    def link(
        self,
        kind: Kind | None = None,
        *,
        top: int = 10,
        full: bool = False,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> "list[LinkReport]":
        """Give every case relationships to its nearest, with a run for each kind. Only what has changed is redone."""
        from casegraph.jobs.linking import link_cases

        if not 1 <= top <= MOST_LINKS:
            raise UsageError(f"top must lie between 1 and {MOST_LINKS}, not {top}")
        if kind not in (None, *KINDS):
            raise UsageError(f"{kind!r} is not a kind; choose from {', '.join(KINDS)}")
        crew, view = Workers(workers, scheduler), self._mirror.view()
        return link_cases(self.gateway, view, [kind] if kind else view.retriever.kinds(), top, full, crew, progress)

    def runs(
        self, limit: int = 20, offset: int = 0, *, job: str | None = None, case: str | None = None
    ) -> "list[RunSummary]":
        """The latest runs, newest first. `case` is a target's id or key."""
        from casegraph.graph.store.runs.listing import list_runs

        return list_runs(self.gateway, limit, offset, job, case)

    def run(self, id: str) -> "RunDetails":
        """One run, with its inputs and its answer as they were."""
        from casegraph.graph.store.runs.listing import inspect_run

        return inspect_run(self.gateway, id)

    def prune_runs(
        self,
        *ids: str,
        before: datetime | str | None = None,
        everything: bool = False,
        job: str | None = None,
        current: bool = False,
        dry_run: bool = False,
        progress: Progress | None = None,
    ) -> "PruneReport":
        """Remove runs, for good. Those whose relationships are still shown stay, unless `current` is set."""
        from casegraph.graph.store.runs.pruning import prune_runs

        if bool(ids) + (before is not None) + everything != 1:
            raise UsageError("choose the runs to prune by one of their ids, --before DATE and --all")
        moment = None if before is None else _moment(before)
        return prune_runs(self.gateway, ids, moment, job, current, dry_run, progress)


def _moment(given: datetime | str) -> datetime:
    try:
        moment = datetime.fromisoformat(str(given).strip())
    except ValueError:
        raise UsageError(f"write a date like 2024-12-31 or 2024-12-31T18:00, not {given!r}") from None
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
