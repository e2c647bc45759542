"""Table 6 of the cascade paper in closed form: expectations over two uniform spans, either of which may be a point.

Cutting both spans at the ends of their overlap leaves pieces that either coincide or lie apart. Each has a short
formula, free of the cancellation that the integrals over whole spans suffer when one span is narrow.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from casegraph.graph.model.columns import Floats
from casegraph.retrieval.index.values import ratio

Span = tuple[Floats, Floats]


def expected_distance(first: Span, second: Span) -> Floats:
    """E|x − y|.

    >>> expected_distance((np.zeros(1), np.full(1, 3.0)), (np.zeros(1), np.full(1, 3.0))).tolist()
    [1.0]
    """
    return _expectation(
        first,
        second,
        points=lambda lower, upper: upper - lower,
        apart=lambda lower, upper: _middle(upper) - _middle(lower),
        together=lambda span: (span[1] - span[0]) / 3,
    )


def expected_ratio(first: Span, second: Span) -> Floats:
    """E[min(x, y) / max(x, y)] for numbers that are not negative, with 0/0 = 1.

    >>> expected_ratio((np.zeros(1), np.full(1, 4.0)), (np.full(1, 8.0), np.full(1, 8.0))).tolist()
    [0.25]
    """
    return _expectation(first, second, points=partial(ratio, otherwise=1), apart=_ratio_apart, together=_ratio_together)


def _ratio_apart(lower: Span, upper: Span) -> Floats:
    low, high = upper
    # E[x/y] = E[x] E[1/y]. Where y starts at 0, x is 0 and so is the ratio.
    spread = ratio(high - low, low)
    return ratio(_middle(lower), low) * ratio(np.log1p(spread), spread, otherwise=1)


def _ratio_together(span: Span) -> Floats:
    low, high = span
    spread = ratio(high - low, low)
    # 1/2 + (t − ln(1 + t)) / t², by its series where the difference would cancel.
    general = np.where(spread < 1e-4, 1 - spread / 3, 0.5 + ratio(spread - np.log1p(spread), spread**2))
    return np.where((low == 0) & (high > 0), 0.5, general)


def _middle(span: Span) -> Floats:
    return (span[0] + span[1]) / 2


def _expectation(
    first: Span,
    second: Span,
    points: Callable[[Floats, Floats], Floats],
    apart: Callable[[Span, Span], Floats],
    together: Callable[[Span], Floats],
) -> Floats:
    if (first[0] == first[1]).all() and (second[0] == second[1]).all():  # Plain numbers need no cutting.
        return points(np.minimum(first[0], second[0]), np.maximum(first[0], second[0]))
    cuts = np.sort([np.maximum(first[0], second[0]), np.minimum(first[1], second[1])], axis=0)
    total = np.zeros(cuts.shape[1:])
    second_pieces = _pieces(second, cuts)
    for one, one_share in _pieces(first, cuts):
        for other, other_share in second_pieces:
            lower = np.minimum(one[0], other[0]), np.minimum(one[1], other[1])
            upper = np.maximum(one[0], other[0]), np.maximum(one[1], other[1])
            coincide = (one[0] == other[0]) & (one[1] == other[1])
            total += one_share * other_share * np.where(coincide, together(lower), apart(lower, upper))
    return total


def _pieces(span: Span, cuts: Floats) -> list[tuple[Span, Floats]]:
    """The parts of a span before, between and after the cuts, each with its share of the span."""
    low, high = span
    width = high - low
    if not width.any():
        return [(span, np.ones(1))]
    left, right = np.clip(cuts, low, high)
    return [
        ((low, left), ratio(left - low, width)),
        ((left, right), ratio(right - left, width, otherwise=1)),
        ((right, high), ratio(high - right, width)),
    ]
