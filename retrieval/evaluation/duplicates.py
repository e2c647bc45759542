"""Which records are of one event, and so must stay together on one side of every split."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from casegraph.graph.identity.twins import look_alikes
from casegraph.graph.model.columns import Codes
from casegraph.retrieval.evaluation.targets import Targets


def event_groups(targets: Targets, stored_as: Sequence[int | None]) -> Codes:
    """A label for each case, shared by the records of one event and by evidently repeated records.

    `stored_as` is for the last cases, which were given as targets: the row that holds each, if one does.
    """
    rows = np.arange(count := len(targets.cases))
    originals = [
        row if own is None else own for row, own in enumerate([None] * (count - len(stored_as)) + [*stored_as])
    ]
    _, firsts, events = np.unique(targets.cases.events, return_index=True, return_inverse=True)
    links = np.tile(rows, 3), np.concatenate([firsts[events], _repeats(targets), originals])
    _, labels = connected_components(coo_array((np.ones(3 * count), links), shape=(count, count)), directed=False)
    return labels


def _repeats(targets: Targets) -> list[int]:
    """What followed plays no part: parting only the look-alikes that also ended alike would bias the figures."""
    columns = targets.cases.columns
    days, keys = [(date or "")[:10] for date in columns.fields["date"]], columns.fields["key"]
    firsts = look_alikes([targets.facts(row) | {day} for row, day in enumerate(days)])
    return [row if frozenset((keys[row], keys[one])) in columns.distinct else one for row, one in enumerate(firsts)]
