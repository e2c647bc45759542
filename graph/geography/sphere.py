"""Points and lines on the globe. A point is a unit vector, so the date line and the poles are nothing special."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Numbers: TypeAlias = NDArray[np.floating[Any]]
Points: TypeAlias = Numbers
"""A row of x, y and z for each point."""

EARTH_RADIUS_KM = 6371.0088
_GAP_KM = 250
_GAP_STEPS = 4
_FEWEST_WITH_GAPS = 6


def points_at(latitudes: ArrayLike, longitudes: ArrayLike) -> Points:
    north, east = np.radians(latitudes), np.radians(longitudes)
    across = np.cos(north)
    return np.stack([across * np.cos(east), across * np.sin(east), np.sin(north)], axis=-1)


def degrees_of(points: Points) -> tuple[Numbers, Numbers]:
    """Latitudes and longitudes."""
    x, y, z = points[..., 0], points[..., 1], points[..., 2]
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))


def km_of(cosines: Numbers) -> Numbers:
    """The distance between two points, from their dot product.

    >>> round(km_of(points_at(0, 179.5) @ points_at(0, -179.5)))
    111
    """
    return np.asarray(EARTH_RADIUS_KM * np.arccos(np.minimum(np.maximum(cosines, -1), 1)))[()]


def bearing(start: Points, end: Points) -> float:
    """In degrees clockwise from north, at the end."""
    (x, y, z), moved = end, end - start
    return float(np.degrees(np.arctan2(moved @ [-y, x, 0], moved @ [-x * z, -y * z, x * x + y * y])) % 360)


def legs(points: Points, lines: NDArray[np.integer[Any]] | None = None) -> Numbers:
    """The km from each point to the next, or 0 at a line's end or a gap. `lines` numbers the line of each point.

    A track may be given only where it matters. A leg is a gap, not path, if it is far longer than those beside it.

    >>> legs(points_at([0] * 6, [0, 1, 2, 12, 13, 14])).round().tolist()
    [111.0, 111.0, 0.0, 111.0, 111.0, 0.0]
    """
    lines = np.zeros(len(points), dtype=np.intp) if lines is None else lines
    lengths = np.zeros(len(points) + 2)
    lengths[1:-2] = km_of(np.vecdot(points[1:], points[:-1])) * (lines[1:] == lines[:-1])
    own, beside = lengths[1:-1], np.maximum(lengths[:-2], lengths[2:])
    # A few typed points are all path, however unevenly they lie.
    gaps = (own > np.maximum(_GAP_KM, _GAP_STEPS * beside)) & (np.bincount(lines)[lines] >= _FEWEST_WITH_GAPS)
    return np.where(gaps, 0, own)


def gaps_in(latitudes: ArrayLike, longitudes: ArrayLike) -> list[int]:
    """The places of a track's fixes after which it has a gap.

    >>> gaps_in([0] * 7, [0, 1, 1, 2, 12, 13, 14])
    [3]
    """
    points = points_at(latitudes, longitudes)
    is_far = km_of(np.vecdot(points[1:], points[:-1])) > _GAP_KM
    return [int(place) for place in np.flatnonzero(is_far & (legs(points)[:-1] == 0))] if is_far.any() else []


def fill_in(points: Points, step_km: float) -> tuple[Numbers, Points]:
    """A line's points with more between them, at most about a step apart. Each has a place, such as 2.5."""
    counts = np.maximum(np.ceil(legs(points) / step_km), 1).astype(np.intp)
    before = np.repeat(np.arange(len(points)), counts)
    parts = (np.arange(len(before)) - (np.cumsum(counts) - counts)[before]) / counts[before]
    between = points[before] + parts[:, None] * np.diff(points, axis=0, append=points[-1:])[before]
    return before + parts, between / np.maximum(np.sqrt(np.vecdot(between, between)), 1e-12)[:, None]


def km_to_legs(points: Points, starts: Points, lengths: Numbers, firsts: NDArray[np.integer[Any]]) -> Numbers:
    """Each point's distance from each of several lines, given their points, their `legs` and where each begins.

    By the spherical law of cosines, a point at angles a and b from the ends of a leg of angle c has its foot at
    tan x = (cos b − cos a cos c) / (cos a sin c) along the leg, and lies at cos d = cos a / cos x from it.

    >>> line = points_at([0, 0], [170, -170])
    >>> km_to_legs(points_at([1, 0], [180, 168]), line, legs(line), np.array([0])).round().tolist()
    [[111.0], [222.0]]
    """
    angles = (lengths / EARTH_RADIUS_KM).astype(starts.dtype)
    near = points.astype(starts.dtype) @ starts.T
    sines, cosines = np.sin(angles), np.cos(angles)
    ahead = (np.roll(near, -1, axis=1) - near * cosines) / np.where(sines > 1e-4, sines, np.inf)
    beside = (ahead > 0) & (ahead * cosines < near * sines)
    return km_of(np.maximum.reduceat(np.where(beside, np.sqrt(near * near + ahead * ahead), near), firsts, axis=1))
