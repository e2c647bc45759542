"""The track as evidence: where a storm meets the land, and from which side."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from casegraph.graph.geography.sphere import EARTH_RADIUS_KM, Points, km_of, points_at
from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.graph.model.values import Value, fold, midpoint
from casegraph.graph.results.answers import AttributeScore, Match
from casegraph.graph.results.fits import Fit
from casegraph.graph.tracks.derived import APPROACH, HEADING
from casegraph.retrieval.evidence.protocol import MATCHED, Distances, Evidence, HeldOut, Piece
from casegraph.retrieval.query import Query

TRACK = "Track"
_EARLIER_KM = 300
_HALVED_KM = 1000
_UNKNOWN = 0.3  # About that of two storms in one ocean.


def approach_similarity(targets: Points, stored: Points) -> Floats:
    """2^(−d / 1,000 km), where d is the mean of two distances: at the closest approach, and 300 km before it.

    >>> west, north = (approaches([[20, 120]], [heading]) for heading in (270, 0))
    >>> approach_similarity(west, np.vstack([west, north])).round(2).tolist()
    [[1.0, 0.86]]
    """
    apart = sum(km_of(targets[:, part] @ stored[:, part].T) for part in (0, 1)) / 2
    return np.asarray(np.nan_to_num(np.exp2(-apart / _HALVED_KM), nan=_UNKNOWN))


def approaches(positions: Sequence[Value | None], headings: Sequence[Value | None]) -> Points:
    """For each storm, those two points; NaN if it never nears land. With no heading the two are one."""
    pairs = [
        p if isinstance(p, list) and len(p) == 2 and not isinstance(p[0], str) else [np.nan] * 2 for p in positions
    ]
    latitudes, longitudes = np.array(pairs, dtype=float).reshape(-1, 2).T
    angles = np.radians(np.array([midpoint("" if heading is None else heading) for heading in headings], dtype=float))
    north, east = points_at(latitudes + 90, longitudes), points_at(0 * latitudes, longitudes + 90)
    onward = np.nan_to_num(np.cos(angles)[:, None] * north + np.sin(angles)[:, None] * east)
    closest = points_at(latitudes, longitudes)
    earlier = closest - onward * _EARLIER_KM / EARTH_RADIUS_KM
    return np.stack([closest, earlier / np.linalg.norm(earlier, axis=1, keepdims=True)], axis=1)


@dataclass
class Approach(Piece):
    own: Points
    stored: Points

    def similarity(self, rows: Codes | slice) -> Floats:
        return np.asarray(approach_similarity(self.own, self.stored[rows])[0])

    def explain(self, rows: Codes, matches: Sequence[Match]) -> None:
        apart = km_of(self.stored[rows, 0] @ self.own[0, 0]).tolist()
        for match, km, similarity in zip(matches, apart, self.similarity(rows).tolist(), strict=True):
            known = not np.isnan(km)
            score = AttributeScore(
                name=TRACK,
                value=f"{km:,.0f} km away" if known else None,
                similarity=similarity,
                weight=self.weight,
                matched=similarity >= MATCHED if known else None,
            )
            match.attributes = [*(match.attributes or ()), score]


class TrackEvidence(Evidence):
    @cached_property
    def _known(self) -> Mask:
        if self.precedents.code("attribute", APPROACH) < 0:
            return np.zeros(len(self.precedents), dtype=bool)
        return np.asarray(~np.isnan(self._stored[:, 0, 0]))

    @cached_property
    def _stored(self) -> Points:
        def values(name: str) -> list[Value | None]:
            items = self.precedents.attribute("attributes", name).values.items
            return [items[code] for code in self.precedents.column("attributes", name).tolist()]

        return approaches(values(APPROACH), values(HEADING))

    def labels(self) -> dict[str, str]:
        return {TRACK: TRACK} if self._known.any() else {}

    def pieces(self, query: Query, fit: Fit, earlier: Sequence[Piece]) -> Iterator[Piece]:
        attributes = query.target.attributes
        if APPROACH in attributes and self._known.any(where=query.allowed):
            own = approaches([attributes[APPROACH]], [attributes.get(HEADING)])
            if not np.isnan(own).any() and (not query.settled_only or TRACK in fit.weights):
                yield Approach(TRACK, self.weights(fit)[fold(TRACK)], own, self._stored)

    def distances(self, held_out: HeldOut) -> dict[str, Distances]:
        if not self._known.any():
            return {}
        knowing = np.flatnonzero(self._known[held_out.targets])
        similarities = approach_similarity(self._stored[held_out.targets[knowing]], self._stored[held_out.pool])
        return {TRACK: (knowing, (1 - similarities).astype(np.float32))}

    def stating(self, fit: Fit) -> dict[str, Mask]:
        return {fold(TRACK): self._known} if self.labels() and TRACK in fit.weights else {}
