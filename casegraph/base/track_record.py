"""How the advice did, in the cases that were retained afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from statistics import fmean

from casegraph.graph.model.case import Kind
from casegraph.graph.results.assessment import Assessment
from casegraph.graph.store.gateway import Gateway


@dataclass(frozen=True)
class AssessedRun:
    at: datetime
    by: str | None
    assessment: Assessment


@dataclass(frozen=True)
class Retained:
    key: str
    name: str
    kind: Kind
    invented: bool
    runs: list[AssessedRun]
    """Oldest first."""


@dataclass(frozen=True)
class Scorecard:
    """The sum of one run's assessment for each case."""

    cases: int
    hits: int
    misses: int
    false_alarms: int
    within_range: int
    outside_range: int
    brier: float | None
    """The mean over the cases."""


@dataclass(frozen=True)
class TrackRecord:
    """Each real case is scored once, however often it was asked about. Invented ones, as of drills, do not."""

    cases: list[Retained]
    """The latest asked about first."""
    first: dict[Kind, Scorecard]
    """Of each case's first advice."""
    last: dict[Kind, Scorecard]


def track_record(gateway: Gateway, key: str | None) -> TrackRecord:
    cases: dict[str, Retained] = {}
    for own, name, kind, invented, at, by, assessment in gateway.read("runs/assessed_runs", key=key):
        retained = cases.setdefault(own, Retained(own, name, kind, invented, []))
        retained.runs.append(AssessedRun(at.to_native(), by, Assessment.model_validate(assessment)))
    real = [case for case in cases.values() if not case.invented]
    latest_first = sorted(cases.values(), key=lambda case: case.runs[-1].at, reverse=True)
    return TrackRecord(latest_first, _by_kind(real, 0), _by_kind(real, -1))


def _by_kind(cases: Sequence[Retained], run: int) -> dict[Kind, Scorecard]:
    kinds = sorted({case.kind for case in cases})
    return {kind: scorecard([case.runs[run].assessment for case in cases if case.kind == kind]) for kind in kinds}


def scorecard(assessments: Sequence[Assessment]) -> Scorecard:
    """
    >>> scorecard([Assessment(run="1", method="cascade", hits=["Listing"], misses=[], brier=0.25)] * 2)
    Scorecard(cases=2, hits=2, misses=0, false_alarms=0, within_range=0, outside_range=0, brier=0.25)
    """
    counted = ("hits", "misses", "false_alarms", "within_range", "outside_range")
    counts = {name: sum(len(getattr(one, name) or ()) for one in assessments) for name in counted}
    scores = [one.brier for one in assessments if one.brier is not None]
    return Scorecard(len(assessments), **counts, brier=fmean(scores) if scores else None)
