"""Pages that change the base: upload, review, edit and retain."""

from typing import Any

from fastapi import APIRouter, BackgroundTasks, Request, Response
from pydantic import ValidationError

from casegraph.base import Base, ChangedMeanwhileError
from casegraph.graph.errors import CasegraphError, InputError
from casegraph.graph.model.case import Case, problems_in
from casegraph.views.facts import Facts
from casegraph.web.context import PageNumber, Posted, TheBase, Typed, original_case, page, redirect
from casegraph.web.forms import CaseForm
from casegraph.web.remedies import on_a_page, on_upload
from casegraph.web.uploads import Choices, Upload, Waiting, read_files, received
from casegraph.web.warming import catch_up

_DRAFTS_A_PAGE = 25
_CASES_PREVIEWED = 20
_CHANGED_MEANWHILE = (
    "Someone else changed this case while you had it open, so nothing was saved. "
    "The form now shows their version with your changes. Check it, and try again."
)

router = APIRouter()


@router.get("/upload")
def choose_files() -> Response:
    return page("upload", typed={}, errors={}, ticket="", upload=None)


@router.post("/upload")
def upload_files(request: Request, base: TheBase, afterwards: BackgroundTasks, form: Posted, typed: Typed) -> Response:
    """Preview the files, or store exactly what the last preview showed."""
    waiting: Waiting = request.app.state.waiting
    context: dict[str, Any] = {
        "typed": typed,
        "errors": {},
        "ticket": typed.get("ticket", ""),
        "upload": None,
        "advise": on_upload,
    }
    try:
        if not context["ticket"]:
            context["ticket"] = waiting.add(received(form.getlist("files")))
        upload = context["upload"] = waiting.get(context["ticket"])
        choices = Choices.model_validate({name: typed[name] for name in Choices.model_fields if name in typed})
        context |= _read_or_store(base, upload, choices, typed.get("action") == "store")
        if context["stored"]:
            afterwards.add_task(catch_up, base)
    except ValidationError as error:
        context["errors"] = {problem.field: problem.message for problem in problems_in(error)}
    except CasegraphError as error:
        problems = error.problems if isinstance(error, InputError) and context["upload"] else []
        message = (
            "The files cannot be stored as they are." if problems else error.worded(on_upload).removeprefix("files: ")
        )
        context |= {"errors": {"files": message}, "problems": problems}
    return page("upload", 422 if context["errors"] else 200, **context)


def _read_or_store(base: Base, upload: Upload, choices: Choices, store: bool) -> dict[str, Any]:
    cases = upload.cases if upload.read_with == choices else None
    store, vocabulary = store and cases is not None, base.retriever().vocabulary
    if cases is None:
        cases = read_files(upload.files, choices, vocabulary)
        upload.cases, upload.read_with = cases, choices
    report = base.load(cases, dry_run=not store)
    preview = [Facts(case, vocabulary) for case in cases[:_CASES_PREVIEWED]]
    problems = cases.notices + report.notices
    return {"read": cases, "preview": preview, "report": report, "stored": store, "problems": problems}


@router.get("/drafts")
def drafts(base: TheBase, afterwards: BackgroundTasks, number: PageNumber = 1, done: str = "") -> Response:
    if done:
        afterwards.add_task(catch_up, base)
    listed = base.drafts(_DRAFTS_A_PAGE + 1, (number - 1) * _DRAFTS_A_PAGE)
    has_more = len(listed) > _DRAFTS_A_PAGE
    return page("drafts", drafts=listed[:_DRAFTS_A_PAGE], number=number, has_more=has_more, done=done)


@router.get("/edit")
def edit(base: TheBase, key: str) -> Response:
    return page("edit", form=CaseForm(base.precedent(key), base.retriever().vocabulary, "edit"))


@router.post("/edit")
def save(base: TheBase, typed: Typed) -> Response:
    before, action = original_case(typed), typed.get("action")
    form = CaseForm(before, base.retriever().vocabulary, "edit", typed)
    try:
        if action == "reject":
            base.reject(before)
            return redirect("/drafts", done="rejected")
        if after := form.case():
            if after != before:
                base.revise(before, after)
            if action == "confirm":
                base.confirm(before if after == before else before.key)
                return redirect("/drafts", done="confirmed")
            return redirect("/case", key=before.key, done="saved")
    except CasegraphError as error:
        form = _after_refusal(base, form, error)
    return page("edit", 422, form=form)


def _after_refusal(base: Base, form: CaseForm, error: CasegraphError) -> CaseForm:
    message = error.worded(on_a_page)
    if isinstance(error, ChangedMeanwhileError):
        try:
            form = CaseForm(base.precedent(form.original.key), form.vocabulary, form.purpose, form.changed())
            message = _CHANGED_MEANWHILE
        except CasegraphError:
            message = "Someone else deleted this case while you had it open, so nothing was saved."
    form.errors[""] = message
    return form


@router.get("/retain")
def conclude(base: TheBase, key: str) -> Response:
    return _retaining_page(CaseForm(base.target(key), base.retriever().vocabulary, "retain"))


@router.post("/retain")
def retain(base: TheBase, typed: Typed) -> Response:
    form = CaseForm(original_case(typed), base.retriever().vocabulary, "retain", typed)
    if (case := form.case()) and not (case.scenarios or case.outcomes):
        form.errors[""] = "Say what happened: a precedent needs at least one scenario or outcome."
    elif case:
        try:
            return redirect("/case", key=_retain(base, form, case).key, done="retained")
        except ValidationError as error:
            form.errors["id"] = problems_in(error)[0].message
        except CasegraphError as error:
            about_id = any(remedy.option == "id" for remedy in error.remedies)
            form.errors["id" if about_id else ""] = error.worded(on_a_page)
    return _retaining_page(form)


def _retain(base: Base, form: CaseForm, case: Case) -> Case:
    facts = {fact: value for _, fact, value in form.corrections()}
    facts |= {field.label: "unknown" for field in form.group("scenarios") if form.text(field) == "unknown"}
    scenarios, new_id = [scenario.type for scenario in case.scenarios], form.typed.get("id", "").strip() or None
    retained = base.retain(case.key, scenarios, case.outcomes, facts=facts, id=new_id).case
    if retained.invented != case.invented:
        stored = base.precedent(retained.key)
        base.revise(stored, stored.model_copy(update={"invented": case.invented}))
    return retained


def _retaining_page(form: CaseForm) -> Response:
    return page("retain", 422 if form.errors else 200, form=form)
