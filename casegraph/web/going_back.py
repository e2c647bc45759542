"""Pages that show what was done to the base, and take it back."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from casegraph.base import UNDID, Base, PastOperation
from casegraph.graph.errors import NotFoundError
from casegraph.views.wording import case_name, count
from casegraph.web.context import News, PageNumber, TheBase, announce, page, paged
from casegraph.web.remedies import on_a_page
from casegraph.web.tasks import Task, with_progress

_A_PAGE = 25
_ALL = 2**31 - 1

router = APIRouter()


@router.get("/history")
def operations(base: TheBase, number: PageNumber = 1) -> Response:
    latest = base.operations(number * _A_PAGE + 1)
    listed = latest[(number - 1) * _A_PAGE :][:_A_PAGE]
    changes = {past.id: base.changes(past.id, 1) for past in listed if past.cases == 1}
    has_more = len(latest) > number * _A_PAGE
    return page("history", listed=listed, changes=changes, undone=_undone(latest), number=number, has_more=has_more)


@router.get("/operation")
def operation(base: TheBase, id: str, number: PageNumber = 1) -> Response:
    past, undo = operation_by_id(base, id)
    return page("operation", past=past, undo=undo, **paged(number, _A_PAGE, partial(base.changes, id)))


def operation_by_id(base: Base, id: str) -> tuple[PastOperation, PastOperation | None]:
    """An operation and, if it stands undone, its undoing."""
    every = base.operations(_ALL)
    if past := next((past for past in every if past.id == id), None):
        return past, _undone(every).get(id)
    raise NotFoundError(f"no operation has the id {id!r}")


def _undone(newest_first: Sequence[PastOperation]) -> dict[str, PastOperation]:
    """The undoing of each operation that stands undone. An undoing can itself be undone."""
    undone: dict[str, PastOperation] = {}
    for past in newest_first:
        if past.action.startswith(UNDID) and past.id not in undone:
            undone.setdefault(past.action.removeprefix(UNDID), past)
    return undone


@router.post("/undo")
def undo(request: Request, base: TheBase, operation: str) -> Response:
    def work(task: Task) -> Response:
        report = base.undo(operation, task.advance)
        fates = {"removed": report.removed, "put back": report.reverted, "left alone": report.kept + report.unchanged}
        counts = ", ".join(f"{count(number, 'case')} {fate}" for fate, number in fates.items() if number)
        text = f"Undone: {counts}." if report.operation else f"Nothing was undone: {counts}."
        return announce(News(text, report.operation, [p.worded(on_a_page) for p in report.notices]), "/history")

    return with_progress(request, "Undoing", work)


@router.get("/deleted")
def deleted(base: TheBase, number: PageNumber = 1) -> Response:
    return page("deleted", **paged(number, _A_PAGE, base.deleted))


@router.post("/delete")
def delete(base: TheBase, key: str) -> Response:
    return announce(News("The case is deleted.", base.delete(key)), "/case", key=key)


@router.post("/restore")
def restore(base: TheBase, key: str, version: Annotated[int | None, Query(ge=1, le=_ALL)] = None) -> Response:
    case = base.restore(key, version)
    text = f"Version {version} is restored." if version else f"{case_name(case)} is back."
    return announce(News(text, base.history(case.key)[-1].operation), "/case", key=case.key)
