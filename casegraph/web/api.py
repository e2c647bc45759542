"""The HTTP API: the methods of `Base` as JSON. It takes no path on the server, and no Cypher."""

from collections.abc import Iterable
from dataclasses import asdict
from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, UploadFile
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field

from casegraph.base import Listing, LoadReport, Run, Search
from casegraph.files import read_text
from casegraph.graph.errors import Problem, UsageError
from casegraph.graph.model.case import Case, Name
from casegraph.graph.model.values import CheckedValue
from casegraph.graph.results.answers import Comparison, Result
from casegraph.graph.vocabulary import Vocabulary
from casegraph.web.context import TheBase
from casegraph.web.uploads import Choices, read_files, received

Limit = Annotated[int, Query(ge=1, le=200)]
Offset = Annotated[int, Query(ge=0, le=10**9)]


class Failure(BaseModel):
    error: str
    problems: list[Problem]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Retrieval(Body):
    target: Case | None = None
    stored: Name | None = Field(None, description="A stored case's id or key, in place of `target`.")
    text: str | None = Field(None, description="A few sentences or a report, in place of `target`.")
    method: Name | None = None
    top: int | None = Field(None, ge=1, le=200)
    where: list[Name] | None = Field(None, max_length=20, examples=[["Ship type=Tanker"]])
    before: Name | None = None
    near: tuple[float, float, float] | None = Field(None, description="Latitude, longitude and a radius in km.")
    scenario_threshold: float | None = None
    case_threshold: float | None = None
    write: bool = Field(True, description="Whether to store the run.")


class Named(Body):
    case: Name = Field(description="An id or key.")


class Conclusion(Body):
    target: Name = Field(description="An id or key.")
    scenarios: list[Name] = Field([], examples=[["Grounding > Hull Flooding"]])
    outcomes: dict[Name, CheckedValue] = Field(default_factory=dict)
    response: str | None = None
    lessons: str | None = None
    facts: dict[Name, CheckedValue] = Field(default_factory=dict)
    id: Name | None = None


class Files(Choices):
    files: list[UploadFile]


class Read(BaseModel):
    cases: list[Case]
    notices: list[Problem]


class Page(BaseModel):
    total: int
    cases: list[Listing]


class PastRun(BaseModel):
    id: str
    at: datetime
    target: Case
    options: dict[str, Any]
    result: Result


router = APIRouter(prefix="/api", responses={422: {"model": Failure}, "default": {"model": Failure}})


@router.post("/retrieve", response_model=Result)
def retrieve(base: TheBase, question: Retrieval) -> JSONResponse:
    """What happened in cases like this one? Give one of `target`, `stored` and `text`."""
    given = [part for part in (question.target, question.stored, question.text) if part is not None]
    if len(given) != 1:
        raise UsageError("give one of target, stored and text")
    target = given[0] if question.text is None else read_text(question.text, vocabulary=base.retriever().vocabulary)
    options = question.model_dump(exclude={"target", "stored", "text"}, exclude_none=True)
    return JSONResponse(base.retrieve(target, **options).to_dict())


@router.get("/targets", response_model=list[PastRun])
def targets(base: TheBase, limit: Limit = 20, offset: Offset = 0) -> JSONResponse:
    """Each target's latest run, newest first."""
    return _runs(base.targets(limit, offset))


@router.get("/runs/{name:path}", response_model=list[PastRun])
def runs(base: TheBase, name: str, limit: Limit = 20, until: str | None = None) -> JSONResponse:
    """The runs of the target with this id or key, newest first, from the run `until`."""
    return _runs(base.target_runs(name, limit, until))


def _runs(listed: Iterable[Run]) -> JSONResponse:
    return JSONResponse(
        [
            {"id": r.id, "at": r.at.isoformat(), "target": r.target.to_dict(), "options": r.options}
            | {"result": r.result.to_dict()}
            for r in listed
        ]
    )


@router.get("/cases")
def search_cases(base: TheBase, search: Annotated[Search, Query()]) -> Page:
    """Search and filter the stored cases, newest first."""
    found = base.search(search)
    return Page(total=found.total, cases=list(found.cases))


@router.post("/cases")
def store_cases(base: TheBase, cases: list[Case], dry_run: bool = False, replace: bool = False) -> LoadReport:
    """Store cases given as JSON."""
    return base.load(cases, dry_run=dry_run, replace=replace)


@router.get("/cases/{name:path}", response_model=Case)
def get_case(base: TheBase, name: str) -> JSONResponse:
    """A case by its id or key."""
    return JSONResponse(base.get(name).to_dict())


@router.patch("/cases/{name:path}", response_model=Case)
def correct_case(base: TheBase, name: str, facts: dict[Name, CheckedValue]) -> JSONResponse:
    """Set facts by name, as in `{"Wave height": 3, "Vessel Fire": false}`. Null removes one."""
    return JSONResponse(base.correct(name, facts).to_dict())


@router.get("/history/{name:path}")
def history(base: TheBase, name: str) -> list[dict[str, Any]]:
    """A case's versions, oldest first, each with what changed."""
    entries = base.history(name)
    return [vars(entry) | {"differences": [change._asdict() for change in entry.differences]} for entry in entries]


@router.get("/compare", response_model=Comparison)
def compare(base: TheBase, first: str, second: str, method: str | None = None) -> JSONResponse:
    """Two stored cases side by side."""
    return JSONResponse(base.compare(first, second, method).to_dict())


@router.post("/read", response_model=Read)
def read(base: TheBase, upload: Annotated[Files, Form(media_type="multipart/form-data")]) -> JSONResponse:
    """Turn uploaded files into cases, and store nothing."""
    cases = read_files(received(upload.files), upload, base.vocabulary)
    return JSONResponse({"cases": [case.to_dict() for case in cases], "notices": list(map(asdict, cases.notices))})


@router.post("/load")
def load(
    base: TheBase,
    upload: Annotated[Files, Form(media_type="multipart/form-data")],
    dry_run: bool = False,
    replace: bool = False,
) -> LoadReport:
    """Read uploaded files and store their cases."""
    cases = read_files(received(upload.files), upload, base.vocabulary)
    report = base.load(cases, dry_run=dry_run, replace=replace)
    report.notices[:0] = cases.notices
    return report


@router.get("/drafts", response_model=list[Case])
def drafts(base: TheBase, limit: Limit = 20, offset: Offset = 0) -> JSONResponse:
    """Cases that nobody has checked, with their quotations."""
    return JSONResponse([case.to_dict() for case in base.drafts(limit, offset)])


@router.post("/confirm")
def confirm(base: TheBase, draft: Named) -> dict[str, str]:
    """Mark a draft as checked."""
    return {"operation": base.confirm(draft.case)}


@router.post("/reject")
def reject(base: TheBase, draft: Named) -> dict[str, str]:
    """Delete a draft."""
    return {"operation": base.reject(draft.case)}


@router.post("/retain", response_model=Case)
def retain(base: TheBase, conclusion: Conclusion) -> JSONResponse:
    """Make a target a precedent, with what really happened."""
    return JSONResponse(base.retain(**dict(conclusion)).case.to_dict())


@router.get("/vocabulary", response_model=Vocabulary)
def vocabulary(base: TheBase) -> JSONResponse:
    """The known scenarios, objects and attributes."""
    return JSONResponse(base.vocabulary.model_dump(mode="json", exclude_defaults=True))
