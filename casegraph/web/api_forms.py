"""What the routes of the HTTP API share: the forms of requests, responses and failures."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Query
from fastapi.encoders import jsonable_encoder
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field

from casegraph.graph.editing.differences import Difference
from casegraph.graph.errors import Problem
from casegraph.graph.model.case import Case, Name
from casegraph.graph.results.answers import Answer

Limit = Annotated[int, Query(ge=1, le=200)]
Offset = Annotated[int, Query(ge=0, le=10**9)]


class Failure(BaseModel):
    error: str
    problems: list[Problem]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Named(Body):
    case: Name = Field(description="A key, id or name.")


def api_router() -> APIRouter:
    return APIRouter(prefix="/api", responses={422: {"model": Failure}, "default": {"model": Failure}})


def as_json(thing: object) -> JSONResponse:
    """With cases and results in the same form as on the command line."""
    return JSONResponse(_plain(thing))


def _plain(thing: object) -> Any:
    forms: dict[type, Callable[[Any], Any]] = {
        Case: Case.to_dict,
        Answer: Answer.to_dict,
        Difference: lambda change: _plain(change._asdict()),
    }
    return jsonable_encoder(thing, custom_encoder=forms)
