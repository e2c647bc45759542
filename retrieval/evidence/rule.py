"""The GC rule, which fuses pieces of evidence into a case's plausibility, its score and its vote."""

import numpy as np

from casegraph.graph.model.columns import Codes, Floats
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.index.values import ratio
from casegraph.retrieval.published.fusion import plausibility

SHARPNESS = 8
"""A case's vote is its plausibility to this power."""
LEAST_PLAUSIBLE = 1e-6
TIED = 1e-10
"""Plausibilities whose logs are this close differ only by the order of their sums."""


def log_plausibility(similarity: Floats | float, weight: Floats | float) -> Floats:
    """log(1 − w(1 − s)), for one piece of evidence. In logs, the pieces add up.

    >>> np.exp(log_plausibility(np.array([0, 0.5, 1]), 0.4)).round(2).tolist()
    [0.6, 0.8, 1.0]
    """
    return np.log(np.maximum(plausibility(similarity, weight), LEAST_PLAUSIBLE))


def to_score(logs: Floats, floor: Floats | float) -> Floats:
    """Π(1 − w(1 − s)) − Π(1 − w), as a share of what a perfect match gets. `floor` is log Π(1 − w).

    >>> to_score(np.log([0.6, 0.8, 1]), np.log(0.6)).tolist()
    [0.0, 0.5, 1.0]
    """
    shares = ratio(np.exp(logs) - np.exp(floor), np.atleast_1d(-np.expm1(floor)))
    return np.minimum(np.maximum(shares, 0), 1).round(12)


def to_votes(logs: Floats) -> Floats:
    """The nearest case has 1. The farthest keep a trace, since they may be the only ones to record a question.

    >>> to_votes(np.log([0.8, 0.72, 0.4])).round(3).tolist()
    [1.0, 0.43, 0.004]
    """
    return np.asarray(np.exp(np.maximum(SHARPNESS * (logs - logs.max(axis=-1, keepdims=True)), -200)))


def nearest_first(precedents: Precedents, rows: Codes, logs: Floats, *groups: Codes) -> Codes:
    """The order of some cases by their plausibility, with ties in id order; within `groups`, if given."""
    return np.lexsort((precedents.id_order.take(rows), -logs.round(10), *groups))
