"""Putting storms to the tree of a large base. It finds the very cases that comparing every one would."""

import itertools
from collections.abc import Iterator, Mapping

import numpy as np

from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.graph.results.fits import Fit
from casegraph.retrieval.evidence.attributes import Clue, is_settled, scaled_values, weights_of
from casegraph.retrieval.evidence.scales import TargetValue
from casegraph.retrieval.index.features import Feature, features_of
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.index.values import UNKNOWN

LARGE_BASE = 50_000
_RAREST = 0.05  # Of the cases. Rarer attributes would leave the tree mostly empty.
_MOST_FEATURES = 32


class StormSearch:
    def __init__(self, precedents: Precedents, fit: Fit, rows: Codes) -> None:
        from casegraph.retrieval.evidence import tree

        self._kernel = tree
        self.features = searched_features(precedents, fit)
        self.places = {feature.key: place for place, feature in enumerate(self.features)}
        self._scaled = [scaled_values(precedents, fit, feature) for feature in self.features]
        self._weights = np.array([weights_of(precedents, fit)[key] for key in self.places])
        self._tree = tree.Tree.grow(rows, self._scaled, [feature.codes for feature in self.features], self._weights)

    @classmethod
    def of(cls, precedents: Precedents, fit: Fit) -> "StormSearch":
        return precedents.kept(("tree", fit.id), lambda: cls(precedents, fit, np.arange(len(precedents))))

    @classmethod
    def once_it_pays(cls, precedents: Precedents, fit: Fit) -> "StormSearch | None":
        """For a large base of storms, from its second target on."""
        if precedents.kind != "typhoon" or len(precedents) < LARGE_BASE or not searched_features(precedents, fit):
            return None
        return cls.of(precedents, fit) if next(precedents.kept(("targets", fit.id), itertools.count)) else None

    def nearest(self, clues: Mapping[str, Clue], count: int, among: Mask) -> tuple[Codes, Floats]:
        """As `Evidence.nearest`."""
        weights, ranks, usual = np.zeros((3, 1, len(self.features)))
        tables: list[Floats] = []
        for key, clue in clues.items():
            place, reading = self.places[key], clue.reading
            weights[0, place], usual[0, place] = clue.weight, reading.usual
            ranks[0, place] = _listed(reading, tables) if reading.is_text else reading.rank
        _, rows, logs = next(self._search(weights, ranks, usual, tables, count, among))
        return rows, logs

    def nearest_to_stored(self, rows: Codes, count: int, among: Mask) -> Iterator[tuple[Codes, Codes, Floats]]:
        """The same with stored cases as targets, some at a time: each find's place in `rows`, its row and its logs."""
        weights, ranks, usual = np.zeros((3, len(rows), len(self.features)))
        tables: list[Floats] = []
        for place, (feature, gauge) in enumerate(zip(self.features, self._scaled, strict=True)):
            codes = feature.codes[rows]
            weights[:, place] = self._weights[place] * (codes != UNKNOWN)
            ranks[:, place], usual[:, place] = np.nan_to_num(gauge.ranks[codes]), np.nan_to_num(gauge.usual[codes])
            for code in set(codes[np.isnan(gauge.ranks[codes])].tolist()) - {UNKNOWN}:
                ranks[codes == code, place] = _listed(TargetValue(gauge, gauge, code), tables)
        start = 0
        for sizes, found, logs in self._search(weights, ranks, usual, tables, count, among):
            yield np.repeat(np.arange(start, start := start + len(sizes)), sizes), found, logs

    def _search(
        self, weights: Floats, ranks: Floats, usual: Floats, tables: list[Floats], count: int, among: Mask
    ) -> Iterator[tuple[Codes, Codes, Floats]]:
        probes, start = self._kernel.Probes(weights, ranks, usual, np.concatenate([[], *tables])), 0
        while start < len(weights):
            yield (found := self._kernel.search(self._tree, probes, start, min(count, len(among)), among))
            start += len(found[0])


def searched_features(precedents: Precedents, fit: Fit) -> list[Feature]:
    """Those that a tree holds. A target that states any other is compared with every case."""

    def build() -> list[Feature]:
        features = sorted(features_of(precedents).values(), key=lambda feature: -feature.cases)[:_MOST_FEATURES]
        held = [f for f in features if is_settled(fit, f) and f.cases >= _RAREST * len(precedents)]
        return sorted(held, key=lambda feature: feature.key)  # So that products round alike as the base grows.

    return precedents.kept((searched_features, fit.id), build)


def _listed(reading: TargetValue, tables: list[Floats]) -> int:
    """Add a text's look-up table, and give what stands for its rank in `Probes`."""
    start = sum(map(len, tables))
    tables.append(reading.table)
    return -1 - start
