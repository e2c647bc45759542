"""Positions and tracks on a map that needs no network. templates/parts/map.html draws it, in tenths of a degree."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from casegraph.graph.geography.land import coasts
from casegraph.graph.geography.sphere import Numbers, gaps_in
from casegraph.graph.geography.towns import Town, towns_within
from casegraph.graph.model.columns import Floats
from casegraph.graph.model.track import Fix, Landfall
from casegraph.graph.results.answers import Result
from casegraph.graph.tracks.passage import Passage
from casegraph.views.storms import landfall_words, storm_title

Path: TypeAlias = Sequence[tuple[float, float]]
"""Latitudes and longitudes."""

_NARROWEST = 200  # The outlines are too coarse for a closer look.
_FINE_UP_TO = 1100
_WORLD = 3600
_CELLS_ACROSS = 70
_TOWNS = 9
_TRACK_MARGIN = 140  # Round a track, so that the coast that it heads for shows.
_VOTERS_DRAWN = 5


class Spot(NamedTuple):
    """The positions in one cell of a grid."""

    x: float
    y: float
    radius: float
    members: list[int]
    """The indexes of its positions."""

    @property
    def cases(self) -> int:
        return len(self.members)


class DrawnTrack(NamedTuple):
    steps: str
    """SVG path data."""
    title: str
    role: Literal["target", "voter", "close"]


class Map:
    """A view twice as wide as it is high, fitted to at least one position."""

    def __init__(self, latitudes: Sequence[float], longitudes: Sequence[float], margin: float = 0) -> None:
        x, y = _together(10 * np.array(longitudes, dtype=float)), -10 * np.array(latitudes, dtype=float)
        self.width = float(np.clip(1.15 * max(np.ptp(x), 2 * np.ptp(y)) + margin, _NARROWEST, _WORLD))
        self.height = self.width / 2
        self.left = float(x.min() + x.max() - self.width) / 2
        if self.width == _WORLD:
            x, self.left = 10 * np.array(longitudes, dtype=float), -_WORLD / 2
        self.top = float(np.clip((y.min() + y.max() - self.height) / 2, -900, 900 - self.height))
        self.spots = _gather(x, y, self.width / _CELLS_ACROSS)

    @property
    def land(self) -> str:
        """SVG path data of the outlines in view, repeated across the date line."""
        outlines, corners = _outlines("fine" if self.width <= _FINE_UP_TO else "coarse")
        low, high = np.array([self.left, self.top]), np.array([self.left + self.width, self.top + self.height])
        rings = []
        for shift in np.array([[-_WORLD, 0], [0, 0], [_WORLD, 0]]):
            for index in np.flatnonzero(((corners[:, 0] + shift < high) & (corners[:, 1] + shift > low)).all(axis=1)):
                # What lies outside the view is pressed against its edge, where it takes few points.
                ring = np.clip(outlines[index] + shift, low - 1, high + 1)
                ring = ring[(ring != np.roll(ring, 1, axis=0)).any(axis=1)]
                straight = (ring == np.roll(ring, 1, axis=0)) & (ring == np.roll(ring, -1, axis=0))
                if len(ring := ring[~straight.any(axis=1)]) > 2:
                    rings.append(_steps(ring) + "z")
        return "".join(rings)

    @property
    def towns(self) -> list[tuple[float, float, str]]:
        """The largest in view whose names have room, if the view is close enough."""
        placed: list[tuple[float, float, str]] = []
        west, south = self.left / 10, -(self.top + self.height) / 10
        inset = self.width / 300
        found: Iterable[Town] = towns_within(
            south + inset, west + inset, self.height / 10 - 2 * inset, self.width / 11.5
        )
        for town in found if self.width <= _FINE_UP_TO else ():
            x, y = self.at(town.latitude, town.longitude)
            if all(abs(x - other) > self.width / 8 or abs(y - down) > self.height / 9 for other, down, _ in placed):
                placed.append((x, y, town.name))
            if len(placed) == _TOWNS:
                break
        return placed

    def at(self, latitude: float, longitude: float) -> tuple[float, float]:
        """On whichever side of the date line is nearer the view."""
        middle = self.left + self.width / 2
        return round(middle + (10 * longitude - middle + _WORLD / 2) % _WORLD - _WORLD / 2, 1), round(-10 * latitude, 1)

    def steps(self, path: Path) -> str:
        """SVG path data of a track, broken at its gaps."""
        latitudes, longitudes = np.transpose(path)
        x = 10 * np.unwrap(longitudes, period=360)
        middle = len(x) // 2
        points = np.column_stack([x + self.at(*path[middle])[0] - x[middle], -10 * latitudes])
        return "".join(map(_steps, np.split(points, [gap + 1 for gap in gaps_in(latitudes, longitudes)])))


class TrackMap(Map):
    """A view fitted to one storm's track, with other storms' beneath it."""

    def __init__(self, track: Sequence[Fix], title: str, landfalls: Sequence[Landfall] | None = None) -> None:
        path = [(fix.latitude, fix.longitude) for fix in track]
        super().__init__([fix.latitude for fix in track], [fix.longitude for fix in track], _TRACK_MARGIN)
        self.lines = [DrawnTrack(self.steps(path), title, "target")]
        self.start = self.at(*path[0])
        ashore = Passage(track).landfalls if landfalls is None else landfalls
        self.landfalls = [(*self.at(each.latitude, each.longitude), landfall_words(each)) for each in ashore]

    @classmethod
    def of(cls, result: Result) -> "TrackMap | None":
        """The target, the storms with the most say and the closest tracks; `None` if the target has no track."""
        if not result.track:
            return None
        view, paths = cls(result.track, result.name or "The target", result.landfalls), result.paths or {}
        voters = [match for match in result.matches if match.share and match.key in paths][:_VOTERS_DRAWN]
        view.lines[:0] = [
            *(DrawnTrack(view.steps(paths[c.key]), storm_title(c), "close") for c in result.closest_tracks or ()),
            *(DrawnTrack(view.steps(paths[match.key]), storm_title(match), "voter") for match in voters),
        ]
        return view


def _together(x: Floats) -> Floats:
    """Longitudes cut at their widest gap, so that a group astride the date line stays together."""
    ordered = np.sort(x)
    cut = ordered[np.diff(ordered, append=ordered[0] + _WORLD).argmax()]
    return x if cut == ordered[-1] else np.where(x <= cut, x + _WORLD, x)


def _gather(x: Floats, y: Floats, cell: float) -> list[Spot]:
    cells = np.floor(x / cell) * 10_000 + np.floor(y / cell)
    _, own, counts = np.unique(cells, return_inverse=True, return_counts=True)
    across, down = (np.bincount(own, axis) / counts for axis in (x, y))
    radii = cell * (0.3 + 0.5 * np.sqrt((counts - 1) / counts.max()))
    members = np.split(np.argsort(own, kind="stable"), np.cumsum(counts)[:-1])
    spots = zip(across.round(1).tolist(), down.round(1).tolist(), radii.round(1).tolist(), members, strict=True)
    return [Spot(x, y, radius, indexes.tolist()) for x, y, radius, indexes in spots]


def _steps(points: Numbers) -> str:
    tenths = np.round(10 * points)
    first, *others = (f"{x:g} {y:g}" for x, y in (np.diff(tenths, axis=0, prepend=0) / 10).tolist())
    return f"M{first}l{' '.join(others) or '0 0'}".replace(" -", "-")


@cache
def _outlines(detail: Literal["coarse", "fine"]) -> tuple[list[Numbers], Numbers]:
    """In the map's units, with each one's two corners."""
    rings: list[Numbers] = [ring.T * [10, -10] for ring in coasts(detail)]
    return rings, np.array([(ring.min(axis=0), ring.max(axis=0)) for ring in rings])
