"""What every route needs: the base, the posted form, and pages as responses."""

import secrets
from collections.abc import AsyncIterator, Callable, Sequence
from typing import Annotated, Any, NamedTuple
from urllib.parse import urlencode

from fastapi import Depends, Query, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import ValidationError
from starlette.background import BackgroundTask
from starlette.datastructures import FormData

from casegraph.base import Base
from casegraph.graph.errors import InputError
from casegraph.graph.model.case import Case, problems_in
from casegraph.views.rendering import templates
from casegraph.web.guard import LARGEST_REQUEST, current_request, visitor
from casegraph.web.warming import catch_up

_MOST_FIELDS = 5_000


class News(NamedTuple):
    """What a change did, told on the next page."""

    text: str
    operation: str | None = None
    """The page offers to undo it."""
    notes: Sequence[str] = ()


async def _base(request: Request) -> Base:
    base: Base = request.app.state.base
    return base.by(name) if (name := visitor().name) else base


async def _form(request: Request) -> AsyncIterator[FormData]:
    async with request.form(max_fields=_MOST_FIELDS, max_part_size=LARGEST_REQUEST) as form:
        yield form


TheBase = Annotated[Base, Depends(_base)]
PageNumber = Annotated[int, Query(alias="page", ge=1, le=10**6)]
Posted = Annotated[FormData, Depends(_form)]


async def _typed(form: Posted) -> dict[str, str]:
    return {name: value for name, value in form.items() if isinstance(value, str)}


Typed = Annotated[dict[str, str], Depends(_typed)]


def original_case(typed: dict[str, str]) -> Case:
    """The case from which a form was drawn. It travels with the form, which shows what the person changed."""
    try:
        return Case.model_validate_json(typed.get("original", ""))
    except ValidationError as error:
        raise InputError(problems_in(error, place="the form's original case")) from None


def page(name: str, /, status: int = 200, **context: Any) -> HTMLResponse:
    """The engine takes in any change while a person reads of it, or types a question."""
    request = current_request.get()
    news = request.app.state.news.get(request.query_params.get("news", ""))
    context |= {"person": visitor(), "news": news, "drawn": secrets.token_hex(8)}
    content = templates().get_template(f"workbench/{name}.html").render(context)
    afterwards = BackgroundTask(catch_up, request.app.state.base) if news or name in ("home", "describe") else None
    return HTMLResponse(content, status, background=afterwards)


def paged(number: int, size: int, fetch: Callable[[int, int], Sequence[object]]) -> dict[str, Any]:
    """What a template needs for one page of a list. `fetch` takes a limit and an offset."""
    listed = fetch(size + 1, (number - 1) * size)
    return {"listed": listed[:size], "number": number, "has_more": len(listed) > size}


def redirect(path: str, /, **query: str) -> RedirectResponse:
    """After a change, so that reloading the page does not repeat it."""
    return RedirectResponse(f"{path}?{urlencode(query)}" if query else path, 303)


def announce(news: News, path: str, **query: str) -> RedirectResponse:
    return redirect(path, **query, news=current_request.get().app.state.news.add(news))
