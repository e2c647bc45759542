"""Capitals, and towns of 15,000 people or more."""

import gzip
import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from casegraph.graph.errors import UsageError
from casegraph.graph.geography.countries import country_code, name_key
from casegraph.graph.geography.land import SEA, land_at, settlements_near
from casegraph.graph.geography.sphere import EARTH_RADIUS_KM, Points, km_of, points_at

_AT_KM = 0.1
_AROUND_KM = 50
_LARGE = 100_000
_CITY = re.compile(r"(?<=\w\w)(city|[市县縣区區])$")


class Town(NamedTuple):
    name: str
    country: str
    latitude: float
    longitude: float

    @property
    def point(self) -> Points:
        return points_at(self.latitude, self.longitude)


@cache
def _rows() -> list[list[str]]:
    """Largest first: name, country, latitude, longitude, people, and other names as `name_key` gives them."""
    text = gzip.decompress((files(__package__) / "towns.tsv.gz").read_bytes()).decode()
    return [line.split("\t") for line in text.split("\n")]


def _town(row: list[str]) -> Town:
    return Town(row[0], row[1], float(row[2]), float(row[3]))


@cache
def _by_name() -> dict[str, list[list[str]]]:
    found: dict[str, list[list[str]]] = {}
    for row in _rows():
        for name in filter(None, [name_key(row[0]), *row[5].split("|")]):
            found.setdefault(_CITY.sub("", name), []).append(row)
    return found


def towns_named(text: str) -> list[Town]:
    """The towns of a name, largest first. A country may follow it after a comma."""
    name, _, within = text.partition(",")
    rows = _by_name().get(_CITY.sub("", name_key(name)), [])
    return [_town(row) for row in rows if not within.strip() or row[1] == country_code(within)]


def find_town(text: str) -> Town:
    """The largest town of that name. Raises `UsageError`, with names like it, if there is none.

    >>> find_town("珠海")
    Town(name='Zhuhai', country='CHN', latitude=22.28, longitude=113.57)
    >>> find_town("Hamilton, Bermuda").country
    'BMU'
    """
    if found := towns_named(text):
        return found[0]
    from rapidfuzz import fuzz, process

    alike = process.extract(
        name_key(text.partition(",")[0])[:60], list(_by_name()), scorer=fuzz.ratio, limit=3, score_cutoff=80
    )
    names = dict.fromkeys("{}, {}".format(*_by_name()[key][0]) for key, _, _ in alike)
    hint = f"did you mean {' or '.join(map(repr, names))}?" if names else "give a larger town, or a position"
    raise UsageError(f"no town of 15,000 people or more is called {text.strip()[:60]!r}; {hint}")


def towns_within(south: float, west: float, height: float, width: float) -> Iterator[Town]:
    """Those of 100,000 people or more in a box of degrees, largest first."""
    large = map(_town, takewhile(lambda row: int(row[4]) >= _LARGE, _rows()))
    return (town for town in large if 0 <= town.latitude - south <= height and (town.longitude - west) % 360 <= width)


@cache
def _towns_of(country: str) -> tuple[list[list[str]], Points]:
    rows = [row for row in _rows() if row[1] == country]
    return rows, points_at(*np.array([row[2:4] for row in rows], dtype=float).reshape(-1, 2).T)


def town_near(point: Points, country: str) -> Town | None:
    """The country's town that stands at the point, or else its largest within 50 km, or else its nearest.

    >>> town_near(points_at(22.1, 113.5), "CHN").name, town_near(find_town("Zhuhai").point, "CHN").name
    ('Zhongshan', 'Zhuhai')
    """
    rows, points = _towns_of(country)
    km = km_of(points @ point)
    return _town(rows[np.where(km < _AT_KM, 0, np.maximum(km, _AROUND_KM)).argmin()]) if rows else None


@cache
def density_around(town: Town) -> int:
    """People to a square kilometre of the land within 50 km."""
    across = np.linspace(-1, 1, 21) * np.degrees(_AROUND_KM / EARTH_RADIUS_KM)
    grid = np.meshgrid(town.latitude + across, town.longitude + across / np.cos(np.radians(town.latitude)))
    points = points_at(*grid).reshape(-1, 3)
    land = (land_at(points[km_of(points @ town.point) <= _AROUND_KM]) != SEA).mean()
    people = settlements_near(town.point[None], _AROUND_KM)[0].people.sum()
    return round(float(people / (max(land, 0.01) * np.pi * _AROUND_KM**2)))
