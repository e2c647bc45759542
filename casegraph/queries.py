"""Running Cypher: a user's own, or a saved query by name with its parameters checked."""

import difflib
import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

from casegraph import cypher
from casegraph.cypher.catalogue import Parameter, SavedQuery, saved_queries
from casegraph.graph.errors import CasegraphError, NotFoundError, Remedy, UsageError
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.store.rows import Rows, plain

LONGEST_TEXT = 250  # Lucene takes 1,024 clauses, and each word makes one for each indexed field.
_NUMBERS = {
    "count": (1, 2**31 - 1, "a whole number from 1"),
    "latitude": (-90, 90, "a number from -90 to 90"),
    "longitude": (-180, 180, "a number from -180 to 180"),
    "distance": (0, 1e9, "a number from 0"),
}


def find_saved(query: str) -> SavedQuery | None:
    """The saved query that a single word names; `None` for anything longer, which is Cypher."""
    name = query.strip().lower().replace("_", "-")
    if not re.fullmatch(r"[\w-]+", name):
        return None
    if name not in saved_queries():
        hint = _nearest(name, saved_queries())
        raise UsageError(f"no saved query is named {query!r}{hint}", Remedy("list them", "list", command="cypher"))
    return saved_queries()[name]


def arguments_for(saved: SavedQuery, given: Mapping[str, Any]) -> dict[str, Any]:
    """Every parameter's value, in the type that the query wants. A `place` gives a latitude and a longitude.

    >>> arguments_for(find_saved("passed"), {"place": "Manila", "km": "80"})["km"]
    80.0
    """
    arguments = {name: parameter.default for name, parameter in saved.parameters.items()}
    for typed, value in given.items():
        name = re.sub("[ -]", "_", typed.strip().lower())
        if name == "place" and "latitude" in arguments:
            from casegraph.graph.geography.towns import find_town

            town = find_town(str(value))
            arguments |= {"latitude": town.latitude, "longitude": town.longitude}
        elif name not in arguments:
            raise UsageError(f"{saved.name} has no parameter {typed!r}; it takes {', '.join(arguments) or 'none'}")
        elif value is not None:
            arguments[name] = _converted(saved.parameters[name], value)
    return arguments


def run_query(gateway: Gateway, query: str, parameters: Mapping[str, Any], write: bool = False) -> Rows:
    saved = find_saved(query)
    if saved is None:
        return _rows(gateway, query, parameters, write)
    arguments = arguments_for(saved, parameters)
    if arguments.get("case"):
        arguments["case"] = case_key(gateway, arguments["case"])
    if arguments.get("country"):
        from casegraph.graph.geography.countries import country_code

        arguments["country"] = country_code(arguments["country"]) or arguments["country"]
    rows = _rows(gateway, saved.text, arguments)
    if not rows:  # A misspelt name must not read as "this has never happened".
        for name, parameter in saved.parameters.items():
            if parameter.kind == "name" and arguments[name]:
                _require_known(gateway, name, arguments[name])
    return rows


def case_key(gateway: Gateway, name: str) -> str:
    """The key of the one case that a key, id or name means."""
    keys = [str(row["key"]) for row in _rows(gateway, cypher.query("saved/_case_keys"), {"case": name})]
    if not keys:
        raise NotFoundError(f"no stored case has the key, id or name {name!r}")
    if len(keys) > 1:
        raise CasegraphError(f"{name!r} means {len(keys)} cases; name one by its key: {', '.join(keys[:20])}")
    return keys[0]


def _rows(gateway: Gateway, text: str, parameters: Mapping[str, Any], write: bool = False) -> Rows:
    return Rows(map(plain, gateway.free_query(text, parameters, write)))


def _converted(parameter: Parameter, value: Any) -> str | float:
    if parameter.kind in _NUMBERS:
        low, high, wanted = _NUMBERS[parameter.kind]
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not low <= number <= high or (parameter.kind == "count" and not number.is_integer()):
            raise UsageError(f"{parameter.name} must be {wanted}, not {value!r}")
        return int(number) if parameter.kind == "count" else number
    text = str(value).strip()
    if not text:
        raise UsageError(f"{parameter.name} is empty; give it a value, or leave it out")
    if parameter.kind != "case" and len(text) > LONGEST_TEXT:
        raise UsageError(f"{parameter.name} is over the limit of {LONGEST_TEXT} characters")
    return text


def _require_known(gateway: Gateway, parameter: str, value: str) -> None:
    (row,) = _rows(gateway, cypher.query(f"saved/_known_{parameter}"), {parameter: value})
    if not row["known"]:
        raise NotFoundError(f"{parameter}: the base knows no {value!r}{_nearest(value, row['names'])}")


def _nearest(typed: str, names: Iterable[str]) -> str:
    spellings = {name.lower(): name for name in names if name}
    close = difflib.get_close_matches(typed.lower(), spellings, n=1)
    return f" (did you mean {spellings[close[0]]!r}?)" if close else ""
