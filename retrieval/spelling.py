"""Suggesting the name that a user may have meant."""

from collections.abc import Iterable

from casegraph.graph.model.values import fold

_CLOSE_ENOUGH = 80  # Of 100.


def closest_name(given: str, known: Iterable[str]) -> str | None:
    """By the whole name or, failing that, by a part of it.

    >>> [closest_name(given, ["Oil tanker", "Tanker", "Hull Flooding"]) for given in ("tankr", "floding", "ferry")]
    ['Tanker', 'Hull Flooding', None]
    """
    from rapidfuzz import fuzz, process

    names = list(known)
    each = (
        process.extractOne(given, names, scorer=by, processor=fold, score_cutoff=_CLOSE_ENOUGH)
        for by in (fuzz.ratio, fuzz.partial_ratio)
    )
    return next((found[0] for found in each if found), None)


def did_you_mean(given: str, known: Iterable[str]) -> str:
    return f" (did you mean {name!r}?)" if (name := closest_name(given, known)) else ""
