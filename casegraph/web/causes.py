"""What lay behind the accidents, and what their reports found and recommended: a page, and its part of the API."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, NamedTuple

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from casegraph.base import Base, Rows
from casegraph.base.search import Text, choices
from casegraph.graph.errors import NotFoundError, UsageError
from casegraph.web.api_forms import api_router
from casegraph.web.context import TheBase, page
from casegraph.web.remedies import on_a_page

_ITEMS_A_PAGE = 20

router, api = APIRouter(), api_router()


class Among(BaseModel):
    """A blank field does not filter."""

    scenario: Text = ""
    ship_type: Text = ""


class FactorSearch(Among):
    by: Literal["", "scenario", "ship_type", "year"] = Field("", description="What to count within.")


class FindingSearch(Among):
    words: Text = Field("", description="All must stand in one item. Put a phrase in double quotes.")
    item: Literal["", "findings", "recommendations"] = ""
    page: int = Field(1, ge=1, le=500)
    size: int = Field(_ITEMS_A_PAGE, ge=1, le=200)


class CauseSearch(FactorSearch, FindingSearch):
    pass


class Group(NamedTuple):
    """The accidents of one scenario, ship type or year."""

    name: object
    recorded: int
    accidents: int
    cases: dict[str, int]
    """By factor."""


def _given(search: BaseModel, *names: str) -> dict[str, Any]:
    return {name: getattr(search, name).strip() or None for name in (*Among.model_fields, *names)}


def _factors(base: Base, search: Among, by: str) -> Rows:
    return base.cypher(f"factors-by-{by}" if by else "factors", _given(search))


def _findings(base: Base, search: FindingSearch, extra: int = 0) -> list[dict[str, Any]]:
    rows = base.cypher("findings", _given(search, "words", "item") | {"limit": search.page * search.size + extra})
    return list(rows)[(search.page - 1) * search.size :]


@api.get("/factors")
def factors(base: TheBase, search: Annotated[FactorSearch, Query()]) -> list[dict[str, Any]]:
    """How many accidents name each factor (`cases`), among those that name any (`recorded`)."""
    return _factors(base, search, search.by)


@api.get("/findings")
def findings(base: TheBase, search: Annotated[FindingSearch, Query()]) -> list[dict[str, Any]]:
    """The findings and recommendations of reports, best match or newest first."""
    return _findings(base, search)


@router.get("/causes")
def causes(base: TheBase, search: Annotated[CauseSearch, Query()]) -> Response:
    by, context = search.by or "scenario", dict[str, Any](failure=None, overall=(), groups=(), items=())
    try:
        context["overall"], context["groups"] = _factors(base, search, ""), _groups(_factors(base, search, by), by)
        context["items"] = _findings(base, search, extra=1)
    except (NotFoundError, UsageError) as error:
        context["failure"] = error.worded(on_a_page)
    query = search.model_dump(exclude_defaults=True, exclude={"page"})
    context |= {"search": search, "query": query, "by": by, "choices": choices(base.retriever(), "accident")}
    return page("causes", 422 if context["failure"] else 200, **context)


def _groups(rows: Sequence[Mapping[str, Any]], by: str) -> list[Group]:
    groups: dict[object, Group] = {}
    for row in rows:
        group = groups.setdefault(row[by], Group(row[by], row["recorded"], row["accidents"], {}))
        group.cases[row["factor"]] = row["cases"]
    return list(groups.values())[::-1] if by == "year" else sorted(groups.values(), key=lambda group: -group.recorded)
