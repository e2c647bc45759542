"""Searching and filtering the stored cases."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field

from casegraph.base import Base
from casegraph.graph.errors import CasegraphError, InputError, Problem, UsageError
from casegraph.graph.model.case import KINDS, Kind
from casegraph.graph.model.columns import Codes, Mask
from casegraph.graph.model.values import format_value
from casegraph.retrieval.filters import Scope
from casegraph.retrieval.precedents import Precedents
from casegraph.retrieval.query import Options
from casegraph.retrieval.retriever import Retriever

MOST_WORDS = 12
_TEXTS_OFFERED = 100
_NAMING_FIELDS = ("id", "name", "number", "place", "date")
_CONDITIONS = {
    "scenario": "scenario=",
    "ship_type": "Ship type=",
    "grade": "Grade=",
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
    collection: Text = ""
    status: Text = ""
    since: Text = Field("", description="An ISO date.")
    until: Text = ""
    near: Text = Field("", description="Latitude, longitude and a radius in km.")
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
    status: str
    invented: bool
    latitude: float | None
    longitude: float | None
    happened: list[str]
    """An accident's scenarios, or a typhoon's outcomes."""


@dataclass(frozen=True)
class Found:
    precedents: Precedents
    rows: Codes
    """Newest first."""

    def page(self, search: Search) -> list[Listing]:
        return [self.listing(row) for row in self.rows[(search.page - 1) * search.size :][: search.size].tolist()]

    def listing(self, row: int) -> Listing:
        precedents, fields = self.precedents, self.precedents.columns.fields
        happened = [precedents.names("scenario")[code] for code in precedents.entries("scenarios", row)[0].tolist()]
        happened += [f"{name} {format_value(value)}" for name, value in precedents.values_of("outcomes", row).items()]
        described = {name: fields[name][row] for name in Listing.model_fields if name in fields}
        return Listing(**described, happened=happened)


def held(retriever: Retriever, kind: Kind) -> Precedents | None:
    """The stored cases of one kind, if there are any."""
    try:
        return retriever.precedents(kind)
    except CasegraphError:
        return None


def stored_for(base: Base, search: Search) -> Precedents | None:
    retriever = base.retriever()
    return next(filter(None, (held(retriever, kind) for kind in KINDS if search.kind in (kind, None))), None)


def conditions(text: str) -> list[str]:
    return [part.strip() for part in text.split(";") if part.strip()]


def find(base: Base, precedents: Precedents, search: Search) -> Found:
    """Raises `InputError`, naming each field of the search that cannot be understood."""
    admitted, problems = np.ones(len(precedents), dtype=bool), []
    for field, options in _filters(search):
        try:
            admitted &= Scope.of(Options(**options)).admits(precedents)
        except UsageError as error:
            problems.append(Problem(str(error), field=field))
    words = search.words.replace('"', " ").replace(",", " ").lower().split()
    if len(words) > MOST_WORDS:
        problems.append(Problem(f"give at most {MOST_WORDS} words", field="words"))
    if problems:
        raise InputError(problems)
    if words:
        admitted &= _with_words(base, precedents, words)
    dates = precedents.columns.fields["date"]
    newest = precedents.kept(
        find, lambda: np.lexsort((-precedents.id_order, np.array([date or "" for date in dates])))[::-1]
    )
    return Found(precedents, newest[admitted[newest]])


def choices(precedents: Precedents) -> dict[str, list[str]]:
    """What each filter can be set to, by its field."""

    def gather() -> dict[str, list[str]]:
        scenarios = np.unique(precedents.columns.tables["scenarios"][1]).tolist()
        found = {
            "scenario": sorted(precedents.names("scenario")[code] for code in scenarios),
            "collection": [name for name, _ in Counter(precedents.columns.fields["collection"]).most_common()],
        }
        for field, name in (("ship_type", "Ship type"), ("grade", "Grade")):
            if (entry := precedents.definition(name)) and precedents.code("attribute", name) >= 0:
                terms = [term.name for term in entry.terms]
                found[field] = terms if entry.type == "grade" else sorted(terms)
        return found

    return precedents.kept(choices, gather)


def usual_texts(base: Base, kind: Kind, name: str) -> list[str]:
    """An attribute's commonest stored texts, which show how it is spelt in this base."""
    if not (precedents := held(base.retriever(), kind)):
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


def _with_words(base: Base, precedents: Precedents, words: list[str]) -> Mask:
    """The columns do not hold the prose, so that part is left to Neo4j."""
    texts, rows = precedents.kept(_with_words, lambda: _index(precedents))
    found = np.array([[word in text for word in words] for text in texts], dtype=bool)
    keys, in_prose = base.gateway.read("cases/cases_with_words", kind=precedents.kind, words=words)[0]
    for key, own in zip(keys, in_prose, strict=True):
        if key in rows:
            found[rows[key]] |= own
    return np.asarray(found.all(axis=1))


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
