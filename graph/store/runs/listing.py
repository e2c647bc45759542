"""Listing and inspecting the runs of every job."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import neo4j

from casegraph.graph.errors import NotFoundError, Remedy, UsageError
from casegraph.graph.model.case import Case, Kind
from casegraph.graph.results.answers import Answer, Result
from casegraph.graph.results.assessment import Assessment
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.store.runs.reading import read_run

JOBS = ("retrieve", "link")


class RunSummary(Answer):
    id: str
    job: str
    method: str
    at: datetime
    relationships: int
    """How many result relationships are still this run's; later runs take them over."""
    by: str | None = None
    kind: Kind | None = None
    model: str | None = None
    target: str | None = None
    """Of a retrieval: the key of its target."""
    cases: int | None = None
    """Of a link run: how many cases the base held."""
    linked: int | None = None
    """How many of them it gave new links."""
    finished: datetime | None = None
    """Absent while a link run is under way, and if it was interrupted."""


@dataclass(frozen=True)
class RunDetails:
    summary: RunSummary
    options: dict[str, Any]
    target: Case | None = None
    """As it was given."""
    result: Result | None = None
    assessment: Assessment | None = None
    """Once the target is retained."""


def check_job(job: str | None) -> None:
    if job not in (None, *JOBS):
        raise UsageError(f"{job!r} is not a job; choose from {', '.join(JOBS)}")


def count_links(gateway: Gateway, runs: Iterable[Mapping[str, Any]]) -> dict[str, int]:
    """How many relationships each link run still has, if any of these runs is one."""
    return dict(gateway.read("runs/count_links")[0]["counts"]) if any(run["job"] == "link" for run in runs) else {}


def list_runs(gateway: Gateway, limit: int, offset: int, job: str | None, case: str | None) -> list[RunSummary]:
    check_job(job)
    if limit < 0 or offset < 0:
        raise UsageError("the limit and the offset cannot be negative")
    return _summaries(gateway, gateway.read("runs/list_runs", id=None, job=job, case=case, limit=limit, offset=offset))


def inspect_run(gateway: Gateway, run: str) -> RunDetails:
    rows = gateway.read("runs/list_runs", id=run.strip(), job=None, case=None, limit=1, offset=0)
    if not rows:
        raise unknown_runs([run])
    (summary,), record = _summaries(gateway, rows), rows[0]["record"]
    if summary.job == "link":
        return RunDetails(summary, json.loads(record["options"]))
    asked = read_run(record, summary.target, rows[0]["later"])
    assessed = "hits" in record or "within_range" in record
    assessment = Assessment.model_validate(record | {"run": summary.id}) if assessed else None
    return RunDetails(summary, asked.options, asked.target, asked.result, assessment)


def unknown_runs(ids: list[str]) -> NotFoundError:
    return NotFoundError(f"no run has the id {', '.join(map(repr, ids))}", Remedy("list them", command="runs"))


def _summaries(gateway: Gateway, rows: list[neo4j.Record]) -> list[RunSummary]:
    found = [row["summary"] for row in rows]
    links = count_links(gateway, found)
    for run in found:
        run |= {name: run[name].to_native() for name in ("at", "finished") if run[name]}
        run["relationships"] += links.get(run["id"], 0)
    return list(map(RunSummary.model_validate, found))
