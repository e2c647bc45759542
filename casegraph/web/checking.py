"""Pages about the base as a whole: its track record and coverage, its faults and its duplicates."""

import time
import weakref
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from fastapi import APIRouter, Request, Response

from casegraph.base import Base
from casegraph.graph.editing.findings import Checkup
from casegraph.graph.errors import NotFoundError
from casegraph.retrieval.retriever import Retriever
from casegraph.views.facts import Facts
from casegraph.web.context import News, PageNumber, TheBase, announce, page, paged, redirect
from casegraph.web.tasks import Task, with_progress

_PAIRS_A_PAGE = 10
_RETAINED_A_PAGE = 20
_QUICK_SECONDS = 1

router = APIRouter()


@dataclass(frozen=True)
class Checked:
    """A check reads every case, so a large base's is kept until someone asks for another."""

    checkup: Checkup
    at: datetime
    seconds: float
    engine: weakref.ref[Retriever]
    """The base makes a new one whenever it changes."""

    def is_current(self, base: Base) -> bool:
        return self.engine() is base.retriever()


def _check(request: Request, base: Base, task: Task | None = None) -> Checked:
    engine, start = base.retriever(), time.monotonic()
    checkup = base.check(task.advance if task else None)
    request.app.state.checked = checked = Checked(
        checkup, datetime.now(UTC), time.monotonic() - start, weakref.ref(engine)
    )
    return checked


def _checked(request: Request, base: Base, again: bool) -> Checked | Response:
    """The latest check, or else a response that comes back to this page once there is one."""
    checked: Checked | None = request.app.state.checked
    if checked and (checked.is_current(base) or not (again or checked.seconds < _QUICK_SECONDS)):
        return checked
    if checked and checked.seconds < _QUICK_SECONDS:
        return _check(request, base)

    def work(task: Task) -> Response:
        _check(request, base, task)
        return redirect(request.scope["path"], **{n: text for n, text in request.query_params.items() if n != "again"})

    return with_progress(request, "Checking every case", work)


@router.get("/record")
def record(request: Request, base: TheBase, number: PageNumber = 1, again: bool = False) -> Response:
    if isinstance(checked := _checked(request, base, again), Response):
        return checked
    summed = base.track_record()
    listed = paged(number, _RETAINED_A_PAGE, lambda limit, offset: summed.cases[offset:][:limit])
    return page("record", checked=checked, is_current=checked.is_current(base), record=summed, **listed)


@router.get("/check")
def check(request: Request, base: TheBase, number: PageNumber = 1, again: bool = False) -> Response:
    if isinstance(checked := _checked(request, base, again), Response):
        return checked
    duplicates, vocabulary, pairs = checked.checkup.duplicates, base.vocabulary, []
    for pair in duplicates[(number - 1) * _PAIRS_A_PAGE :][:_PAIRS_A_PAGE]:
        with suppress(NotFoundError):  # Deleted since the check.
            pairs.append((pair.reason, [Facts(base.precedent(key), vocabulary) for key in (pair.keep, pair.other)]))
    context: dict[str, Any] = {"pairs": pairs, "number": number, "has_more": len(duplicates) > number * _PAIRS_A_PAGE}
    return page("check", checked=checked, is_current=checked.is_current(base), distinct=base.distinct(), **context)


@router.post("/merge")
def merge(request: Request, base: TheBase, keep: str, other: str) -> Response:
    operation, left_out = base.merge(keep, other)
    _settle(request, {other})
    notes = [f"Left out, as the case that stays says otherwise: {fact}" for fact in left_out]
    return announce(News("The two are now one case.", operation, notes), "/check")


@router.post("/distinct")
def mark_distinct(request: Request, base: TheBase, first: str, second: str, distinct: bool = True) -> Response:
    base.mark_distinct(first, second, distinct=distinct)
    if distinct:
        _settle(request, {first, second})
    else:
        request.app.state.checked = None  # Only another check can tell whether they pair up again.
    return announce(News("They are marked as different events." if distinct else "The mark is removed."), "/check")


def _settle(request: Request, keys: set[str]) -> None:
    """Take the pairs that hold all of these cases off the kept check."""
    if checked := request.app.state.checked:
        checked.checkup.duplicates = [p for p in checked.checkup.duplicates if not keys <= {p.keep, p.other}]
