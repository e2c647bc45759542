"""How the workbench and the HTTP API tell their users to apply a remedy. One that they do not offer goes unsaid."""

from casegraph.graph.errors import Remedy

READING_FIELDS = {
    "collection": "Collection",
    "kind": "A table holds",
    "encoding": "Encoding",
    "date_order": "Order of dates",
    "decimal": "Decimal mark",
    "skip_invalid": "Invalid rows",
}
"""The Upload page's label for each option."""
_IN_A_FIELD = {"id": "fill in its id"}
_PAGES = {"load": "use the Upload page", "review": "use the Drafts page", "retain": "retain it from its own page"}
_PARAMETERS = (*READING_FIELDS, "replace", "id", "scenarios", "outcomes", "method", "where", "before", "near")
_ROUTES = {"load": "POST /api/load", "review": "GET /api/drafts", "retain": "POST /api/retain"}


def on_a_page(remedy: Remedy) -> str | None:
    return _PAGES.get(remedy.command) if remedy.command else _IN_A_FIELD.get(remedy.option)


def on_upload(remedy: Remedy) -> str | None:
    """
    >>> on_upload(Remedy("say which", "date_order", ("dmy", "mdy")))
    'set “Order of dates” on the Upload page'
    """
    if remedy.command:
        return on_a_page(remedy)
    return f"set “{READING_FIELDS[remedy.option]}” on the Upload page" if remedy.option in READING_FIELDS else None


def in_the_api(remedy: Remedy) -> str | None:
    """
    >>> in_the_api(Remedy("say which", "date_order", ("dmy", "mdy")))
    'send date_order=dmy or mdy'
    """
    if remedy.command:
        return f"use {_ROUTES[remedy.command]}" if remedy.command in _ROUTES else None
    if remedy.option not in _PARAMETERS:
        return None
    return f"send {remedy.option}" + (f"={' or '.join(remedy.values)}" if remedy.values else "")
