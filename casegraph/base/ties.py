"""Tying countries' records to best tracks, whichever of the two is loaded first."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from casegraph.graph.errors import Problem
from casegraph.graph.model.case import Case
from casegraph.graph.store.cases.finding import cases_by_key
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.tracks.ties import is_best_track, tie_summary, wants_track, with_tracks


class Ties(NamedTuple):
    cases: list[Case]
    """Those to load."""
    revisions: list[tuple[Case, Case | None]]
    """Each stored record that gains a track, before and after."""
    notices: list[Problem]


def tie_to_stored(gateway: Gateway, cases: Sequence[Case]) -> Ties:
    """Only the stored storms of the same and the adjacent years are read."""
    wanting, tracks = list(filter(wants_track, cases)), list(filter(is_best_track, cases))
    loading = {case.key for case in cases} if wanting or tracks else set()
    records = [case for case in _stored(gateway, wanting + tracks, records=True) if case.key not in loading]
    stored_tracks = _stored(gateway, wanting + list(filter(wants_track, records)), records=False)
    found = with_tracks([*cases, *records], stored_tracks)
    loaded, revised = found[: len(cases)], found[len(cases) :]
    revisions = [(before, after) for before, after in zip(records, revised, strict=True) if before != after]
    # Where records and tracks come together, their reader has told of them already.
    is_news = sum(map(wants_track, loaded)) < len(wanting) or (wanting and not tracks)
    return Ties(loaded, [*revisions], tie_summary(found if revisions else loaded if is_news else []))


def _stored(gateway: Gateway, beside: Iterable[Case], records: bool) -> list[Case]:
    years = sorted({str(int(case.date[:4]) + step) for case in beside if case.date for step in (-1, 0, 1)})
    keys = [row["key"] for row in gateway.read("cases/storms_of_years", years=years, records=records)] if years else []
    found = gateway.reading(lambda transaction: cases_by_key(transaction, keys)) if keys else {}
    return [stored.case for stored in found.values() if stored.case]
