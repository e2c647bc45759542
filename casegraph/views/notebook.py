"""The workbench's pages as fragments for a notebook."""

import re
from functools import cache

from markupsafe import Markup

from casegraph.base import Rows, cell_text
from casegraph.graph.model.case import Case
from casegraph.graph.model.cases import Cases
from casegraph.graph.results.answers import Comparison, Result
from casegraph.graph.vocabulary import builtin_vocabulary
from casegraph.views.advice import Advice
from casegraph.views.facts import Facts
from casegraph.views.rendering import templates

ROWS_SHOWN = 25


def fragment(thing: object) -> str | None:
    parts: dict[str, object]
    match thing:
        case Result():
            parts = {"advice": Advice(thing)}
        case Comparison():
            parts = {"compared": thing}
        case Case():
            parts = {"facts": Facts(thing, builtin_vocabulary())}
        case Cases():
            parts = {"listed": thing}
        case Rows():
            parts = {"rows": thing}
        case _:
            return None
    template = templates().get_template("notebook.html")
    return template.render(parts, styles=_styles(), shown=ROWS_SHOWN, cell_text=cell_text)


@cache
def _styles() -> Markup:
    """Ready to nest under one class, so that they leave the rest of the notebook alone."""
    stylesheet = str(templates().globals["stylesheet"])
    return Markup(re.sub(r"^( *)(:root|body)\b", r"\1&", stylesheet, flags=re.MULTILINE))
