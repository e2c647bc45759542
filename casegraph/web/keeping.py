"""Pages that change one case: review, edit and retain."""

from fastapi import APIRouter, Response
from pydantic import ValidationError

from casegraph.base import Base, ChangedMeanwhileError, Retention
from casegraph.graph.errors import CasegraphError, NotFoundError
from casegraph.graph.model.case import Case, problems_in
from casegraph.views.wording import case_name
from casegraph.web.conflicts import rebased
from casegraph.web.context import News, PageNumber, TheBase, Typed, announce, original_case, page, paged
from casegraph.web.forms import CaseForm
from casegraph.web.remedies import on_a_page

_DRAFTS_A_PAGE = 25
_DELETED_MEANWHILE = (
    "Someone else deleted this case while you had it open, so nothing was saved. "
    "Bring it back from History in another tab, then save again."
)

router = APIRouter()


@router.get("/drafts")
def drafts(base: TheBase, number: PageNumber = 1) -> Response:
    return page("drafts", **paged(number, _DRAFTS_A_PAGE, base.drafts))


@router.get("/edit")
def edit(base: TheBase, key: str) -> Response:
    return page("edit", form=CaseForm(base.precedent(key), base.vocabulary, "edit"))


@router.post("/edit")
def save(base: TheBase, typed: Typed) -> Response:
    before, action = original_case(typed), typed.get("action")
    form = CaseForm(before, base.vocabulary, "edit", typed)
    try:
        if action == "reject":
            return announce(News(f"The draft {case_name(before)} is rejected.", base.reject(before)), "/drafts")
        if after := form.case():
            operation = base.revise(before, after) if after != before else None
            if action == "confirm":
                operation = base.confirm(before.key if operation else before)
                return announce(News(f"The draft {case_name(after)} is confirmed.", operation), "/drafts")
            text = "Your changes are saved." if operation else "Nothing was changed."
            return announce(News(text, operation), "/case", key=before.key)
    except ChangedMeanwhileError:
        try:
            form = rebased(form, base.precedent(before.key), base.history(before.key)[-1].by)
        except NotFoundError:
            form.errors[""] = _DELETED_MEANWHILE
    except CasegraphError as error:
        form.errors[""] = error.worded(on_a_page)
    return page("edit", form.status, form=form)


@router.get("/retain")
def conclude(base: TheBase, key: str) -> Response:
    return page("retain", form=CaseForm(base.target(key), base.vocabulary, "retain"))


@router.post("/retain")
def retain(base: TheBase, typed: Typed) -> Response:
    form = CaseForm(original_case(typed), base.vocabulary, "retain", typed)
    if (case := form.case()) and not (case.scenarios or case.outcomes):
        form.errors[""] = "Say what happened: a precedent needs at least one scenario or outcome."
    elif case:
        try:
            done = _retain(base, form, case)
            text = "Retained. This case is now a precedent, and counts in the next answer."
            return announce(News(text, done.operation, done.notices), "/case", key=done.case.key)
        except ChangedMeanwhileError:
            latest = base.target_runs(case.key, 1)
            form = rebased(form, base.target(case.key), latest[0].by if latest else None)
        except ValidationError as error:
            form.errors["id"] = problems_in(error)[0].message
        except CasegraphError as error:
            about_id = any(remedy.option == "id" for remedy in error.remedies)
            form.errors["id" if about_id else ""] = error.worded(on_a_page)
    return page("retain", form.status, form=form)


def _retain(base: Base, form: CaseForm, case: Case) -> Retention:
    facts = {fact: value for _, fact, value in form.corrections()}
    facts |= {field.fact: "unknown" for field in form.group("scenarios") if form.text(field) == "unknown"}
    scenarios, new_id = [scenario.type for scenario in case.scenarios], form.typed.get("id", "").strip() or None
    return base.retain(case.key, scenarios, case.outcomes, facts=facts, id=new_id, as_read=form.original)
