"""Reading runs back: the advice that was given, with what was known when it was."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from casegraph.graph.formats import decode
from casegraph.graph.model.case import Case
from casegraph.graph.results.answers import Result
from casegraph.graph.store.cases.encoding import TARGET_PREFIX
from casegraph.graph.store.gateway import Gateway


@dataclass(frozen=True)
class Run:
    id: str
    at: datetime
    target: Case
    options: dict[str, Any]
    result: Result
    later: int
    """How many runs the target has had since."""
    by: str | None = None
    key: str | None = None
    """Of the case that it hangs from now: a target, or the precedent that this became."""


def runs_of(gateway: Gateway, key: str, limit: int, until: str | None = None) -> list[Run]:
    """A target's runs, newest first. `until` is the id of the newest one wanted."""
    key = key.removeprefix(TARGET_PREFIX)
    rows = gateway.read("runs/target_runs", keys=[TARGET_PREFIX + key, key], limit=limit, until=until)
    if not rows and (moved := gateway.read("runs/present_key", key=TARGET_PREFIX + key)):
        rows = gateway.read("runs/target_runs", keys=[moved[0]["key"]], limit=limit, until=until)
    return [read_run(*row) for row in rows]


def latest_runs(gateway: Gateway, limit: int, offset: int = 0) -> list[Run]:
    """Each target's latest run, newest first."""
    return [read_run(*row) for row in gateway.read("runs/latest_targets", limit=limit, offset=offset)]


def read_run(record: Mapping[str, Any], key: str | None, later: int = 0) -> Run:
    """A retrieval, from its node's properties."""
    return Run(
        id=record["id"],
        at=record["at"].to_native(),
        target=decode(Case, record["target"], record.get("format")),
        options=json.loads(record["options"]),
        result=decode(Result, record["result"], record.get("format")),
        later=later,
        key=key,
        by=record.get("by"),
    )
