"""The HTTP API: the methods of `Base` as JSON. It takes no path on the server, and no Cypher."""

from contextlib import suppress
from typing import Annotated, Any

from fastapi import Depends, Form, HTTPException, Query, Request, Response, UploadFile
from pydantic import BaseModel, Field

from casegraph.base import Listing, LoadReport, Run, Search
from casegraph.corrections import corrected
from casegraph.files import Told, with_origins
from casegraph.graph.errors import Problem, UsageError
from casegraph.graph.model.case import Case, Name
from casegraph.graph.model.values import CheckedValue
from casegraph.graph.results.answers import Comparison, Result
from casegraph.graph.vocabulary import Vocabulary
from casegraph.web.api_forms import Body, Limit, Named, Offset, api_router, as_json
from casegraph.web.asking import NOT_YOURS, may_update
from casegraph.web.context import TheBase
from casegraph.web.layouts import Layouts
from casegraph.web.uploads import Choices, layout_of, read_files, received, settled_layout


class Retrieval(Body):
    target: Case | None = None
    stored: Name | None = Field(None, description="A stored case's id or key, in place of `target`.")
    text: str | None = Field(None, description="A few sentences or a report, in place of `target`.")
    id: Name | None = Field(None, description="Of a `text`: the incident that it adds to, or begins.")
    country: Name | None = Field(None, description="Of a storm: the country asked about.")
    update: bool | None = Field(None, description="Whether this is the incident that has its id already, or a new one.")
    method: Name | None = None
    top: int | None = Field(None, ge=1, le=200)
    where: list[Name] | None = Field(None, max_length=20, examples=[["Ship type=Tanker"]])
    before: Name | None = None
    near: tuple[float, float, float] | Name | None = Field(None, examples=[[22.3, 114.2, 150], "Zhuhai,150"])
    scenario_threshold: float | None = None
    case_threshold: float | None = None
    write: bool = Field(True, description="Whether to store the run.")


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
    notes: list[str] = Field(description="Of cases that a filter could not judge, and of broken ones.")


router = api_router()


@router.post("/retrieve", response_model=Result)
def retrieve(base: TheBase, question: Retrieval) -> Response:
    """What happened in cases like this one? Give one of `target`, `stored` and `text`."""
    given = [part for part in (question.target, question.stored, question.text) if part is not None]
    if len(given) != 1:
        raise UsageError("give one of target, stored and text")
    if question.id and question.text is None:
        raise UsageError("id names a target given as text; a case has its own")
    vocabulary = base.retriever().vocabulary
    if question.text is not None:
        target, understood = base.incident(question.text, question.id, vocabulary=vocabulary)
    else:
        target, understood = question.target or base.get(question.stored or ""), None
    if question.country:
        target = corrected(target, {"country": question.country}, vocabulary)
    options = question.model_dump(exclude={"target", "stored", "text", "id", "country", "update"}, exclude_none=True)
    update = True if question.update is None and (question.stored or question.id) else question.update
    if question.write and not question.stored and not may_update(base, target):
        if update:
            raise HTTPException(403, NOT_YOURS)
        update = False
    return as_json(base.retrieve(Told(target, understood), update=update, **options))


@router.get("/targets", response_model=list[Run])
def targets(base: TheBase, limit: Limit = 20, offset: Offset = 0) -> Response:
    """Each target's latest run, newest first."""
    return as_json(base.targets(limit, offset))


@router.get("/runs/{name:path}", response_model=list[Run])
def runs(base: TheBase, name: str, limit: Limit = 20, until: str | None = None) -> Response:
    """The runs of the target with this id or key, newest first, from the run `until`."""
    return as_json(base.target_runs(name, limit, until))


@router.get("/cases")
def search_cases(base: TheBase, search: Annotated[Search, Query()]) -> Page:
    """Search and filter the stored cases, newest first."""
    found = base.search(search)
    return Page(
        total=found.total, cases=list(found.cases), notes=[*found.notes, *map("Left out: {}".format, found.broken)]
    )


async def _records(request: Request) -> Any:
    """The body as it was sent, as an export's lines hold more than their cases."""
    with suppress(ValueError):  # The route's own check of the body reports it.
        return await request.json()


@router.post("/cases", response_model=LoadReport)
def store_cases(
    base: TheBase,
    cases: list[Case],
    records: Annotated[Any, Depends(_records)],
    dry_run: bool = False,
    replace: bool = False,
) -> Response:
    """Store cases given as JSON."""
    return as_json(base.load(with_origins(cases, records), dry_run=dry_run, replace=replace))


@router.get("/cases/{name:path}", response_model=Case)
def get_case(base: TheBase, name: str) -> Response:
    """A case by its id or key."""
    return as_json(base.get(name))


@router.patch("/cases/{name:path}", response_model=Case)
def correct_case(base: TheBase, name: str, facts: dict[Name, CheckedValue]) -> Response:
    """Set facts by name, as in `{"Wave height": 3, "Vessel Fire": false}`. Null removes one."""
    return as_json(base.correct(name, facts))


@router.get("/compare", response_model=Comparison)
def compare(base: TheBase, first: str, second: str, method: str | None = None) -> Response:
    """Two stored cases side by side."""
    return as_json(base.compare(first, second, method))


@router.post("/columns")
def columns(base: TheBase, upload: Annotated[Files, Form(media_type="multipart/form-data")]) -> dict[str, Any]:
    """A table's columns, each with sample cells and its suggested or remembered meaning; and the meanings on offer."""
    if (layout := layout_of(base, received(upload.files), upload)) is None:
        raise UsageError("these are not tables of one layout, or are an export that needs no meanings")
    shown = ("header", "samples", "meaning", "unit", "doubt")
    return {
        "kind": layout.guide.kind,
        "recognised": layout.guide.recognised,
        "remembered": layout.is_remembered,
        "columns": [{name: getattr(column, name) for name in shown} for column in layout.columns],
        "meanings": layout.guide.meanings,
    }


@router.post("/read", response_model=Read)
def read(base: TheBase, upload: Annotated[Files, Form(media_type="multipart/form-data")]) -> Response:
    """Turn uploaded files into cases, and store nothing."""
    files = received(upload.files)
    cases = read_files(base, files, upload, settled_layout(base, files, upload))
    return as_json({"cases": list(cases), "notices": cases.notices})


@router.post("/load", response_model=LoadReport)
def load(
    base: TheBase,
    upload: Annotated[Files, Form(media_type="multipart/form-data")],
    dry_run: bool = False,
    replace: bool = False,
    join: bool = False,
) -> Response:
    """Read uploaded files and store their cases or, with `join`, add their rows to the stored storms."""
    files = received(upload.files)
    cases = read_files(base, files, upload, layout := settled_layout(base, files, upload))
    report = (base.join if join else base.load)(cases, dry_run=dry_run, replace=replace)
    if layout and not dry_run:
        Layouts(base.home).remember(layout)
    report.notices[:0] = cases.notices
    return as_json(report)


@router.get("/drafts", response_model=list[Case])
def drafts(base: TheBase, limit: Limit = 20, offset: Offset = 0) -> Response:
    """Cases that nobody has checked, with their quotations."""
    return as_json(base.drafts(limit, offset))


@router.post("/confirm")
def confirm(base: TheBase, draft: Named) -> dict[str, str]:
    """Mark a draft as checked."""
    return {"operation": base.confirm(draft.case)}


@router.post("/reject")
def reject(base: TheBase, draft: Named) -> dict[str, str]:
    """Delete a draft."""
    return {"operation": base.reject(draft.case)}


@router.post("/retain", response_model=Case)
def retain(base: TheBase, conclusion: Conclusion) -> Response:
    """Make a target a precedent, with what really happened."""
    return as_json(base.retain(**dict(conclusion)).case)


@router.get("/vocabulary", response_model=Vocabulary)
def vocabulary(base: TheBase) -> Response:
    """The known scenarios, objects and attributes."""
    return as_json(base.vocabulary.model_dump(mode="json", exclude_defaults=True))
