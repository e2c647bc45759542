"""Hooks for notebooks. Nothing that draws is imported until something is displayed."""

import sys

from casegraph.graph.support.display import render_with


def display_in_notebooks() -> None:
    render_with(_fragment)
    # A slice of cases is a plain list, which has no hook of its own.
    if (ipython := sys.modules.get("IPython")) and (shell := ipython.get_ipython()):
        formatter = shell.display_formatter.formatters["text/html"]
        if list not in formatter:
            formatter.for_type(list, _list_fragment)


def _fragment(thing: object) -> str | None:
    from casegraph.views.notebook import fragment

    return fragment(thing)


def _list_fragment(things: list[object]) -> str | None:
    from casegraph.graph.model.case import Case
    from casegraph.graph.model.cases import Cases

    cases = [thing for thing in things if isinstance(thing, Case)]
    return _fragment(Cases(cases)) if cases and len(cases) == len(things) else None
