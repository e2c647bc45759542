"""The stored tracks, for finding those that pass a place or follow another track."""

from collections.abc import Iterator, Sequence

import numpy as np

from casegraph.graph.geography.sphere import EARTH_RADIUS_KM, Points, fill_in, km_of, km_to_legs, legs, points_at
from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.graph.model.track import Fix
from casegraph.graph.tracks.passage import points_of
from casegraph.retrieval.index.precedents import Precedents

_DEGREE = 10_000  # As the columns hold it.
_PROBES = 8
_AT_ONCE = 256
_PIECE = 8  # Fixes. Each piece of a track has a circle round it, by which most are ruled out at once.
_ROUNDING_KM = 5
_HEMISPHERE_KM = 10_000


class TrackIndex:
    """Exact: a track is measured leg by leg unless the circles round its pieces show that it is too far away."""

    def __init__(self, precedents: Precedents) -> None:
        cases, latitudes, longitudes = precedents.columns.tables["track"]
        self._precedents, self._starts = precedents, precedents.starts("track")
        self.has_track: Mask = np.diff(self._starts) > 0
        self._rows = np.flatnonzero(self.has_track)
        self._points = points_at(latitudes / _DEGREE, longitudes / _DEGREE)
        self._legs = legs(self._points, cases) if len(cases) else np.zeros(0)
        firsts = np.flatnonzero((np.arange(len(cases)) - self._starts[cases]) % _PIECE == 0)
        lasts = np.append(firsts[1:], len(cases))[: len(firsts)] - 1
        middles = np.minimum(firsts + _PIECE // 2, lasts)
        # A circle that holds both ends of each of its legs holds the legs.
        centres, ends = self._points[np.repeat(middles, lasts - firsts + 1)], np.arange(len(cases)) + (self._legs > 0)
        cosines = np.minimum(np.vecdot(self._points, centres), np.vecdot(self._points[ends], centres))
        radii = km_of(np.minimum.reduceat(cosines, firsts)) + _ROUNDING_KM
        self._radii = np.where(radii < _HEMISPHERE_KM, radii, np.inf).astype(np.float32)
        self._middles = np.ascontiguousarray(self._points[middles].T, dtype=np.float32)
        self._first_pieces = cases[firsts].searchsorted(self._rows)

    @classmethod
    def of(cls, precedents: Precedents) -> "TrackIndex":
        return precedents.kept(cls, lambda: cls(precedents))

    def passing(self, point: Points, km: float) -> Codes:
        """The rows of the tracks that come within so many km of a point."""
        rows = self._rows[self._bounds(point[None]) <= km]
        return rows[self._distances(point[None], rows) <= km]

    def closest(self, track: Sequence[Fix], among: Mask) -> Iterator[tuple[int, float]]:
        """Rows with their distances, closest first: the mean km to each from eight points spread along the track.

        It is measured one way only, since a forecast is but a part of a storm's life.
        """
        path = fill_in(points_of(track), 25)[1]
        probes = path[np.unique(np.linspace(0, len(path) - 1, _PROBES).round().astype(np.intp))]
        allowed = among[self._rows]
        bounds = self._bounds(probes)[allowed]
        order = np.argsort(bounds)
        waiting, bounds = self._rows[allowed][order], np.append(bounds[order], np.inf)
        rows, distances = waiting[:0], np.zeros(0)
        for start in range(0, len(waiting), _AT_ONCE):
            more = waiting[start : start + _AT_ONCE]
            rows, distances = np.append(rows, more), np.append(distances, self._distances(probes, more))
            order = np.lexsort((self._precedents.id_order[rows], distances.round(3)))
            sure = np.count_nonzero(distances < bounds[start + len(more)])
            yield from zip(rows[order[:sure]].tolist(), distances[order[:sure]].tolist(), strict=True)
            rows, distances = rows[order[sure:]], distances[order[sure:]]

    def path(self, row: int) -> list[tuple[float, float]]:
        """One track's latitudes and longitudes."""
        latitudes, longitudes = (self._precedents.entries("track", row) / _DEGREE).round(2).tolist()
        return list(zip(latitudes, longitudes, strict=True))

    def _bounds(self, points: Points) -> Floats:
        """For each track, no more than the points' mean distance from it. A chord is shorter than its arc."""
        if not len(self._rows):
            return np.zeros(0)
        chords = np.sqrt(np.maximum(2 - 2 * points.astype(np.float32) @ self._middles, 0))
        least = np.minimum.reduceat(chords * np.float32(EARTH_RADIUS_KM) - self._radii, self._first_pieces, axis=1)
        return np.asarray(np.maximum(least, 0).mean(axis=0))

    def _distances(self, points: Points, rows: Codes) -> Floats:
        if not len(rows):
            return np.zeros(0)
        owners, entries = self._precedents.entries_of("track", rows)
        firsts = owners.searchsorted(np.arange(len(rows)))
        return np.asarray(km_to_legs(points, self._points[entries], self._legs[entries], firsts).mean(axis=0))


def passes_within(precedents: Precedents, latitude: float, longitude: float, km: float) -> Mask:
    """The cases whose track comes within the circle or, if they have none, whose position lies in it."""
    fields, centre, tracks = precedents.columns.fields, points_at(latitude, longitude), TrackIndex.of(precedents)
    positions = precedents.kept(
        passes_within, lambda: points_at(*np.array([fields["latitude"], fields["longitude"]], dtype=float))
    )
    inside: Mask = (km_of(positions @ centre) <= km) & ~tracks.has_track
    inside[tracks.passing(centre, km)] = True
    return inside
