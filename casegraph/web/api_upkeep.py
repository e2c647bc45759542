"""The part of the HTTP API that looks back, goes back, and looks after the base."""

from typing import Annotated

from fastapi import Query, Response
from pydantic import Field
from pydantic_core import to_jsonable_python

from casegraph.base import Deletion, PastOperation, TrackRecord, UndoReport
from casegraph.graph.editing.findings import Checkup
from casegraph.graph.model.case import Case, Name
from casegraph.web.accounts import Person
from casegraph.web.api_forms import Body, Limit, Named, Offset, api_router, as_json
from casegraph.web.context import TheBase
from casegraph.web.going_back import operation_by_id
from casegraph.web.guard import visitor


class Undoing(Body):
    operation: Name


class Restoring(Named):
    version: int | None = Field(None, ge=1, description="By default the last one of a deleted or broken case.")


class Merging(Body):
    keep: Name
    other: Name = Field(description="Its duplicate, which is deleted.")


class Pair(Body):
    first: Name
    second: Name
    distinct: bool = Field(True, description="False takes the mark back.")


router = api_router()


@router.get("/me")
def me() -> Person:
    """Whom the token stands for, and whether they may read or edit."""
    return visitor()


@router.get("/history/{name:path}")
def history(base: TheBase, name: str) -> Response:
    """A case's versions, oldest first, each with who changed what."""
    return as_json(base.history(name), to_jsonable_python)  # Its times end in Z, as they do on the command line.


@router.get("/operations")
def operations(base: TheBase, limit: Limit = 20, offset: Offset = 0) -> list[PastOperation]:
    """The latest loads and other changes, newest first."""
    return base.operations(offset + limit)[offset:]


@router.get("/operations/{id}")
def operation(base: TheBase, id: str, limit: Limit = 20, offset: Offset = 0) -> Response:
    """One operation, and a page of its `changes`."""
    return as_json(vars(operation_by_id(base, id)[0]) | {"changes": base.changes(id, limit, offset)})


@router.post("/undo")
def undo(base: TheBase, undoing: Undoing) -> UndoReport:
    """Take an operation back, and keep what was changed afterwards."""
    return base.undo(undoing.operation)


@router.delete("/cases/{name:path}")
def delete(base: TheBase, name: str) -> dict[str, str]:
    """Delete a case. Its history stays."""
    return {"operation": base.delete(name)}


@router.get("/deleted", response_model=list[Deletion])
def deleted(base: TheBase, limit: Limit = 20, offset: Offset = 0) -> Response:
    """The cases that stand deleted, rejected or merged away, latest first."""
    return as_json(base.deleted(limit, offset))


@router.post("/restore", response_model=Case)
def restore(base: TheBase, restoring: Restoring) -> Response:
    """Bring back a version, or a deleted case."""
    return as_json(base.restore(restoring.case, restoring.version))


@router.get("/check")
def check(base: TheBase) -> Checkup:
    """Faults, likely duplicates and coverage. It reads every case."""
    return base.check()


@router.post("/merge")
def merge(base: TheBase, merging: Merging) -> dict[str, str | list[str]]:
    """Make one case of two records of the same event."""
    operation, left_out = base.merge(merging.keep, merging.other)
    return {"operation": operation, "left_out": left_out}


@router.post("/distinct")
def mark_distinct(base: TheBase, pair: Pair) -> Pair:
    """Record that two cases are of different events."""
    base.mark_distinct(pair.first, pair.second, distinct=pair.distinct)
    return pair


@router.get("/track-record", response_model=TrackRecord)
def track_record(base: TheBase, case: Annotated[Name | None, Query()] = None) -> Response:
    """How the advice did in the cases that were retained afterwards, or in one of them."""
    return as_json(base.track_record(case))
