"""Finding the nearest cases. The way to search is chosen here, and each finds the very cases that a scan would."""

import weakref
from collections.abc import Iterator
from contextlib import suppress
from typing import TypeAlias

import numpy as np

from casegraph.graph.errors import InputError
from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.graph.model.values import fold
from casegraph.graph.results.fits import Fit
from casegraph.retrieval.evidence.attributes import is_settled, scaled_values
from casegraph.retrieval.evidence.fusion import Similarity, evidence_in, weights_in
from casegraph.retrieval.evidence.rule import TIED, log_plausibility, to_score
from casegraph.retrieval.evidence.scales import TargetValue
from casegraph.retrieval.index.features import Feature, features_of
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.index.values import UNKNOWN
from casegraph.retrieval.query import Options, Query

LARGE_BASE = 50_000  # From so many storms, a tree repays its start-up by the second target.
MANY_STORMS = 3_000  # And from so many, if every one is a target.
MANY_CASES = 20_000  # From so many, it pays to rule most out by a rough ceiling.
_SAMPLED = 8
_FEW = 1 / 30  # Of the base. So few cases are compared one by one, not sought among the rest.
_RAREST = 0.05  # Of the cases. Rarer attributes would leave the tree mostly empty.
_MOST_FEATURES = 32
_TABLE_ENTRIES = 2**22  # Of the look-up tables for one block's texts.

Finds: TypeAlias = tuple[Codes, Codes, Floats, Floats]
"""For each case found: its target's place, its row, its plausibility in logs, and its score."""


def nearest(similarity: Similarity, count: int, among: Mask) -> tuple[Codes, Floats]:
    """The most plausible cases and all that tie with the last, in no order, with their plausibilities in logs."""
    rows: Codes
    if (size := int(np.count_nonzero(among))) < _FEW * len(among):
        logs = similarity.logs(rows := np.flatnonzero(among))
    elif tree := _tree_for(similarity):
        return tree.nearest(similarity, count, among)
    elif len(among) >= MANY_CASES and size > count:
        rows, logs = _contenders(similarity, count, among, size)
    else:
        logs = similarity.all_logs[rows := np.flatnonzero(among)]
    near = np.flatnonzero(logs >= _lowest_of_best(logs, count) - TIED)
    return rows[near], logs[near]


def _lowest_of_best(logs: Floats, count: int) -> float:
    return float(np.partition(logs, -min(count, len(logs)))[-min(count, len(logs))]) if len(logs) else np.inf


def _contenders(similarity: Similarity, count: int, among: Mask, size: int) -> tuple[Codes, Floats]:
    """Those whose ceilings reach the plausibility that `count` cases are found to have."""
    ceilings = similarity.ceilings if size == len(among) else np.where(among, similarity.ceilings, -np.inf)
    # A sample shows where about twice as many as are wanted lie.
    cut = _lowest_of_best(ceilings[::_SAMPLED], 2 * count // _SAMPLED + _SAMPLED) - 2 * TIED
    logs = similarity.logs(rows := np.flatnonzero((ceilings >= cut) & among))
    if (needed := _lowest_of_best(logs, count) - TIED if len(rows) >= count else -np.inf) < cut:
        logs = similarity.logs(rows := np.flatnonzero((ceilings >= needed) & among))
    return rows, logs


def nearest_to_stored(precedents: Precedents, fit: Fit, rows: Codes, count: int, among: Mask) -> Iterator[Finds]:
    """The same with stored cases as the targets, some at a time. One with nothing to compare finds nobody."""
    floors = np.zeros(len(rows))
    if held := _tree_features(precedents, fit, MANY_STORMS):
        for evidence in evidence_in(precedents):
            for key, cases in evidence.stating(fit).items():
                floor = log_plausibility(0, weight := evidence.weights(fit)[key])
                floors[cases[rows]] += floor if key in held or not weight else np.nan
        tree = StormTree.of(precedents, fit) if among.all() else StormTree(precedents, fit, np.flatnonzero(among))
        sought = np.flatnonzero(floors < 0)  # Those that state something, and only what the tree holds.
        entries = sum(len(feature.values) for feature in held.values() if feature.values.words.spellings)
        size = max(_TABLE_ENTRIES // max(entries, 1), 1)
        for block in (sought[start : start + size] for start in range(0, len(sought), size)):
            for places, found, logs in tree.nearest_to_stored(rows[block], count, among):
                yield block[places], found, logs, to_score(logs, floors[block[places]])
    for place in np.flatnonzero(~(floors < 0)).tolist():
        with suppress(InputError):
            target = precedents.as_target(rows[place])
            similarity = Similarity(
                Query(target, "", Options(), precedents, precedents.everyone, fit, settled_only=True)
            )
            found, logs = nearest(similarity, count, among)
            yield np.full(len(found), place), found, logs, similarity.scores(logs)


def _tree_for(similarity: Similarity) -> "StormTree | None":
    """For a large base of storms, from its second target on, if the tree holds all that the target states."""
    precedents, fit = similarity.precedents, similarity.fit
    held = _tree_features(precedents, fit, LARGE_BASE)
    if not held or any(piece.weight and fold(piece.label) not in held for piece in similarity.pieces):
        return None
    first = precedents.kept((_tree_for, fit.id), lambda: weakref.ref(similarity))
    return None if first() is similarity else StormTree.of(precedents, fit)


def _tree_features(precedents: Precedents, fit: Fit, fewest_cases: float = 0) -> dict[str, Feature]:
    def build() -> dict[str, Feature]:
        features = sorted(features_of(precedents).values(), key=lambda feature: -feature.cases)[:_MOST_FEATURES]
        held = {f.key: f for f in features if is_settled(f, fit) and f.cases >= _RAREST * len(precedents)}
        return dict(sorted(held.items()))  # So that products round alike as the base grows.

    pays = precedents.kind == "typhoon" and len(precedents) >= fewest_cases
    return precedents.kept((_tree_features, fit.id), build) if pays else {}


class StormTree:
    """Puts targets to the compiled tree, in the form in which it reads them."""

    def __init__(self, precedents: Precedents, fit: Fit, rows: Codes) -> None:
        from casegraph.retrieval.evidence import tree

        self._kernel, self._features = tree, _tree_features(precedents, fit)
        self._scales = [scaled_values(feature, fit) for feature in self._features.values()]
        self._weights = np.array([weights_in(precedents, fit)[key] for key in self._features])
        self._tree = tree.Tree.grow(rows, self._scales, [f.codes for f in self._features.values()], self._weights)

    @classmethod
    def of(cls, precedents: Precedents, fit: Fit) -> "StormTree":
        return precedents.kept(("tree", fit.id), lambda: cls(precedents, fit, np.arange(len(precedents))))

    def nearest(self, similarity: Similarity, count: int, among: Mask) -> tuple[Codes, Floats]:
        weights, ranks, usual = np.zeros((3, 1, len(self._features)))
        tables: list[Floats] = []
        for place, key in enumerate(self._features):
            if piece := similarity.attributes.get(key):
                weights[0, place], usual[0, place] = piece.weight, piece.scaled.usual
                ranks[0, place] = _listed(piece.scaled, tables) if piece.scaled.is_text else piece.scaled.rank
        return next(self._search(weights, ranks, usual, tables, count, among))[1:]

    def nearest_to_stored(self, rows: Codes, count: int, among: Mask) -> Iterator[tuple[Codes, Codes, Floats]]:
        weights, ranks, usual = np.zeros((3, len(rows), len(self._features)))
        tables: list[Floats] = []
        for place, (feature, scale) in enumerate(zip(self._features.values(), self._scales, strict=True)):
            codes = feature.codes[rows]
            weights[:, place] = self._weights[place] * (codes != UNKNOWN)
            ranks[:, place], usual[:, place] = np.nan_to_num(scale.ranks[codes]), np.nan_to_num(scale.usual[codes])
            for code in set(codes[np.isnan(scale.ranks[codes])].tolist()) - {UNKNOWN}:
                ranks[codes == code, place] = _listed(TargetValue(scale, scale, code), tables)
        return self._search(weights, ranks, usual, tables, count, among)

    def _search(
        self, weights: Floats, ranks: Floats, usual: Floats, tables: list[Floats], count: int, among: Mask
    ) -> Iterator[tuple[Codes, Codes, Floats]]:
        """Each find's target, its row and its logs."""
        probes, start = self._kernel.Probes(weights, ranks, usual, np.concatenate([[], *tables])), 0
        while start < len(weights):
            sizes, rows, logs = self._kernel.search(self._tree, probes, start, min(count, len(among)), among)
            yield np.repeat(np.arange(start, start := start + len(sizes)), sizes), rows, logs


def _listed(text: TargetValue, tables: list[Floats]) -> int:
    """Add a text's look-up table, and give what stands for its rank in `Probes`."""
    start = sum(map(len, tables))
    tables.append(text.table)
    return -1 - start
