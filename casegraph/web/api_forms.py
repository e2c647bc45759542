"""What the routes of the HTTP API share: the forms of requests, responses and failures."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from fastapi.encoders import jsonable_encoder
from pydantic import BaseModel, ConfigDict, Field

from casegraph.graph.errors import Problem
from casegraph.graph.model.case import Name
from casegraph.views.json_text import json_text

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


def as_json(thing: object, other: Callable[[Any], Any] = jsonable_encoder) -> Response:
    """With cases and results in the same form as on the command line."""
    return Response(json_text(thing, other), media_type="application/json")
