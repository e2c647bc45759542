"""How the workbench and the HTTP API tell their users to apply a remedy. One that they do not offer goes unsaid."""

from casegraph.graph.errors import Remedy

READING_FIELDS = {
    "collection": "Collection",
    "kind": "A table holds",
    "encoding": "Encoding",
    "date_order": "Order of dates",
    "decimal": "Decimal mark",
    "skip_invalid": "Invalid rows",
    "join": "The rows are",
    "replace": "Corrections made here",
}
"""The Upload page's label for each option."""
_IN_A_FIELD = {"id": "fill in an id of its own"}
_FOR_THE_OPERATOR = "have `casegraph server start` run on the machine that serves this"
_PAGES = {
    "load": "use the Upload page",
    "fetch": "use the Upload page",
    "review": "use the Drafts page",
    "retain": "press Retain on its page",
    "delete": "press Delete on its page",
    "history": "see History",
    "restore": "see History",
    "check": "see Duplicates and faults, under Record",
    "merge": "see Duplicates and faults, under Record",
    "server start": _FOR_THE_OPERATOR,
}
_ROUTES = {
    "load": "POST /api/load",
    "review": "GET /api/drafts",
    "retain": "POST /api/retain",
    "delete": "DELETE /api/cases/{name}",
    "history": "GET /api/history/{name} or GET /api/operations",
    "restore": "POST /api/restore",
    "check": "GET /api/check",
    "merge": "POST /api/merge",
}
_PARAMETERS = (*READING_FIELDS, "id", "update", "version", "scenarios", "outcomes", "method", "where", "before", "near")


def on_a_page(remedy: Remedy) -> str | None:
    if remedy.option == "backup":  # That `restore` is not the one of the History page.
        return None
    return _PAGES.get(remedy.command) if remedy.command else _IN_A_FIELD.get(remedy.option)


def on_upload(remedy: Remedy) -> str | None:
    """
    >>> on_upload(Remedy("say which", "date_order", ("dmy", "mdy")))
    'set “Order of dates” on the Upload page'
    """
    if "mapping" in (remedy.option, remedy.command):
        return "upload the table on its own on the Upload page, and choose what each column means"
    if remedy.command:
        return on_a_page(remedy)
    return f"set “{READING_FIELDS[remedy.option]}” on the Upload page" if remedy.option in READING_FIELDS else None


def in_the_api(remedy: Remedy) -> str | None:
    """
    >>> in_the_api(Remedy("say which", "date_order", ("dmy", "mdy")))
    'send date_order=dmy or mdy'
    """
    if "mapping" in (remedy.option, remedy.command):
        return "send meanings, as POST /api/columns suggests them"
    if remedy.command == "server start":
        return _FOR_THE_OPERATOR
    if remedy.command:
        return f"use {_ROUTES[remedy.command]}" if remedy.command in _ROUTES and remedy.option != "backup" else None
    if remedy.option not in _PARAMETERS:
        return None
    return f"send {remedy.option}" + (f"={' or '.join(remedy.values)}" if remedy.values else "")
