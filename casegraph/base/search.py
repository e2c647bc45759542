"""Searching and filtering the stored cases."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import BaseModel, Field
from Stemmer import Stemmer

from casegraph.graph.errors import CasegraphError, InputError, Problem, UsageError
from casegraph.graph.geography.countries import country_name
from casegraph.graph.model.case import KINDS, Kind
from casegraph.graph.model.columns import Mask
from casegraph.graph.model.values import format_value
from casegraph.graph.store.cases.searching import cases_with_words
from casegraph.graph.store.gateway import Gateway
from casegraph.mirror import View
from casegraph.retrieval.filters import Scope
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.query import Options, ScopeOptions
from casegraph.retrieval.retriever import Retriever

MOST_WORDS = 12
_TEXTS_OFFERED = 100
_NAMING_FIELDS = ("id", "name", "number", "place", "date")
_CONDITIONS = {
    "scenario": "scenario=",
    "ship_type": "Ship type=",
    "grade": "Grade=",
    "country": "country=",
    "collection": "collection=",
    "status": "status=",
    "since": "date>=",
    "until": "date<=",
}

Text = Annotated[str, Field(max_length=1_000)]


class Search(BaseModel):
    """A blank field does not filter."""

    kind: Kind | None = Field(None, description="By default accidents, unless the base holds only typhoons.")
    words: Text = Field("", description="Each must stand in the case's names, prose, scenarios or values.")
    scenario: Text = ""
    ship_type: Text = ""
    grade: Text = ""
    country: Text = Field("", description="Of a storm's outcomes.")
    collection: Text = ""
    status: Text = ""
    since: Text = Field("", description="An ISO date.")
    until: Text = ""
    near: Text = Field("", description="A place, or a latitude and a longitude; then a radius in km.")
    within: Text = Field("", description="South, west, north and east: the edges of a box that holds the position.")
    where: Text = Field("", description='Conditions such as "Gross tonnage>=5000", separated by semicolons.')
    page: int = Field(1, ge=1, le=10**6)
    size: int = Field(25, ge=1, le=200)


class Listing(BaseModel):
    key: str
    id: str
    collection: str
    name: str | None
    number: str | None
    date: str | None
    place: str | None
    country: str | None
    status: str
    invented: bool
    latitude: float | None
    longitude: float | None
    happened: list[str]
    """An accident's scenarios, or a typhoon's outcomes."""


class Point(NamedTuple):
    key: str
    id: str
    name: str | None
    status: str
    invented: bool
    latitude: float
    longitude: float


@dataclass(frozen=True)
class Found:
    kind: Kind
    total: int = 0
    among: int = 0
    """How many cases of this kind the base holds."""
    cases: Sequence[Listing] = ()
    """The page that was asked for, newest first."""
    points: Sequence[Point] = ()
    """Every case found that has a position."""
    broken: Sequence[str] = ()
    """What is wrong with each case that an edit in Cypher has broken. Those are not searched."""
    notes: Sequence[str] = ()
    """How many cases a filter could not judge."""

    def box(self, points: Iterable[int]) -> str:
        """The smallest box that holds some neighbouring `points`, as `Search.within` takes it."""
        north, east = zip(*((self.points[at].latitude, self.points[at].longitude) for at in points), strict=True)
        if max(east) - min(east) > 180:  # Astride the date line.
            return f"{min(north)},{min(x for x in east if x > 0)},{max(north)},{max(x for x in east if x < 0)}"
        return f"{min(north)},{min(east)},{max(north)},{max(east)}"


def held(retriever: Retriever, kind: Kind) -> Precedents | None:
    """The stored cases of one kind, if there are any."""
    try:
        return retriever.precedents(kind)
    except CasegraphError:
        return None


def count(retriever: Retriever, kind: Kind, options: ScopeOptions) -> int:
    scope, precedents = Scope.of(Options(**options)), held(retriever, kind)
    return int(scope.admits(precedents).sum()) if precedents else 0


def conditions(text: str) -> list[str]:
    return [part.strip() for part in text.split(";") if part.strip()]


def find(gateway: Gateway, view: View, search: Search) -> Found:
    precedents = next(filter(None, (held(view.retriever, kind) for kind in KINDS if search.kind in (kind, None))), None)
    broken = list({problem.place: str(problem) for problem in view.snapshot.problems}.values())
    if precedents is None:
        return Found(search.kind or "accident", broken=broken)
    admitted, problems, notes = np.ones(len(precedents), dtype=bool), [], []
    for field, options in _filters(search):
        try:
            scope = Scope.of(Options(**options))
            admitted &= scope.admits(precedents)
            notes += scope.notes(precedents)
        except UsageError as error:
            problems.append(Problem(error.message, field=field, remedies=error.remedies))
    if search.within.strip():
        admitted &= _within(precedents, search.within)
    if len(search.words.split()) > MOST_WORDS:
        problems.append(Problem(f"give at most {MOST_WORDS} words", field="words"))
    if problems:
        raise InputError(problems)
    if search.words.strip():
        admitted &= _with_words(gateway, precedents, search.words)
    dates = precedents.columns.fields["date"]
    newest = precedents.kept(
        find, lambda: np.lexsort((-precedents.id_order, np.array([date or "" for date in dates])))[::-1]
    )
    rows, fields = newest[admitted[newest]].tolist(), precedents.columns.fields
    page = [_listing(precedents, row) for row in rows[(search.page - 1) * search.size :][: search.size]]
    points = precedents.kept(Point, lambda: list(map(Point, *(fields[name] for name in Point._fields))))
    placed = [points[row] for row in rows if points[row].latitude is not None]
    return Found(precedents.kind, len(rows), len(precedents), page, placed, broken, notes)


def _listing(precedents: Precedents, row: int) -> Listing:
    fields = precedents.columns.fields
    happened = [precedents.names("scenario")[code] for code in precedents.entries("scenarios", row)[0].tolist()]
    happened += [f"{name} {format_value(value)}" for name, value in precedents.values_of("outcomes", row).items()]
    return Listing(**{name: fields[name][row] for name in Listing.model_fields if name in fields}, happened=happened)


def choices(retriever: Retriever, kind: Kind) -> dict[str, list[str]]:
    """What each filter can be set to, by its field."""
    if not (precedents := held(retriever, kind)):
        return {}

    def gather() -> dict[str, list[str]]:
        scenarios = np.unique(precedents.columns.tables["scenarios"][1]).tolist()
        found = {
            "scenario": sorted(precedents.names("scenario")[code] for code in scenarios),
            "collection": [name for name, _ in Counter(precedents.columns.fields["collection"]).most_common()],
            "country": sorted(map(country_name, set(precedents.columns.fields["country"]) - {None})),
        }
        for field, name in (("ship_type", "Ship type"), ("grade", "Grade")):
            if (entry := precedents.definition(name)) and precedents.code("attribute", name) >= 0:
                terms = [term.name for term in entry.terms]
                found[field] = terms if entry.type == "grade" else sorted(terms)
        return found

    return precedents.kept(choices, gather)


def usual_texts(retriever: Retriever, kind: Kind, name: str) -> list[str]:
    """An attribute's commonest stored texts, which show how it is spelt in this base."""
    if not (precedents := held(retriever, kind)):
        return []
    attribute = precedents.attribute("facts" if kind == "accident" else "attributes", name)
    values = (attribute.values.items[code] for code, _ in Counter(attribute.codes.tolist()).most_common(_TEXTS_OFFERED))
    return [value for value in values if isinstance(value, str)]


def _filters(search: Search) -> Iterator[tuple[str, dict[str, Any]]]:
    for field, start in _CONDITIONS.items():
        if wanted := getattr(search, field).strip():
            yield field, {"where": start + wanted}
    yield "where", {"where": conditions(search.where)}
    yield "near", {"near": search.near.strip() or None}


def _within(precedents: Precedents, box: str) -> Mask:
    try:
        south, west, north, east = map(float, box.split(","))
    except ValueError:
        raise InputError([Problem("give four numbers: south, west, north and east", field="within")]) from None
    latitudes, longitudes = (np.array(precedents.columns.fields[f], dtype=float) for f in ("latitude", "longitude"))
    between = np.logical_and if west <= east else np.logical_or
    return np.asarray((south <= latitudes) & (latitudes <= north) & between(west <= longitudes, longitudes <= east))


def _with_words(gateway: Gateway, precedents: Precedents, words: str) -> Mask:
    """Each term may stand in the prose, which Neo4j searches, or in the names and values that the columns hold."""
    texts, rows = precedents.kept(_with_words, lambda: _index(precedents))
    admitted = np.ones(len(precedents), dtype=bool)
    for term, keys in (cases_with_words(gateway, words) or {words.strip().lower(): set()}).items():
        # A stem ends in i where its word ends in y.
        start = term if " " in term else Stemmer("english").stemWord(term).removesuffix("i")
        pattern = re.compile(r"(?<![a-z0-9])" * start[:1].isascii() + re.escape(start))
        found = np.array([start in text and bool(pattern.search(text)) for text in texts], dtype=bool)
        found[[rows[key] for key in keys if key in rows]] = True
        admitted &= found
    return admitted


def _index(precedents: Precedents) -> tuple[list[str], dict[str, int]]:
    """Each case's names, scenarios and text values as one text; and the row of each key."""
    fields, tables = precedents.columns.fields, precedents.columns.tables
    parts = [list(filter(None, names)) for names in zip(*(fields[name] for name in _NAMING_FIELDS), strict=True)]
    spellings = {
        "scenario": precedents.names("scenario"),
        "value": [format_value(value) if isinstance(value, str | list) else "" for value in precedents.names("value")],
    }
    for table in ("scenarios", "attributes", "outcomes", "facts"):
        texts = spellings["scenario" if table == "scenarios" else "value"]
        for row, code in zip(tables[table][0].tolist(), tables[table][-1].tolist(), strict=True):
            parts[row].append(texts[code])
    return [" ".join(own).lower() for own in parts], {key: row for row, key in enumerate(fields["key"])}
