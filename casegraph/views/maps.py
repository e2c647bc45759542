"""Positions on a map that needs no network. templates/parts/map.html draws it, in tenths of a degree."""

import json
import math
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from casegraph.graph.model.columns import Floats

_NARROWEST = 300  # The outlines are too coarse for a closer look.
_WORLD = 3600
_CELLS_ACROSS = 70
_KM_IN_A_TENTH = 11.12


class Spot(NamedTuple):
    """The positions in one cell of a grid."""

    x: float
    y: float
    radius: float
    cases: int
    first: int
    """The index of one of its positions."""
    near: str
    """A circle that holds them all, as `--near` takes it."""


class Map:
    """A view twice as wide as it is high, fitted to at least one position."""

    def __init__(self, latitudes: Sequence[float], longitudes: Sequence[float]) -> None:
        x, y = _together(10 * np.array(longitudes, dtype=float)), -10 * np.array(latitudes, dtype=float)
        self.width = float(np.clip(1.15 * max(np.ptp(x), 2 * np.ptp(y)), _NARROWEST, _WORLD))
        self.height = self.width / 2
        self.left = float(x.min() + x.max() - self.width) / 2
        if self.width == _WORLD:
            x, self.left = 10 * np.array(longitudes, dtype=float), -_WORLD / 2
        self.top = float(np.clip((y.min() + y.max() - self.height) / 2, -900, 900 - self.height))
        self.spots = _gather(x, y, self.width / _CELLS_ACROSS)

    @property
    def land(self) -> str:
        """SVG path data of the outlines in view, repeated across the date line."""
        return "".join(
            f"M{x + shift} {y}{steps}"
            for shift in (-_WORLD, 0, _WORLD)
            for (x, y), steps, (west, north), (east, south) in _rings()
            if west < self.left + self.width - shift and east > self.left - shift
            if north < self.top + self.height and south > self.top
        )


def _together(x: Floats) -> Floats:
    """Longitudes cut at their widest gap, so that a group astride the date line stays together."""
    ordered = np.sort(x)
    cut = ordered[np.diff(ordered, append=ordered[0] + _WORLD).argmax()]
    return x if cut == ordered[-1] else np.where(x <= cut, x + _WORLD, x)


def _gather(x: Floats, y: Floats, cell: float) -> list[Spot]:
    cells = np.floor(x / cell) * 10_000 + np.floor(y / cell)
    _, firsts, members, counts = np.unique(cells, return_index=True, return_inverse=True, return_counts=True)
    across, down = (np.bincount(members, axis) / counts for axis in (x, y))
    radii = cell * (0.3 + 0.5 * np.sqrt((counts - 1) / counts.max()))
    reach = math.ceil(1.5 * cell * _KM_IN_A_TENTH)
    return [
        Spot(round(x, 1), round(y, 1), round(radius, 1), count, first, f"{-y / 10:.2f},{_degrees(x):.2f},{reach}")
        for x, y, radius, count, first in zip(*(a.tolist() for a in (across, down, radii, counts, firsts)), strict=True)
    ]


def _degrees(x: float) -> float:
    return (x / 10 + 180) % 360 - 180


@cache
def _rings() -> list[tuple[list[int], str, list[int], list[int]]]:
    """Each outline's first point, its steps from there, and its two corners."""
    rings = []
    for flat in json.loads((files("casegraph") / "static" / "land.json").read_bytes())["rings"]:
        points = np.array(flat).reshape(-1, 2) * [1, -1]
        steps = " ".join(map(str, np.diff(points, axis=0).ravel())).replace(" -", "-")
        rings.append((points[0].tolist(), f"l{steps}z", points.min(axis=0).tolist(), points.max(axis=0).tolist()))
    return rings
