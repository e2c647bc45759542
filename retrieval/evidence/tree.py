"""An exact search of many storms that opens few of them: a k-d tree over the attributes' ranks.

It is worth numba's start-up only for a large base that is asked more than once, so nothing imports it sooner.
"""

from collections.abc import Sequence
from heapq import heappushpop
from typing import NamedTuple

import numpy as np
from numba import njit

from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.retrieval.evidence.rule import LEAST_PLAUSIBLE, TIED
from casegraph.retrieval.evidence.scales import ScaledValues
from casegraph.retrieval.index.values import UNKNOWN

_LEAF = 128
_SAMPLE = 64  # Cases of a node from which to judge its widest attribute.
_TEXT = 2.0  # A rank so far from any other that the similarity is 0.
_MOST_FOUND = 2**20


class Tree(NamedTuple):
    """Node 1 is the root, and node n divides into 2n and 2n + 1. The last half of the nodes are the leaves."""

    rows: Codes
    """By leaf and place in it; -1 fills the gaps."""
    codes: Codes
    """By leaf, attribute and place."""
    ranks: Floats
    """The same; NaN where unknown."""
    boxes: Floats
    """By node and attribute: the lowest rank, the highest, and 1 if some case's is unknown."""

    @classmethod
    def grow(cls, rows: Codes, scaled: Sequence[ScaledValues], columns: Sequence[Codes], weights: Floats) -> "Tree":
        depth = max(int(np.ceil(np.log2(len(rows) / _LEAF))), 0)
        size = -(-len(rows) >> depth)
        padded = np.resize(rows, size << depth)
        codes = np.array([column.take(padded) for column in columns], dtype=np.int32)
        tables = [np.append(np.nan, np.nan_to_num(gauge.ranks[1:], nan=_TEXT)) for gauge in scaled]
        spots = np.array([np.nan_to_num(t, nan=-0.1).astype(np.float32)[c] for t, c in zip(tables, codes, strict=True)])
        order = np.arange(len(padded))[None]
        for _ in range(depth):
            spread = spots[:, order[:, :: -(-order.shape[1] // _SAMPLE)]].std(axis=2) * weights[:, None]
            along = spots.take(order + spread.argmax(axis=0)[:, None] * len(padded))
            halves = np.argpartition(along, order.shape[1] // 2, axis=1)
            order = np.take_along_axis(order, halves, axis=1).reshape(2 * len(order), -1)
        codes = np.stack([column.take(order) for column in codes], axis=1)
        ranks = np.stack([table.take(codes[:, place]) for place, table in enumerate(tables)], axis=1)
        # The lowest rank is negated for now, so that a node's box is the maximum of its halves'.
        low, high = (np.fmax.reduce(side, axis=2, initial=-2 * _TEXT) for side in (-ranks, ranks))
        levels = [np.stack([low, high, (codes == UNKNOWN).any(axis=2)], axis=2)]
        while len(levels[0]) > 1:
            levels.insert(0, np.maximum(levels[0][::2], levels[0][1::2]))
        boxes = np.concatenate([levels[0], *levels]) * np.array([-1, 1, 1])
        return cls(np.where(order < len(rows), padded[order], -1), codes, ranks, boxes)


class Probes(NamedTuple):
    """Targets, as the tree reads them. The first three arrays are by target and attribute."""

    weights: Floats
    """0 for an attribute that the target lacks."""
    ranks: Floats
    """For a text, -1 less the place in `tables` where its look-up table begins."""
    usual: Floats
    """What an unknown value scores."""
    tables: Floats


@njit(cache=True, nogil=True)
def search(tree: Tree, probes: Probes, start: int, count: int, allowed: Mask) -> tuple[Codes, Codes, Floats]:
    """Each target's `count` most plausible cases and all that tie with the last, in no order.

    Returns how many each target has, then their rows and plausibilities in logs. It begins at target `start`,
    and stops early once it has found very many.
    """
    sizes = np.zeros(len(probes.weights), dtype=np.intp)
    rows, found, end = np.empty(1024, dtype=np.intp), np.empty(1024), 0
    leaves, products = len(tree.rows), np.empty(tree.rows.shape[1])
    for target in range(start, len(probes.weights)):
        weights, ranks, usual = probes.weights[target], probes.ranks[target], probes.usual[target]
        best, cut, first, waiting = [0.0] * count, 0.0, end, [(1.0, 1)]
        while waiting:
            bound, node = waiting.pop()
            if bound < cut:
                continue
            if node < leaves:
                left = _bound(tree.boxes[2 * node], weights, ranks, usual), 2 * node
                right = _bound(tree.boxes[2 * node + 1], weights, ranks, usual), 2 * node + 1
                waiting.append(left if left < right else right)
                waiting.append(right if left < right else left)
                continue
            leaf = node - leaves
            _fuse(tree.ranks[leaf], tree.codes[leaf], weights, ranks, usual, probes.tables, products)
            if end + len(products) > len(rows):
                rows, found = np.concatenate((rows, rows)), np.concatenate((found, found))
            for place in range(len(products)):
                if products[place] >= cut and tree.rows[leaf, place] >= 0 and allowed[tree.rows[leaf, place]]:
                    rows[end], found[end], end = tree.rows[leaf, place], products[place], end + 1
                    heappushpop(best, products[place])
                    cut = best[0] * (1 - TIED)
        passed, end = end, first
        for place in range(first, passed):
            if found[place] >= cut:
                rows[end], found[end], end = rows[place], found[place], end + 1
        sizes[target] = end - first
        if end > _MOST_FOUND:
            break
    return sizes[start : target + 1], rows[:end], np.log(found[:end])


@njit(nogil=True)
def _factor(weight: float, distance: float) -> float:
    return max(1 - weight * distance, LEAST_PLAUSIBLE)


@njit(nogil=True)
def _bound(box: Floats, weights: Floats, ranks: Floats, usual: Floats) -> float:
    """No case in the box is more plausible. A text is taken to match."""
    bound = 1.0
    for attribute in range(len(weights)):
        rank = ranks[attribute]
        if rank >= 0:
            distance = max(box[attribute, 0] - rank, rank - box[attribute, 1], 0)
            bound *= _factor(weights[attribute], min(distance, 1 - usual[attribute] * box[attribute, 2]))
    return bound


@njit(nogil=True)
def _fuse(
    stored: Floats, codes: Codes, weights: Floats, ranks: Floats, usual: Floats, tables: Floats, products: Floats
) -> None:
    """The GC rule over one leaf."""
    products[:] = 1
    for attribute in range(len(weights)):
        weight, rank, unknown = weights[attribute], ranks[attribute], 1 - usual[attribute]
        if rank < 0:
            for place in range(len(products)):
                products[place] *= _factor(weight, 1 - tables[int(-1 - rank) + codes[attribute, place]])
        elif weight:
            for place in range(len(products)):
                distance = abs(stored[attribute, place] - rank)
                products[place] *= _factor(weight, unknown if np.isnan(distance) else min(distance, 1))
