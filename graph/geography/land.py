"""Where the land is, whose it is, and where its people live."""

from functools import cache
from importlib.resources import files
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from casegraph.graph.geography.countries import countries, country_number
from casegraph.graph.geography.sphere import EARTH_RADIUS_KM, Numbers, Points, degrees_of, km_of, points_at

SEA = 0
CELL_KM2 = 1_300
"""About the area of each of the `Settlements`, in the tropics."""
_PIXELS_A_DEGREE = 40
_TILE_DEGREES = 3
_TILE_KM = 240  # From its middle to a corner.
_RURAL_POWER = 0.25


class Settlements(NamedTuple):
    """Cells a third of a degree wide, each at the middle of its people."""

    countries: NDArray[np.integer[Any]]
    people: Numbers
    """Those of its towns, and of the countryside round them. A country's add up to its population."""


def _read(*names: str) -> list[NDArray[Any]]:
    with (files(__package__) / "land.npz").open("rb") as file, np.load(file) as arrays:
        return [arrays[name] for name in names]


@cache
def _runs() -> tuple[NDArray[Any], NDArray[Any]]:
    lengths, owners = _read("run_lengths", "run_countries")
    return np.cumsum(lengths), owners


def land_at(points: Points) -> NDArray[np.integer[Any]]:
    """The number of the country at each point, or SEA. The coast is right to about 3 km.

    >>> (land_at(points_at([23.1, 20], [113.3, 115])) == [countries()["CHN"].number, SEA]).tolist()
    [True, True]
    """
    (ends, owners), (latitudes, longitudes) = _runs(), degrees_of(points)
    rows, columns = (
        np.floor(d * _PIXELS_A_DEGREE).astype(np.int64) for d in (90 - latitudes, (longitudes + 180) % 360)
    )
    found: NDArray[Any] = owners.take(ends.searchsorted(rows * 360 * _PIXELS_A_DEGREE + columns, "right"), mode="clip")
    return found


@cache
def _settlements() -> tuple[Settlements, Points, Points, NDArray[Any]]:
    """All of them, with their points, the middles of the tiles that they lie in, and each one's tile."""
    ((latitudes, longitudes, owners, in_towns),) = _read("cells")
    degrees = np.array([latitudes, longitudes]) / 100
    tiles, tile_of = np.unique(
        np.floor(degrees[0] / _TILE_DEGREES) + 1j * np.floor(degrees[1] / _TILE_DEGREES), return_inverse=True
    )
    middles = points_at((tiles.real + 0.5) * _TILE_DEGREES, (tiles.imag + 0.5) * _TILE_DEGREES)
    cells = Settlements(owners, _with_the_countryside(owners, in_towns))
    return cells, points_at(*degrees).astype(np.float32), middles.astype(np.float32), tile_of


def _with_the_countryside(owners: NDArray[Any], in_towns: NDArray[Any]) -> Numbers:
    """Those who live in no listed town are spread far more evenly than those who do.

    Some districts are listed beside their city, so a country's towns can also add up to too many.
    """
    people, listed = np.array([(0, 1), *((c.people, max(c.in_towns, 1)) for c in countries().values())])[owners].T
    pull = in_towns**_RURAL_POWER
    rural = np.maximum(people - listed, 0) * pull / np.bincount(owners, pull)[owners]
    return np.asarray(in_towns * np.minimum(people / listed, 1) + rural)


def settlements_near(path: Points, km: float) -> tuple[Settlements, NDArray[np.intp], Numbers]:
    """Those within reach of any of some points, with the nearest of the points to each, and its distance."""
    cells, points, middles, tile_of = _settlements()
    path = path.astype(np.float32)
    tiles = (path @ middles.T).max(axis=0) > np.cos((km + _TILE_KM) / EARTH_RADIUS_KM)
    rows = np.flatnonzero(tiles.take(tile_of))
    cosines = points.take(rows, axis=0) @ path.T
    nearest = cosines.argmax(axis=1)
    distances = km_of(cosines[np.arange(len(rows)), nearest].astype(float))
    within = distances <= km
    rows = rows[within]
    return Settlements(cells.countries[rows], cells.people[rows]), nearest[within], distances[within]


def km_to_people(path: Points, country: str | None = None) -> float:
    """From any of some points to the nearest settlement, or the nearest of a country that is on the map."""
    cells, points, _, _ = _settlements()
    own = points[cells.countries == number] if (number := country_number(country)) else points
    return float(km_of((own @ path.T.astype(np.float32)).max(initial=-1)))


@cache
def coasts(detail: Literal["coarse", "fine"]) -> list[Numbers]:
    """Closed outlines, each a row of longitudes and a row of latitudes."""
    steps, lengths = _read(f"{detail}_steps", f"{detail}_lengths")
    return np.split(np.cumsum(steps, axis=1) / 100, np.cumsum(lengths)[:-1], axis=1)
