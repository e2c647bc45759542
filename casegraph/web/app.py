"""The application: the routes behind the guard, and failures as pages or JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from casegraph.base import Base, ChangedMeanwhileError, NotFoundError
from casegraph.graph.errors import CasegraphError, DatabaseError, InputError, Problem
from casegraph.graph.model.case import field_path
from casegraph.views.rendering import templates
from casegraph.web import api, asking, browsing, keeping
from casegraph.web.context import Typed, page, redirect
from casegraph.web.guard import COOKIE, LARGEST_REQUEST, Access, Guard
from casegraph.web.remedies import in_the_api, on_a_page
from casegraph.web.uploads import Waiting

_STATUSES = {NotFoundError: 404, ChangedMeanwhileError: 409, DatabaseError: 503}

router = APIRouter()


def create_app(base: Base, access: Access | None = None) -> FastAPI:
    """Without a token in `access`, it answers only on loopback addresses."""
    access = access or Access()
    app = FastAPI(
        title="casegraph",
        version=version("casegraph"),
        summary="Case-based reasoning for maritime accidents and typhoons.",
        docs_url=None,  # Both of FastAPI's viewers load their scripts from the internet.
        redoc_url=None,
        separate_input_output_schemas=False,
        telemetry={"auto_configure": False},
    )
    app.state.base, app.state.access, app.state.waiting = base, access, Waiting()
    app.include_router(api.router)
    for pages in (asking.router, browsing.router, keeping.router, router):
        app.include_router(pages, include_in_schema=False)
    for kind in (CasegraphError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _failure)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=LARGEST_REQUEST)
    app.add_middleware(Guard, access=access, refuse=_failure)
    return app


@router.get("/style.css")
def stylesheet() -> Response:
    content = str(templates().globals["stylesheet"])
    return Response(content, media_type="text/css", headers={"Cache-Control": "max-age=3600"})


@router.get("/sign-in")
def ask_for_token() -> Response:
    return page("sign_in", errors={})


@router.post("/sign-in")
def sign_in(request: Request, typed: Typed) -> Response:
    access: Access = request.app.state.access
    if not access.accepts(typed.get("token", "")):
        return page("sign_in", 401, errors={"token": "That is not this server's token."})
    response = redirect("/")
    secure = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(COOKIE, access.cookie, httponly=True, samesite="lax", secure=secure)
    return response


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
    else:
        response = page("sign_in", 401, errors={}) if status == 401 else page("failure", status, message=message)
    response.headers.update(headers or {})
    return response


def _problem(steps: Sequence[str | int], message: str) -> Problem:
    return Problem(message.removeprefix("Value error, "), field=field_path(steps[1:]) or str(steps[0]))
