"""Pages that only look at the base: search, one case, and two side by side."""

from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from casegraph.base import Base, Listing, Search
from casegraph.base.search import MOST_WORDS, Text, choices
from casegraph.graph.errors import CasegraphError, InputError, NotFoundError
from casegraph.graph.model.case import KINDS, Case, Kind
from casegraph.retrieval.methods import DEFAULT_METHODS
from casegraph.views.facts import Facts
from casegraph.views.maps import Map, TrackMap
from casegraph.views.wording import case_name
from casegraph.web.context import TheBase, page
from casegraph.web.remedies import on_a_page

_CANDIDATES = 10

router = APIRouter()


@router.get("/cases")
def cases(base: TheBase, search: Annotated[Search, Query()]) -> Response:
    search.kind = search.kind or next((kind for kind in KINDS if base.count(kind)), "accident")
    context: dict[str, Any] = {"found": None, "errors": {}, "choices": choices(base.retriever(), search.kind)}
    try:
        found = base.search(search)
        view = Map([p.latitude for p in found.points], [p.longitude for p in found.points]) if found.points else None
        context |= {"found": found, "view": view}
    except InputError as error:
        context["errors"] = {problem.field: problem.message for problem in error.problems}
    query = search.model_dump(exclude_defaults=True, exclude={"page"})
    return page("search", 422 if context["errors"] else 200, search=search, query=query, **context)


@router.get("/case")
def case(base: TheBase, key: str) -> Response:
    history = base.history(key)
    try:
        shown = base.precedent(key)
    except (NotFoundError, InputError) as error:  # It has a history, so it is deleted or broken.
        problems = [p.worded(on_a_page) for p in error.problems] if isinstance(error, InputError) else []
        names = [after for entry in history for path, _, after in entry.differences if path == "name" and after]
        return page("absent", name=names[-1] if names else key, key=key, history=history, problems=problems)
    return page(
        "case",
        facts=Facts(shown, base.vocabulary),
        view=shown.position and Map([shown.position.latitude], [shown.position.longitude]),
        track=shown.track and TrackMap(shown.track, case_name(shown)),
        history=history,
        record=base.track_record(shown.key),
        has_runs=bool(base.target_runs(shown.key, 1)),
    )


@router.get("/compare")
def compare(base: TheBase, first: Annotated[Text, Query()] = "", second: Annotated[Text, Query()] = "") -> Response:
    names, errors, candidates = {"first": first.strip(), "second": second.strip()}, {}, {}
    pair: list[Case] = []
    for field, name in names.items():
        try:
            pair += [base.get(name)] if name else []
        except CasegraphError as error:
            candidates[field] = _candidates(base, name, [case.kind for case in pair] or KINDS)
            if not candidates[field]:
                errors[field] = error.worded(on_a_page)
    comparison = None
    if len(pair) == 2:
        try:
            comparison = base.compare(pair[0], pair[1], DEFAULT_METHODS[pair[0].kind])
        except CasegraphError as error:
            errors["second"] = error.worded(on_a_page)
    sides = [Facts(case, base.retriever().vocabulary) for case in pair]
    context = {"names": names, "errors": errors, "candidates": candidates, "pair": sides, "comparison": comparison}
    return page("compare", 422 if errors else 200, **context)


def _candidates(base: Base, words: str, kinds: Sequence[Kind]) -> list[Listing]:
    words = " ".join(words.split()[:MOST_WORDS])
    return [case for kind in kinds for case in base.search(Search(kind=kind, words=words, size=_CANDIDATES)).cases]
