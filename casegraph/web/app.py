"""The application: the routes behind the guard, and failures as pages or JSON."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from importlib.metadata import version
from importlib.resources import files

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from casegraph.base import Base, ChangedMeanwhileError
from casegraph.graph.errors import CasegraphError, DatabaseError, InputError, NotFoundError, Problem
from casegraph.graph.model.case import field_path
from casegraph.views.rendering import templates
from casegraph.web import (
    api,
    api_upkeep,
    asking,
    browsing,
    causes,
    checking,
    going_back,
    keeping,
    signing_in,
    tasks,
    uploading,
)
from casegraph.web.accounts import Accounts
from casegraph.web.context import page
from casegraph.web.guard import LARGEST_REQUEST, Access, Guard
from casegraph.web.kept import Kept
from casegraph.web.remedies import in_the_api, on_a_page
from casegraph.web.repeats import ActOnce

_STATUSES = {NotFoundError: 404, ChangedMeanwhileError: 409, DatabaseError: 503}

router = APIRouter()


def create_app(base: Base, access: Access | None = None) -> FastAPI:
    """With neither a token in `access` nor an account in the base's home, it answers only on loopback addresses."""
    access = access or Access()
    access = replace(access, accounts=access.accounts or Accounts(base.home))
    app = FastAPI(
        title="casegraph",
        version=version("casegraph"),
        summary="Case-based reasoning for maritime accidents and typhoons.",
        docs_url=None,  # Both of FastAPI's viewers load their scripts from the internet.
        redoc_url=None,
        separate_input_output_schemas=False,
        telemetry={"auto_configure": False},
    )
    app.state.base, app.state.access, app.state.guesses, app.state.checked = base, access, signing_in.Guesses(), None
    app.state.uploads, app.state.tasks, app.state.news = Kept(8), Kept(50), Kept(500)
    for routes in (api.router, api_upkeep.router, causes.api):
        app.include_router(routes)
    app.include_router(router, include_in_schema=False)
    for pages in (asking, browsing, causes, checking, going_back, keeping, signing_in, tasks, uploading):
        app.include_router(pages.router, include_in_schema=False)
    for kind in (CasegraphError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _failure)
    app.add_middleware(ActOnce)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=LARGEST_REQUEST)
    app.add_middleware(Guard, access=access, refuse=_failure)
    return app


@router.get("/style.css")
def stylesheet() -> Response:
    content = str(templates().globals["stylesheet"]) + (files("casegraph") / "static/workbench.css").read_text("utf-8")
    return Response(content, media_type="text/css", headers={"Cache-Control": "max-age=3600"})


def _failure(request: Request, error: Exception) -> Response:
    status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 422)
    problems: Sequence[Problem] = error.problems if isinstance(error, InputError) else ()
    is_api = request.scope["path"].startswith(("/api/", "/openapi.json"))
    advise = in_the_api if is_api else on_a_page
    message, headers = error.worded(advise) if isinstance(error, CasegraphError) else "", None
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError):
        problems = [_problem(finding["loc"], finding["msg"]) for finding in error.errors()]
        message = "\n".join(map(str, problems))
    if is_api:
        response: Response = JSONResponse({"error": message, "problems": list(map(asdict, problems))}, status)
    elif status == 401:
        wanted = f"{request.scope['path']}?{request.url.query}".rstrip("?") if request.method == "GET" else "/"
        response = signing_in.sign_in_page(request, 401, {"next": wanted})
    else:
        response = page("failure", status, message=message, is_database=status == 503)
    response.headers.update(headers or {})
    return response


def _problem(steps: Sequence[str | int], message: str) -> Problem:
    return Problem(message.removeprefix("Value error, "), field=field_path(steps[1:]) or str(steps[0]))
