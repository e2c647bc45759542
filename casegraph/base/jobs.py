"""Long jobs, and the keeping of their runs. docs/jobs.md describes them."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from casegraph.graph.errors import UsageError
from casegraph.graph.model.case import KINDS, Kind
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.support.progress import Progress
from casegraph.jobs.workers import Workers
from casegraph.mirror import Mirror

if TYPE_CHECKING:
    from casegraph.jobs.linking import LinkReport

MOST_LINKS = 100


def link(
    gateway: Gateway, mirror: Mirror, kind: Kind | None, top: int, full: bool, crew: Workers, progress: Progress | None
) -> "list[LinkReport]":
    from casegraph.jobs.linking import link_cases

    if not 1 <= top <= MOST_LINKS:
        raise UsageError(f"top must lie between 1 and {MOST_LINKS}, not {top}")
    if kind not in (None, *KINDS):
        raise UsageError(f"{kind!r} is not a kind; choose from {', '.join(KINDS)}")
    view = mirror.view()
    return link_cases(gateway, view, [kind] if kind else view.retriever.kinds(), top, full, crew, progress)


def pruning_limit(ids: Sequence[str], before: datetime | str | None, everything: bool) -> datetime | None:
    """The moment before which runs are pruned, if that is how they are chosen."""
    if bool(ids) + (before is not None) + everything != 1:
        raise UsageError("choose the runs to prune in one way: by their ids, by a date, or all of them")
    if before is None:
        return None
    try:
        moment = datetime.fromisoformat(str(before).strip())
    except ValueError:
        raise UsageError(f"write a date like 2024-12-31 or 2024-12-31T18:00, not {before!r}") from None
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
