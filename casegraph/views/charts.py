"""The geometry of charts. The macros in templates/charts.html draw them as SVG."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

_RADAR_RADIUS = 110
_PALEST = 0.08


class Point(NamedTuple):
    x: float
    y: float

    def __str__(self) -> str:
        return f"{self.x:.1f},{self.y:.1f}"


@dataclass(frozen=True)
class Radar:
    axes: Sequence[str]
    series: Mapping[str, Sequence[float]]
    """From 0 at the centre to 1 at the rim."""

    def point(self, axis: int, value: float) -> Point:
        angle = 2 * math.pi * axis / len(self.axes)
        return Point(
            round(_RADAR_RADIUS * value * math.sin(angle), 1), round(-_RADAR_RADIUS * value * math.cos(angle), 1)
        )

    def outline(self, values: Sequence[float]) -> str:
        return " ".join(str(self.point(axis, value)) for axis, value in enumerate(values))

    @classmethod
    def against_best(cls, axes: Sequence[str], merits: Mapping[str, Sequence[float]]) -> "Radar":
        """With the highest merit on each axis at the rim."""
        best = [max(column) for column in zip(*merits.values(), strict=True)]
        return cls(
            axes,
            {name: [x / top if top else 0 for x, top in zip(own, best, strict=True)] for name, own in merits.items()},
        )


@dataclass(frozen=True)
class HeatMap:
    title: str
    rows: tuple[str, Sequence[float]]
    columns: tuple[str, Sequence[float]]
    cells: Sequence[Sequence[float]]
    marked: tuple[int, int]

    @cached_property
    def extent(self) -> tuple[float, float]:
        return min(map(min, self.cells)), max(map(max, self.cells))

    def shade(self, value: float) -> float:
        """From palest at the lowest value to 1 at the highest."""
        low, high = self.extent
        return round(_PALEST + (1 - _PALEST) * (value - low) / ((high - low) or 1), 3)
