"""The GC paper's local similarities: those that its tables used, and those that it prints.

Each takes the target's value, an attribute's distinct values, and which of them the base holds.
"""

from collections.abc import Callable

import numpy as np

from casegraph.graph.model.columns import Floats, Mask
from casegraph.graph.model.values import fold
from casegraph.retrieval.index.values import UNKNOWN, DistinctValues, ratio, word_overlap

LocalSimilarity = Callable[[DistinctValues, DistinctValues, Mask], Floats]


def as_tabulated(target: DistinctValues, values: DistinctValues, held: Mask) -> Floats:
    """`gc-paper`. An unknown value scores 0."""
    if not np.isnan(target.ranks[1]):
        start = scale_start(target, values, held)
        own, ranks = target.ranks[1] - start, np.nan_to_num(values.ranks - start)
        return ratio(np.minimum(own, ranks), np.maximum(own, ranks))
    if np.isnan(target.midpoints[1]):
        return word_overlap(target, values)
    return span_similarity(target.hull[0][1], target.hull[1][1], *values.hull)


def span_similarity(own_low: float, own_high: float, low: Floats, high: Floats) -> Floats:
    """1 − (|Δmid| + |Δwidth|) / (larger mid − smaller width), at least 0.

    >>> span_similarity(40, 40, low=np.array([40, 50]), high=np.array([40, 50])).tolist()
    [1.0, 0.8]
    """
    own_middle, own_width, middle, width = (own_low + own_high) / 2, own_high - own_low, (low + high) / 2, high - low
    difference = np.abs(middle - own_middle) + np.abs(width - own_width)
    divisor = np.maximum(middle, own_middle) - np.minimum(width, own_width)
    return np.where(difference == 0, 1, np.maximum(1 - ratio(difference, divisor, otherwise=1), 0))


def as_printed(target: DistinctValues, values: DistinctValues, held: Mask) -> Floats:
    """`gc-equations`: Eq. 14 and 15. An unknown number spans all the known ones; an unknown grade may be any."""
    if not np.isnan(target.ranks[1]):
        start = scale_start(target, values, held)
        probabilities = values.grade_probabilities[:, start:].copy()
        probabilities[UNKNOWN] = 1 / probabilities.shape[1]
        # Aligning two distributions by Definition 2 and summing Eq. 2 gives the area between their running totals.
        gaps = np.abs(np.cumsum(probabilities - target.grade_probabilities[1, start:], axis=1))
        distance = gaps.sum(axis=1) / max(probabilities.shape[1] - 1, 1)
        return np.where(probabilities.any(axis=1), np.maximum(1 - distance, 0), 0)
    low, high = (side.copy() for side in values.hull)
    numeric = held & ~np.isnan(low)
    if np.isnan(target.midpoints[1]) or not numeric.any():
        return word_overlap(target, values)
    low[UNKNOWN], high[UNKNOWN] = low[numeric].min(), high[numeric].max()
    distance = np.hypot(low - target.hull[0][1], high - target.hull[1][1])
    similarity: Floats = np.nan_to_num(np.exp(-distance / (np.nanmax(distance[held]) or 1)))
    return similarity


def scale_start(target: DistinctValues, values: DistinctValues, held: Mask) -> int:
    """How many of the vocabulary's weakest grades lie below the scale in use."""
    definition = values.definition
    first = definition.term(definition.scale_start) if definition and definition.scale_start else None
    in_use = values.grade_probabilities[held].any(axis=0) | (target.grade_probabilities[1] > 0)
    return min(values.grades.index(fold(first.name)) if first else 0, int(np.argmax(in_use)))
