"""Searching storms' tracks. It needs tropycal and cartopy, and in $HURDAT2 the path of the eastern Pacific's file."""

import contextlib
import io
import os
from collections.abc import Iterator
from itertools import islice

import numpy as np
from timing import Row, in_turns, median_seconds

import casegraph
from casegraph import Case, Retriever
from casegraph.graph.model.track import Fix
from casegraph.retrieval.index.tracks import TrackIndex, passes_within

RADIUS_KM = 150
# The middle latitude and longitude at which each ocean's storms are born, and its share of them.
OCEANS = {(13, 145): 0.32, (14, -108): 0.12, (17, -50): 0.17, (12, 85): 0.13, (-12, 85): 0.17, (-14, 170): 0.09}


def invented_tracks(count: int, seed: int) -> list[list[Fix]]:
    """As many fixes as IBTrACS has to a storm. Each drifts west, then curves poleward and east."""
    random, tracks = np.random.default_rng(seed), []
    for latitude, longitude in random.choice(list(OCEANS), count, p=list(OCEANS.values())):
        turning = np.linspace(0, random.uniform(0, 2.4), random.integers(20, 90))
        steps = 0.55 * np.array([np.sign(latitude) * np.sin(turning + 0.15), -np.cos(turning)]).T
        start = random.normal([latitude, longitude], [4, 14])
        points = start + (steps + random.normal(0, 0.15, steps.shape)).cumsum(axis=0)
        tracks.append([Fix(north, east) for north, east in points.tolist()])
    return tracks


def rows(scale: float = 1) -> Iterator[Row]:
    tracks = invented_tracks(count := round(13_000 * scale), seed=1)
    stored = Retriever(Case(id=n, kind="typhoon", track=track) for n, track in enumerate(tracks)).precedents("typhoon")
    index, everyone = TrackIndex.of(stored), np.ones(count, dtype=bool)
    whole = invented_tracks(30, seed=2)
    for work, targets in (("a whole track", whole), ("a forecast", [track[:20:4] for track in whole])):
        taken = median_seconds(lambda track: list(islice(index.closest(track, everyone), 10)), targets)
        yield Row(f"The ten tracks closest to {work}, among {count:,}", taken, "The goal", 0.01, 1)

    from tropycal.tracks import TrackDataset

    path = os.environ["HURDAT2"]
    ours = Retriever(casegraph.read(path)).precedents("typhoon")
    points = np.random.default_rng(3).uniform([12, -125], [25, -103], (20, 2)).tolist()
    with contextlib.redirect_stdout(io.StringIO()):
        theirs = TrackDataset(basin="east_pacific", pacific_url=path)

        def by_tropycal(point: list[float]) -> object:
            return theirs.analogs_from_point(tuple(point), RADIUS_KM, non_tropical=True)

        by_tropycal(points[0])  # It interpolates every track on first use.
        times = in_turns((lambda point: passes_within(ours, *point, RADIUS_KM), points), (by_tropycal, points))
    yield Row(
        f"Storms passing a point, among {len(ours):,}", times[0], "tropycal's `analogs_from_point`", times[1], 100
    )
