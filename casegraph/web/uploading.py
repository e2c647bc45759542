"""The Upload page: preview files, correct how they are read, and store them."""

import json
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import ValidationError

from casegraph.base import Base, LoadReport
from casegraph.graph.errors import CasegraphError, InputError, NotFoundError, Problem
from casegraph.graph.model.case import problems_in
from casegraph.graph.model.cases import Cases
from casegraph.views.facts import Facts
from casegraph.views.wording import load_counts
from casegraph.web.context import News, Posted, TheBase, Typed, announce, page
from casegraph.web.layouts import Layout, Layouts
from casegraph.web.remedies import READING_FIELDS, on_upload
from casegraph.web.tasks import Task, with_progress
from casegraph.web.uploads import Choices, File, layout_of, read_files, received

_CASES_PREVIEWED = 20
_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

router = APIRouter()


class PageChoices(Choices):
    replace: bool = False
    join: bool = False


@dataclass
class Upload:
    """Kept from preview to load, so that nobody has to choose the files again."""

    files: list[File]
    layout: Layout | None = None
    """As the page last showed it."""
    previewed: tuple[PageChoices, Cases] | None = None


@router.get("/upload")
def choose_files() -> Response:
    return _page()


def _page(**context: Any) -> Response:
    blank: dict[str, Any] = {"typed": {}, "errors": {}, "problems": (), "upload": None, "read": None}
    return page("upload", 422 if context.get("errors") else 200, labels=READING_FIELDS, **blank | context)


@router.get("/template")
def template(base: TheBase, layout: str) -> Response:
    from casegraph.loaders.tables import LAYOUTS, write_template

    if layout not in LAYOUTS:
        raise NotFoundError(f"the templates are {', '.join(LAYOUTS)}")
    with TemporaryDirectory(prefix="casegraph-") as folder:
        write_template(path := Path(folder, f"{layout}.xlsx"), layout, base.vocabulary)
        content = path.read_bytes()
    return Response(
        content, media_type=_WORKBOOK, headers={"Content-Disposition": f'attachment; filename="{path.name}"'}
    )


@router.post("/upload")
def upload_files(request: Request, base: TheBase, form: Posted, typed: Typed) -> Response:
    """Preview the files, or store exactly what the last preview showed."""
    waiting = request.app.state.uploads
    try:
        ticket = typed.get("ticket") or waiting.add(Upload(received(form.getlist("files"))))
    except InputError as error:
        return _page(typed=typed, errors={"files": error.problems[0].message})
    if (upload := waiting.get(ticket)) is None:
        return _page(typed=typed, errors={"files": "the files are no longer here; choose them again"})
    context = {"typed": typed, "ticket": ticket, "upload": upload}

    def work(task: Task) -> Response:
        try:
            choices = _choices(typed, upload.layout)
            if typed.get("action") == "store" and upload.previewed and _is_as_previewed(choices, upload):
                return _store(base, upload, choices, upload.previewed[1], task)
            return _page(**context, **_preview(base, upload, choices, task))
        except ValidationError as error:
            return _page(**context, errors={problem.field: problem.message for problem in problems_in(error)})
        except InputError as error:
            return _page(
                **context, errors={"files": "These cannot be stored as they are."}, problems=_worded(error.problems)
            )
        except CasegraphError as error:
            return _page(**context, errors={"files": error.worded(on_upload)})

    return with_progress(request, "Reading the files", work)


def _choices(typed: dict[str, str], shown: Layout | None) -> PageChoices:
    given = {name: typed[name] for name in PageChoices.model_fields if name in typed}
    if shown and typed.get("kind", "") in ("", shown.guide.kind):  # Another kind has other meanings.
        for name in ("meanings", "units"):
            fields = {column.header: f"{name}-{place}" for place, column in enumerate(shown.columns)}
            given[name] = json.dumps({header: typed[field] for header, field in fields.items() if field in typed})
        given["kind"] = shown.guide.kind
    return PageChoices.model_validate(given)


def _is_as_previewed(choices: PageChoices, upload: Upload) -> bool:
    if upload.previewed is None:
        return False
    if layout := upload.layout:
        own = {"kind", "meanings", "units"}
        is_same = choices.kind == layout.guide.kind and layout.corrected(*choices.by_header) == layout
        return is_same and choices.model_dump(exclude=own) == upload.previewed[0].model_dump(exclude=own)
    return choices == upload.previewed[0]


def _preview(base: Base, upload: Upload, choices: PageChoices, task: Task) -> dict[str, Any]:
    upload.previewed, upload.layout = None, layout_of(base, upload.files, choices)
    cases, vocabulary = read_files(base, upload.files, choices, upload.layout, task.advance), base.vocabulary
    task.begin("Comparing with the base")
    report = _load(base, cases, choices, task, dry_run=True)
    upload.previewed = choices, cases
    named = {case.key: case for case in cases}
    return {
        "read": cases,
        "report": report,
        "joined": choices.join,
        "changes": [(named.get(key), key, differences) for key, differences in report.changes.items()],
        "preview": [Facts(case, vocabulary) for case in cases[:_CASES_PREVIEWED]],
        "problems": _worded(cases.notices + report.notices),
    }


def _load(base: Base, cases: Cases, choices: PageChoices, task: Task, dry_run: bool = False) -> LoadReport:
    if choices.join:
        return base.join(cases, replace=choices.replace, dry_run=dry_run)
    return base.load(cases, replace=choices.replace, dry_run=dry_run, progress=task.advance)


def _worded(problems: list[Problem]) -> list[str]:
    return [problem.worded(on_upload) for problem in problems]


def _store(base: Base, upload: Upload, choices: PageChoices, cases: Cases, task: Task) -> Response:
    task.begin("Storing the cases")
    report = _load(base, cases, choices, task)
    if upload.layout:
        Layouts(base.home).remember(upload.layout)
    news = News(f"Stored: {load_counts(report, choices.join)}.", report.operation, _worded(report.notices))
    if report.new and any(case.status == "draft" for case in cases):
        return announce(news, "/drafts")
    return announce(news, "/cases", kind=cases[0].kind) if cases else announce(news, "/upload")
