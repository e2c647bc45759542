"""Each stored case's nearest cases under the default method, as `retrieve` finds them with that case as the target.

A score depends only on the two cases and the fit, so links stay right as cases are added. What the fit has not
seen in two cases is therefore left out, though `retrieve` compares it at once.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from casegraph.graph.errors import InputError
from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.graph.results.fits import Fit
from casegraph.retrieval.evidence.attributes import is_settled, weights_of
from casegraph.retrieval.evidence.fusion import Evidence
from casegraph.retrieval.evidence.search import StormSearch, searched_features
from casegraph.retrieval.index.features import features_of
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.index.values import UNKNOWN
from casegraph.retrieval.learned.votes import log_plausibility, nearest_first, to_score
from casegraph.retrieval.query import Options, Query

NOBODY = -1
MANY_STORMS = 3_000  # From here on, linking them all through a tree repays its start-up.
_TABLE_ENTRIES = 2**22  # Of the look-up tables for one block's texts.

_Finds = tuple[Codes, Codes, Floats, Floats]
"""For each case found: its target's line, its row, its plausibility in logs, and its score."""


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
    for lines, found, logs, found_scores in _find(precedents, fit, rows, precedents.records_for(top + 1), eligible):
        order = nearest_first(precedents, found, logs, lines)
        order = order[events[found[order]] != events[rows[lines[order]]]]
        if len(precedents) > precedents.event_count:
            order = order[np.sort(np.unique(lines[order] * len(events) + events[found[order]], return_index=True)[1])]
        ranks = np.arange(len(order)) - np.searchsorted(lines[order], lines[order])
        order, ranks = order[ranks < top], ranks[ranks < top]
        neighbours[lines[order], ranks], scores[lines[order], ranks] = found[order], found_scores[order]
    return neighbours, scores


def _find(precedents: Precedents, fit: Fit, rows: Codes, count: int, among: Mask) -> Iterator[_Finds]:
    if not among.any():
        return
    sought = np.zeros(len(rows), dtype=bool)
    if precedents.kind == "typhoon" and len(precedents) >= MANY_STORMS and searched_features(precedents, fit):
        floors = np.zeros(len(rows))
        for feature in features_of(precedents).values():
            if is_settled(fit, feature):
                floor = log_plausibility(0, weights_of(precedents, fit)[feature.key])
                floors[feature.codes[rows] != UNKNOWN] += (
                    floor if feature in searched_features(precedents, fit) else np.nan
                )
        sought = floors < 0
        yield from _search(precedents, fit, rows, floors, count, among)
    everyone = np.ones(len(precedents), dtype=bool)
    for line in np.flatnonzero(~sought).tolist():
        with suppress(InputError):  # It has nothing to compare.
            query = Query(precedents.as_target(rows[line]), "", Options(), precedents, everyone)
            evidence = Evidence(query, fit, settled_only=True)
            found, logs = evidence.nearest(count, among)
            yield np.full(len(found), line), found, logs, evidence.scores(logs)


def _search(precedents: Precedents, fit: Fit, rows: Codes, floors: Floats, count: int, among: Mask) -> Iterator[_Finds]:
    """For the storms with a floor below 0: those that state something, and only what the tree holds."""
    search = StormSearch.of(precedents, fit) if among.all() else StormSearch(precedents, fit, np.flatnonzero(among))
    sought = np.flatnonzero(floors < 0)
    entries = sum(len(feature.values) for feature in search.features if feature.values.words.spellings)
    size = max(_TABLE_ENTRIES // max(entries, 1), 1)
    for start in range(0, len(sought), size):
        block = sought[start : start + size]
        for places, found, logs in search.nearest_to_stored(rows[block], count, among):
            yield block[places], found, logs, to_score(logs, floors[block[places]])
