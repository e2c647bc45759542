"""Each stored case's nearest cases under the default method, as `retrieve` finds them with that case as the target.

A score depends only on the two cases and the fit, so links stay right as cases are added. What the fit has not
seen in two cases is therefore left out, though `retrieve` compares it at once.
"""

import numpy as np

from casegraph.graph.model.columns import Codes, Floats
from casegraph.graph.results.fits import Fit
from casegraph.retrieval.evidence.rule import nearest_first
from casegraph.retrieval.evidence.search import nearest_to_stored
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.index.values import firsts

NOBODY = -1


def nearest_cases(
    precedents: Precedents, fit: Fit, rows: Codes, top: int, among: Codes | None = None
) -> tuple[Codes, Floats]:
    """The neighbours' rows and scores: a line for each of `rows`, best first with ties in id order.

    A line holds one record of each event, and none of the case's own. Where there are fewer than `top`, or the case
    states nothing to compare, it is filled with `NOBODY` and NaN. A large base of storms releases the GIL.
    """
    rows, events = np.asarray(rows, dtype=np.intp), precedents.events
    neighbours, scores = np.full((len(rows), top), NOBODY), np.full((len(rows), top), np.nan)
    eligible = np.zeros(len(precedents), dtype=bool)
    eligible[slice(None) if among is None else np.asarray(among, dtype=np.intp)] = True
    finds = nearest_to_stored(precedents, fit, rows, precedents.records_for(top + 1), eligible)
    for lines, found, logs, found_scores in finds if eligible.any() else ():
        order = nearest_first(precedents, found, logs, lines)
        order = order[events[found[order]] != events[rows[lines[order]]]]
        if precedents.records_for(1) > 1:
            order = order[firsts(lines[order] * len(events) + events[found[order]])]
        ranks = np.arange(len(order)) - np.searchsorted(lines[order], lines[order])
        order, ranks = order[ranks < top], ranks[ranks < top]
        neighbours[lines[order], ranks], scores[lines[order], ranks] = found[order], found_scores[order]
    return neighbours, scores
